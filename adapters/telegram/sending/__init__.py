"""What is sent to Telegram."""
