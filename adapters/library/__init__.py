"""A match as a program sees it."""
