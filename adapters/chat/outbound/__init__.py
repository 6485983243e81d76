"""Posts matches to their chats."""
