"""Telegram: translation only, no rules."""
