"""What each command and library function does, on a host of its own."""
