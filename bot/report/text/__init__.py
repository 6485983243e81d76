"""Markdown, tables and figures as they are written out."""
