"""Enters a debate on another server, as an outside bot."""
