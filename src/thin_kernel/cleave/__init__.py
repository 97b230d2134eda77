"""Splitting a large change, running its parts in parallel worktrees, reviewing them and joining them."""
