"""The `hustings` command: its arguments and exit codes."""
