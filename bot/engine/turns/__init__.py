"""Plays the turns of models and agents."""
