"""Translations between the engine and the world outside."""
