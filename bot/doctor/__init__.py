"""`hustings doctor`: checks a set-up, and names the cure for each fault."""
