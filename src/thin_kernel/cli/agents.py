"""`context`, `hook` and `mcp`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thin_kernel.cli.command import KernelCommand, caller
from thin_kernel.cli.help import HelpCommand
from thin_kernel.findings import Verdict, cannot_judge, catalogue
from thin_kernel.render.text import lines
from thin_kernel.roles import Caller

if TYPE_CHECKING:
    from thin_kernel import results


def _show(result: "results.agents.ContextResult") -> Iterator[str]:
    from thin_kernel.agents.context import as_text

    yield from lines(as_text(result)) if result.path else ()


@click.command(cls=KernelCommand, show=_show)
def context(repo: Path) -> "results.agents.ContextResult":
    """Print the project's glossary and the active Flow.

    The glossary is the root CONTEXT.md. Agents are given this text when they start.

    Examples:
        kernel context
    """
    from thin_kernel.agents.context import gather

    return gather(repo, caller())


@click.command(cls=HelpCommand)
def hook() -> None:
    r"""Allow or deny an agent's tool call, given as JSON on stdin.

    An agent program, such as Claude Code, runs this on its hook events once `kernel setup --agent` has configured it.
    An allowed call prints nothing.

    Examples:
        # Prints a denial, and runs nothing.
        echo '{"tool_name": "Bash", "tool_input": {"command": "gh pr merge 12"}}' \
          | kernel hook
    """
    from thin_kernel.agents.hook import main

    main()


@click.command(cls=HelpCommand)
def mcp() -> int:
    """Serve the kernel's commands as MCP tools.

    The server speaks on stdin and stdout. Your agent program starts it, once `kernel setup --agent` has configured
    that.

    Examples:
        kernel mcp
    """
    try:
        from thin_kernel.agents.server import serve
    except ImportError as error:  # a release of mcp that is too old lacks a name
        from thin_kernel.agents.installing import mcp_install_command

        click.echo(f"kernel: The tools need the package mcp ({error}). Run `{mcp_install_command()}`.", err=True)
        return 2
    root = click.get_current_context().find_root().command

    def run(arguments: Sequence[str], caller: Caller) -> Verdict:
        try:
            verdict: Verdict = root.main(arguments, prog_name="kernel", standalone_mode=False, obj=caller)
        except click.UsageError as error:
            return Verdict((cannot_judge(catalogue.USAGE, error.format_message(), "Correct the arguments.").finding,))
        return verdict

    serve(Path.cwd(), run)
    return 0
