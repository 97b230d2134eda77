"""The gate on pull requests."""
