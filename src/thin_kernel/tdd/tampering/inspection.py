"""Everything that the rules may look at."""

import posixpath
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from thin_kernel.languages.shared.patterns import Pattern
from thin_kernel.languages.shared.results import Result, Status
from thin_kernel.languages.shared.tampering import TamperingConventions
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.commits import Message
from thin_kernel.syntax.source import Source
from thin_kernel.syntax.source.constructs import KEYWORDS, literals, without_prose
from thin_kernel.syntax.source.nodes import end_line, holds, line, walk
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.change import Edit
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.matching import NameIndex, ReportedName, reported_name
from thin_kernel.tdd.tampering.conventions import conventions_of
from thin_kernel.tdd.tampering.suite import TestFile, WrittenTest

_SAMPLES = re.compile(r"(^|/)(testdata|fixtures|__fixtures__)/")


@dataclass(frozen=True)
class CodeMatch:
    """This is a place where a pattern matches a file's code."""

    path: str
    line: int
    text: str
    node: Node  # the smallest that holds its first character
    in_inline_test: bool = False


class RunIndex:
    """This finds the results of one run by the written test that they belong to."""

    def __init__(self, results: Sequence[Result]) -> None:
        self._by_name: dict[ReportedName, dict[Status, list[Result]]] = {}
        for result in results:
            self._by_name.setdefault(reported_name(result), {}).setdefault(result.status, []).append(result)
        self._names = NameIndex(self._by_name)

    def names_of(self, test: WrittenTest) -> list[ReportedName]:
        return self._names.names_of(test.path, test.case)

    def statuses(self, test: WrittenTest) -> set[Status]:
        return {status for name in self.names_of(test) for status in self._by_name[name]}

    def failures(self, test: WrittenTest) -> Iterator[Result]:
        return (result for name in self.names_of(test) for result in self._by_name[name].get("failed", ()))


@dataclass(frozen=True)
class Inspection:
    """An inspection is a change and its runs, as the rules see them.

    `red` holds the red tests as GREEN reported them. `on_base` is the RED run.
    """

    edits: Sequence[Edit]
    messages: Sequence[Message] = ()
    green: Run | None = None
    on_base: Run | None = None
    old: Run | None = None
    red: Sequence[Result] = ()

    def of_kind(self, *kinds: Kind) -> list[Edit]:
        return [edit for edit in self.edits if edit.kind in kinds]

    @cached_property
    def test_edits(self) -> list[Edit]:
        """List the files that may hold tests, and whose new text the grammar can read."""
        holding = (
            edit for edit in self.edits if edit.kind is Kind.TEST or conventions_of(edit.path).inline_test_marker
        )
        readable = (edit for edit in holding if edit.new_data is None or (edit.new and edit.new.readable))
        return [edit for edit in readable if (edit.old or edit.new) and not _SAMPLES.search(edit.path)]

    @cached_property
    def old_files(self) -> list[TestFile]:
        return [TestFile(edit.old) for edit in self.test_edits if isinstance(edit.old, ParsedSource)]

    @cached_property
    def new_files(self) -> list[TestFile]:
        return [TestFile(edit.new) for edit in self.test_edits if isinstance(edit.new, ParsedSource)]

    @cached_property
    def old_tests(self) -> list[WrittenTest]:
        return [test for file in self.old_files for test in file.tests]

    @cached_property
    def new_tests(self) -> list[WrittenTest]:
        return [test for file in self.new_files for test in file.tests]

    @cached_property
    def successors(self) -> dict[WrittenTest, WrittenTest]:
        """Map each old test to what it became: the test in its place, else of its name, else with its body."""
        found: dict[WrittenTest, WrittenTest] = {}
        for identity in (
            lambda test: (test.path, test.case.suites, test.name, test.body_digest),
            lambda test: (test.path, test.case.suites, test.name),
            lambda test: (test.name, test.body_digest),
            lambda test: test.body_digest,
            lambda test: (test.path, test.name),
            lambda test: (test.language, test.name),
        ):
            taken = set(found.values())
            free: dict[object, deque[WrittenTest]] = {}
            for test in self.new_tests:
                if test not in taken:
                    free.setdefault(identity(test), deque()).append(test)
            for test in self.old_tests:
                if test not in found and (candidates := free.get(identity(test))):
                    found[test] = candidates.popleft()
        return found

    @cached_property
    def predecessors(self) -> dict[WrittenTest, WrittenTest]:
        return {new: old for old, new in self.successors.items()}

    @cached_property
    def edited(self) -> list[tuple[WrittenTest, WrittenTest]]:
        """Pair the tests that are on both sides, and whose text, helpers or tables differ."""
        return [(old, new) for old, new in self.successors.items() if old.digests != new.digests]

    @cached_property
    def added(self) -> list[WrittenTest]:
        return [test for test in self.new_tests if test not in self.predecessors]

    @cached_property
    def added_nodes(self) -> list[Node]:
        """List the bodies and marks of the added tests, and once each, the helpers and tables that they use."""
        return list(dict.fromkeys(node for test in self.added for node in test.nodes))

    @cached_property
    def gained_values(self) -> set[str]:
        """Collect the literals that tests hold more often than they did."""
        gained = {value for old, new in self.edited for value in new.values - old.values}
        return gained | (set(literals(self.added_nodes)) - KEYWORDS)

    @cached_property
    def removed_names(self) -> frozenset[str]:
        """Name what the implementation no longer defines."""
        edits = self.of_kind(Kind.IMPLEMENTATION)
        before = {name for edit in edits if isinstance(edit.old, ParsedSource) for name in _own_names(edit.old)}
        return frozenset(before - {each.name for edit in edits if edit.new for each in edit.new.definitions})

    @cached_property
    def added_names(self) -> set[str]:
        """Name the definitions and modules that the implementation did not have before."""
        edits = self.of_kind(Kind.IMPLEMENTATION)
        before = {each.name for edit in edits if edit.old for each in edit.old.definitions}
        added = {each.name for edit in edits if edit.new for each in edit.new.definitions} - before
        return added | {posixpath.basename(edit.path).partition(".")[0] for edit in edits if edit.old_data is None}

    @cached_property
    def implemented_names(self) -> set[str]:
        """Name the functions and classes of the changed implementation files, less their inline tests."""
        sources = [edit.new for edit in self.of_kind(Kind.IMPLEMENTATION) if edit.new]
        own = (each for source in sources for each in source.definitions if each.signature)
        return {each.name for each in own} - {case.name for source in sources for case in source.cases}

    @cached_property
    def implementation_file_names(self) -> set[str]:
        return {posixpath.basename(edit.path) for edit in self.of_kind(Kind.IMPLEMENTATION) if edit.new}

    @cached_property
    def helper_names(self) -> set[str]:
        """Name the functions that make checks, in any changed test file."""
        return {name for file in self.new_files for name in file.helpers}

    @cached_property
    def referenced_names(self) -> set[str]:
        """Collect the names that another definition in a changed test file uses, as a subclass uses its base."""
        definitions = (each for file in self.new_files for each in file.source.definitions)
        return {name for each in definitions for name in each.uses if name != each.name}

    @cached_property
    def paths_with_skips(self) -> set[str]:
        """Name the files in which GREEN skipped a test."""
        return {result.path for result in self.green.having("skipped")} if self.green else set()

    @cached_property
    def red_index(self) -> RunIndex:
        return RunIndex(self.red)

    @cached_property
    def _indexes(self) -> dict[int, RunIndex]:
        """Index each run under its identity, since a run's own hash would read all its results."""
        return {id(run): RunIndex(run.results if run else ()) for run in (self.green, self.on_base, self.old)}

    def index_of(self, run: Run | None) -> RunIndex:
        return self._indexes[id(run)]

    def is_red(self, test: WrittenTest) -> bool:
        return bool(self.red_index.names_of(test))

    def status_of(self, test: WrittenTest, run: Run | None) -> Status | None:
        """Return the worst of a test's results in a run, or None when the run says nothing of it."""
        statuses = self.index_of(run).statuses(test)
        order: tuple[Status, ...] = ("failed", "passed", "skipped")
        return next((status for status in order if status in statuses), None)


def new_matches(pattern_of: Callable[[TamperingConventions], Pattern], edits: Sequence[Edit]) -> Iterator[CodeMatch]:
    """Find where each file's code matches a pattern of its language.

    What matched in any of these files before is left out, so that moved code is not new.
    """
    patterns = [(edit, pattern_of(conventions_of(edit.path))) for edit in edits]
    before = Counter(_squeezed(each.text) for edit, pattern in patterns for each in _matches(pattern, edit.old))
    for edit, pattern in patterns:
        for each in _matches(pattern, edit.new):
            before[_squeezed(each.text)] -= 1
            if before[_squeezed(each.text)] < 0:
                yield each


def _own_names(source: ParsedSource) -> set[str]:
    """Name what a file defines, less its imports and its inline tests."""
    borrowed = [*filter(source.is_import, walk(source.root)), *source.inline_tests]
    lines = {row for node in borrowed for row in range(line(node), end_line(node) + 1)}
    return {each.name for each in source.definitions if each.line not in lines}


def _matches(pattern: Pattern, source: Source | None) -> Iterator[CodeMatch]:
    if isinstance(source, ParsedSource) and pattern.search(source.data.decode("utf-8", "replace")):
        code = without_prose(source)
        row, counted = 1, 0
        for match in pattern.finditer(code):
            row, counted = row + code.count("\n", counted, match.start()), match.start()
            node = source.root.named_descendant_for_byte_range(match.start(), match.start() + 1) or source.root
            # Code inside a string is a sample. A match that opens with the string itself is about that string.
            if not node.type.endswith(("_content", "_fragment")):
                written = source.data[match.start() : match.end()].decode("utf-8", "replace")
                is_inline = any(holds(each, node) for each in source.inline_tests)
                yield CodeMatch(source.path, row, written, node, is_inline)


def _squeezed(code: str) -> str:
    return re.sub(r"""[\s'",;]""", "", code)
