"""The top-level commands, as `kernel --help` lists them. Listing them imports none, and running one imports its own."""

from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any

import click

from thin_kernel.cli.help import HelpGroup

# Under each heading: a command's name, the module of this package that defines it, and its summary.
_SECTIONS = {
    "Start here": (
        ("check", "gate", "Check this branch: its name, its risk and its tests."),
        ("replay", "replay", "Show what the gate would have said of past commits."),
        ("setup", "setup", "Write the settings and workflows that gate pull requests."),
        ("explain", "explain", "Say what a finding means, and how to fix it."),
        ("demo", "setup", "Run the gate on three branches of a sample repository."),
    ),
    "Inspect a repository": (
        ("doctor", "setup", "Check that the repository is set up to merge and to release."),
        ("profile", "gate", "Show the settings in force, and where each comes from."),
        ("toolchain", "toolchain", "Show which version of each language CI sets up."),
        ("suite", "pulls", "Run the whole test suite on a clean checkout of HEAD."),
    ),
    "Ship a change": (
        ("slug", "gate", "Turn a title into a branch name that the gate accepts."),
        ("submit", "pulls", "Check this branch, push it, and open its pull request."),
        ("sync", "pulls", "Merge the base branch into this branch, and push it."),
        ("judge", "pulls", "Post a pull request's required status and its comment."),
        ("merge", "pulls", "Check a pull request again, and merge it if it passes."),
        ("release", "release", "Propose a version, open its release PR, and tag it."),
    ),
    "Track agents' work on GitHub issues": (
        ("flow", "flow", "Take one goal (a Flow) from requirements to merged code."),
        ("task", "task", "Take one piece of a Flow (a Task) to a merged pull request."),
        ("tdd", "tdd", "Run a Task's tests, and log the result on its issue."),
    ),
    "Split a large change across agents": (
        ("assess", "cleave", "Advise whether a piece of work is worth splitting."),
        ("plan", "cleave", "Show how a change would be split into parts."),
        ("cleave", "cleave", "Have agents build the parts in parallel, and merge them."),
        ("review", "review", "Have an agent review code."),
    ),
    "Called by agent programs": (
        ("context", "agents", "Print the project's glossary and the active Flow."),
        ("hook", "agents", "Allow or deny an agent's tool call, given as JSON on stdin."),
        ("mcp", "agents", "Serve the kernel's commands as MCP tools."),
    ),
}
_MODULES = {name: module for rows in _SECTIONS.values() for name, module, _ in rows}


class _LazyCommands(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        command: click.Command = getattr(import_module(f"thin_kernel.cli.{_MODULES[name]}"), name)
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


class RootGroup(HelpGroup):
    """The group `kernel` itself, whose commands are those of this index."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs | {"commands": _LazyCommands()})

    def sections(self) -> Iterable[tuple[str, list[tuple[str, str]]]]:
        for heading, rows in _SECTIONS.items():
            yield heading, [(name, summary) for name, _, summary in rows]
