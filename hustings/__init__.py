"""Hustings hosts debates and brainstorms. Its subpackages are internal and may change."""
