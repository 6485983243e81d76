"""Gets ballots out of a judge."""
