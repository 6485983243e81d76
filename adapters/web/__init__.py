"""The browser: a chat room, and a page for each match."""
