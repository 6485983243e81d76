"""Format files: reading them, checking them, and expanding one into the plan of a match."""
