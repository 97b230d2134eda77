"""The guard: what an agent's tool call may do. It guides, and the required check enforces."""
