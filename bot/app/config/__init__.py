"""Reads the operator's settings."""
