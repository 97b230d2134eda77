"""Show that two versions of some files are the same program, by rewriting both into one standard form."""
