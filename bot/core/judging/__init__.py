"""How debates are scored, voted on and rated."""
