"""Decides who sits where."""
