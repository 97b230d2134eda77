"""The Project Profile: its keys, how it is read, and which kind a path is."""
