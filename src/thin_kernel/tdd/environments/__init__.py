"""Environments, a file a stack. `interface` says what one must offer."""

from thin_kernel.tdd.environments import cargo, node, python
from thin_kernel.tdd.environments.interface import Environment

ENVIRONMENTS: tuple[Environment, ...] = (python, node, cargo)
