"""What a tree says about how it is tested."""
