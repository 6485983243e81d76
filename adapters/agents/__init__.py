"""Local agents, over the Agent Client Protocol."""
