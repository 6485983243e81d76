"""The REST protocol for outside bots."""
