"""Cargo: each tree builds in a folder of its own. In a shared one, Cargo takes another tree's build for fresh."""

from thin_kernel.languages.rust.runners.cargo import applies
from thin_kernel.languages.shared.environment import TreeContext

__all__ = ["applies", "native_build", "outdated_packages", "provide_dependencies"]


def provide_dependencies(context: TreeContext, env: dict[str, str]) -> bool:
    target = str(context.root / "target")
    env.update(CARGO_TARGET_DIR=target, CARGO_BUILD_TARGET_DIR=target, CARGO_BUILD_BUILD_DIR=target)
    return True


def outdated_packages(context: TreeContext) -> list[str]:
    """Cargo fetches what the lock file says."""
    return []


def native_build(context: TreeContext) -> str | None:
    """Cargo runs the build scripts itself."""
    return None
