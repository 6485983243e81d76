"""Hustings hosts judged debates. Its subpackages are internal and may change."""
