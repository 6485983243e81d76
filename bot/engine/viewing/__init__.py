"""Who may read a match, and what is kept ready for them."""
