"""Getting a project started with the kernel."""
