"""Choose one language's version from what the project pins, what it allows, and what its CI sets up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.toolchain.ci import ci_jobs
from thin_kernel.languages.shared.toolchain.conventions import Request, Statement, ToolchainConventions
from thin_kernel.languages.shared.toolchain.files import pins_in, project_folders
from thin_kernel.languages.shared.toolchain.ranges import ANY, VersionRange, at_least

_MOST_QUOTED = 60


class Choice(NamedTuple):
    """`source` is the path of the file that decided, or `default`. A `version` of None leaves the runner's own."""

    version: str | None
    source: str
    notes: tuple[Finding, ...] = ()


def choose(tree: Tree, toolchain: ToolchainConventions) -> Choice:
    folders = project_folders(tree, toolchain)
    supported = at_least(toolchain.oldest)
    notes: list[Finding] = []

    def chosen(version: str | None, source: str) -> Choice:
        return Choice(version, source, tuple(notes[:1]))

    def too_old(path: str) -> Choice:
        return Choice(toolchain.oldest_text, path, (_too_old(toolchain, path),))

    for pin in (pin for folder in dict.fromkeys(["", *folders[:1]]) for pin in pins_in(tree, folder, toolchain)):
        if request := toolchain.read_version(pin.text):
            return chosen(request.text, pin.path) if request.range & supported else too_old(pin.path)
        if pin.text != "system":
            notes.append(_unread(toolchain, pin))

    allowed, source = _allowed(tree, toolchain, folders, notes)
    if source and not allowed & supported:
        return too_old(source)
    if fitting := [(request, path) for request, path in _in_ci(tree, toolchain) if request.range & allowed & supported]:
        request, path = max(fitting, key=lambda each: (each[0].usual, (each[0].range & allowed).limit))
        # The runner may hold 3.12.1 when CI says `3.12` and the project needs 3.12.4.
        narrowed = request.range & allowed
        must_narrow = narrowed != request.range and request.usual and toolchain.takes_ranges
        return chosen(toolchain.spell(narrowed & supported) if must_narrow else request.text, path)
    return chosen(toolchain.spell(allowed & supported), source) if source else chosen(toolchain.default, "default")


def _allowed(
    tree: Tree, toolchain: ToolchainConventions, folders: Sequence[str], notes: list[Finding]
) -> tuple[VersionRange, str | None]:
    """Intersect the manifests' ranges, and name the last that narrowed them. The outer one wins a contradiction."""
    allowed, source = ANY, None
    for statement in (each for folder in folders for each in toolchain.requirements(tree, folder)):
        if not (range := toolchain.read_range(statement.text)):
            notes.append(_unread(toolchain, statement))
        elif (narrowed := allowed & range) and narrowed != allowed:
            allowed, source = narrowed, statement.path
    return allowed, source


def _in_ci(tree: Tree, toolchain: ToolchainConventions) -> Iterator[tuple[Request, str]]:
    for job in ci_jobs(tree):
        requests = (toolchain.read_version(text.strip()) for text in toolchain.set_up_by(job.steps))
        yield from ((request, job.path) for request in requests if request)


def _unread(toolchain: ToolchainConventions, statement: Statement) -> Finding:
    message = f"{statement.text[:_MOST_QUOTED]!r} is not a version of {toolchain.title}, so it was passed over."
    remedy = f"Write a version number there, or give the workflow the input `{toolchain.name}-version`."
    return Finding(catalogue.TOOLCHAIN_UNREAD, Outcome.NOTE, message, remedy, statement.path)


def _too_old(toolchain: ToolchainConventions, path: str) -> Finding:
    oldest = f"{toolchain.title} {toolchain.oldest_text}"
    message = f"The project asks for a version before {oldest}, which the kernel's hooks need. {oldest} is used."
    remedy = f"Move the project to {oldest} or later, or give the workflow the input `{toolchain.name}-version`."
    return Finding(catalogue.TOOLCHAIN_TOO_OLD, Outcome.NOTE, message, remedy, path)
