"""`toolchain`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand
from thin_kernel.render.text import one_line

if TYPE_CHECKING:
    from thin_kernel import results


def _show(result: "results.toolchain.ToolchainResult") -> Iterator[str]:
    for name, each in (result.toolchains or {}).items():
        version = each.version or "the runner's own"
        yield one_line(f"{name:<7} {version}  ({each.source})")
    if result.package_managers:
        yield f"with    {', '.join(result.package_managers)}"
    if result.toolchains == {}:
        yield "This commit has no project in a language that the kernel sets up."


@click.command(cls=KernelCommand, show=_show)
@click.option(
    "--step", is_flag=True, help="In GitHub Actions: prefer the action's version inputs, and set the step's outputs."
)
def toolchain(repo: Path, step: bool) -> "results.toolchain.ToolchainResult":
    """Show which version of each language CI sets up.

    It reads the files of HEAD, and names the one that decided each version. It installs nothing.

    Examples:
        kernel toolchain
    """
    from thin_kernel.git import refs
    from thin_kernel.git.repository import Repository
    from thin_kernel.git.trees import Tree
    from thin_kernel.stack.toolchain import toolchain_of

    def given(name: str) -> str | None:
        return os.environ.get(f"KERNEL_{name.upper()}_VERSION", "").strip() if step else None

    clone = Repository.open(repo)
    return toolchain_of(Tree.of(clone, refs.resolve(clone, "HEAD")), given)
