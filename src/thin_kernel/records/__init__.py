"""The versioned formats that the kernel leaves on GitHub."""
