"""Keeps live matches running."""
