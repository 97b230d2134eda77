"""Sloppy and honest changes that a model wrote and labelled without sight of the kernel, its docs or its verdicts."""
