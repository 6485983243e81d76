"""One file a schema version. A released file never changes."""
