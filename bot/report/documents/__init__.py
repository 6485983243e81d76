"""A whole match as a file or a picture."""
