"""What is stored beside the event log."""
