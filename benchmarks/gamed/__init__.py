"""A seeded set of gamed changes, written for this project and model-labelled."""
