"""What is written about a match for people to read."""
