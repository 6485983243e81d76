"""`hustings audit`: measures how fair a judge is."""
