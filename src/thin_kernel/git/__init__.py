"""Everything that the kernel asks of git."""
