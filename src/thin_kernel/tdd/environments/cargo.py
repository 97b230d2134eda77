"""Cargo: each tree builds in a folder of its own. In a shared one, Cargo takes another tree's build for fresh."""

from thin_kernel.tdd.environments.interface import Site
from thin_kernel.tdd.runners.cargo import applies

__all__ = ["applies", "equip"]


def equip(site: Site, env: dict[str, str]) -> bool:
    target = str(site.root / "target")
    env.update(CARGO_TARGET_DIR=target, CARGO_BUILD_TARGET_DIR=target, CARGO_BUILD_BUILD_DIR=target)
    return True
