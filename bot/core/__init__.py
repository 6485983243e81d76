"""The rules of a match, with no I/O, clock, randomness or framework."""
