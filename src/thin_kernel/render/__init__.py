"""Ways to show a verdict. Nothing here decides anything."""
