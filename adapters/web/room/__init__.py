"""The web room: a small group chat in the browser, behind the same port as Discord and Telegram."""
