"""Test runners, a file each. `interface` says what one must offer."""

from thin_kernel.tdd.runners import cargo, go, maven, node, pytest, unittest
from thin_kernel.tdd.runners.interface import Runner

RUNNERS: tuple[Runner, ...] = (pytest, unittest, node, go, cargo, maven)
