"""The test runners that the kernel listens to. The code in `injected/` runs inside them."""
