"""Runs matches: commits commands, arms deadlines and calls models."""
