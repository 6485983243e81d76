"""Builds cards."""
