"""Stand-ins and harnesses."""
