"""Discord: translation only, no rules."""
