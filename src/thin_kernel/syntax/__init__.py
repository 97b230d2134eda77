"""Readers of text that people write: source, shell, Markdown and commit messages."""
