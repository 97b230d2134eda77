"""Thin Kernel. These modules are internal: the commands, their JSON and the actions are the interface."""

__version__ = "1.0.0"
