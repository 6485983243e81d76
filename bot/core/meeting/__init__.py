"""The rules of a brainstorm and its delivery."""
