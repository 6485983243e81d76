"""Connections, and the limits on them."""
