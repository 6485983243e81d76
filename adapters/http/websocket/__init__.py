"""The older bot-debate protocol, on `/debate`."""
