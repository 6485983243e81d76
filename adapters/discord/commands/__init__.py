"""The application's commands, as Discord is told of them."""
