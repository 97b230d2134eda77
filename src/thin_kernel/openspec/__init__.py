"""OpenSpec's files: changes, their tasks and their scenarios."""
