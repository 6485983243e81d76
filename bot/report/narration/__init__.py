"""Each moment of a match in words."""
