"""The test runners that the kernel listens to."""
