"""Turns a request into a match."""
