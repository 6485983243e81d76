"""The rules, the engine, and the entry points that wire them to the adapters."""
