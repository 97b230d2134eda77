"""Thin Kernel. These modules are internal: the commands, their JSON and the actions are the interface."""

__version__ = "0.1.0"
