"""The order of the phases in a spec-kit tasks.md: the layout's own order, and what the file adds to it."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from thin_kernel.openspec.dependencies import Order, annotated, dependency_lines, without_markup
from thin_kernel.openspec.references import PhaseFinder, last_phase
from thin_kernel.openspec.statements import Statement, in_dependencies, in_phase
from thin_kernel.openspec.tasks import SHARED_WORK, TaskGroup, Tasks

_COLUMN = re.compile(r"(?i)depend|prerequisite|requires|after|blocked by|(?P<blocks>blocks)")
_LONGEST_LINE = 1000


def phase_order(tasks: Tasks) -> Order:
    """Order the phases. A line that is not understood keeps the phases that it names in the file's order."""
    finder, fixed = PhaseFinder(tasks.groups), annotated(tasks)
    statements = dict(_dependencies_section(tasks, finder))
    described = {
        at for each in statements.values() if each.is_understood for at, _ in each.edges if at in each.subjects
    }
    needs = _usual_order(tasks.groups, described, fixed)
    for group in tasks.groups:
        for at in group.lines:
            statements.setdefault(at, in_phase(_text_of(tasks, at), finder, group.position))
    unread = {at for at, each in statements.items() if not each.is_understood}
    for at, statement in statements.items():
        if not _add(needs, {edge for edge in statement.edges if edge[0] not in fixed}):
            unread.add(at)
    for statement in (statements[at] for at in sorted(unread)):
        named = sorted(statement.named | statement.subjects)
        if len(statement.subjects) == 1:
            _add(needs, {(one, at) for one in statement.subjects - {*fixed} for at in named if at < one})
        else:
            _add(needs, {(one, at) for at, one in pairwise(named) if one not in described and one not in fixed})
    return Order(needs, sorted(unread))


def _usual_order(groups: list[TaskGroup], described: set[int], fixed: Mapping[int, set[int]]) -> dict[int, set[int]]:
    """Make each phase wait for all before it, except that those in the middle of the file need not wait for each other.

    Those are the user stories, and any other phase for which the file says what it depends on.
    """
    first = next((group.position for group in groups if group.stories), 1)
    last = last_phase(groups)
    side_by_side = {
        group.position
        for group in groups
        if group.stories
        or (group.position in described and first < group.position < last and not SHARED_WORK.search(group.title))
    }
    needs = {group.position: {*fixed.get(group.position, ())} for group in groups}
    for one in (position for position in needs if position not in fixed):
        _add(needs, {(one, at) for at in range(1, one) if not {one, at} <= side_by_side})
    return needs


def _add(needs: dict[int, set[int]], edges: set[tuple[int, int]]) -> bool:
    """Add each edge that makes no cycle, and say whether that was all of them."""
    refused = False
    for waiting in sorted({waiting for waiting, _ in edges}):
        wanted = {first for one, first in edges if one == waiting} - needs[waiting]
        later = {waiting}
        while wanted and (more := {at for at in needs if at not in later and needs[at] & later}):
            later |= more
        needs[waiting] |= wanted - later
        refused |= bool(wanted & later)
    return not refused


def _dependencies_section(tasks: Tasks, finder: PhaseFinder) -> Iterator[tuple[int, Statement]]:
    """Read each line of the section. A diagram counts as one line, its first, and is not understood."""
    document, headings = tasks.document, {heading.line: heading for heading in tasks.document.headings}
    above: list[tuple[int, set[int]]] = []  # the indentation and the subjects of the heading and the items above
    columns: list[str] = []
    for at in dependency_lines(tasks):
        line, text = document.prose[at], _text_of(tasks, at)
        if at in document.fences:
            named = {each for row in document.fences[at] for each in finder.positions(document.lines[row][:200])}
            yield at + 1, Statement(set(), named, is_understood=len(named) < 2)
        elif at in headings:
            named = finder.positions(text)
            above = [(-1, named if len(named) == 1 else set())]
        elif text.startswith("|") and not columns:
            columns = text.strip("| ").split("|")
        elif text:
            indentation = len(line) - len(line.lstrip()) + (line.lstrip()[:2] in ("- ", "* ", "+ "))
            above = [each for each in above if each[0] < indentation]
            text = _as_sentence(columns, text) if text.startswith("|") else text
            statement = in_dependencies(text, finder, above[-1][1] if above else ())
            above.append((indentation, statement.subjects))
            yield at, statement
        columns = columns if line.lstrip().startswith("|") else []


def _as_sentence(columns: list[str], row: str) -> str:
    """Turn a table's row into `US2: depends on US1`, by the titles of its columns."""
    subject, *cells = row.strip("| ").split("|")
    clauses = [
        f"{'blocks' if column['blocks'] else 'depends on'} {cell if re.search(r'[A-Za-z0-9]', cell) else 'nothing'}"
        for title, cell in zip(columns[1:], cells, strict=False)
        if (column := _COLUMN.search(title))
    ]
    return f"{subject.replace(':', ' ')}: {'; '.join(clauses or cells)}"


def _text_of(tasks: Tasks, at: int) -> str:
    return without_markup(tasks.document.prose[at][:_LONGEST_LINE])
