"""Puts a process together: its settings, log, event loop and host."""
