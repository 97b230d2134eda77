"""The mutation check: whether a test runs each changed statement, and notices when its function is broken."""
