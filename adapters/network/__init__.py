"""Makes every HTTP and WebSocket client, with one set of rules for proxies and certificates."""
