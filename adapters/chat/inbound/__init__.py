"""Reads commands and presses, and passes each on."""
