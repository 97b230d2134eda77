"""What GitHub tells the kernel."""
