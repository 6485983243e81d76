"""Opens a database, and stays connected to it."""
