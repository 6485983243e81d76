"""Keeps spending under its caps."""
