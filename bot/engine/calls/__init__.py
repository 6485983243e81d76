"""Calls a model, despite its faults."""
