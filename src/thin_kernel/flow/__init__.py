"""Flows and Tasks on GitHub's issues, and the checkpoints of a Task."""
