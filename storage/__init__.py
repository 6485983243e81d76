"""The database: the event log and the records beside it."""
