"""Claude, OpenAI-style endpoints and the embedded model."""
