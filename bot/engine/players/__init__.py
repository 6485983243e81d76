"""Seats people, outside bots and agents, and takes what they say."""
