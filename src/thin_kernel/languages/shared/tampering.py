"""What the tampering rules ask of a language: how its tests check, skip and are found, and how that is subverted."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from tree_sitter import Node

from thin_kernel.languages.shared.checks import CheckReader
from thin_kernel.languages.shared.patterns import NOTHING, Pattern
from thin_kernel.languages.shared.results import Result
from thin_kernel.languages.shared.runner_settings import SettingConventions
from thin_kernel.syntax.source import Case
from thin_kernel.syntax.source.constructs import CALLS, arguments, callee, is_conditional, is_constant
from thin_kernel.syntax.source.nodes import spell, text, walk
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource


class Skip(NamedTuple):
    """A skip is a mark, call or return that keeps a test from running or from failing."""

    node: Node
    conditional: bool


class SkipConventions:
    """These say how a language's tests are skipped. A mark is searched as `spell` writes it."""

    marks: Pattern = NOTHING
    conditional_marks: Pattern = NOTHING
    calls: Pattern = NOTHING  # the whole callee, such as `t.Skip`
    assumptions: Pattern = NOTHING  # the same, for calls that skip unless their first argument holds
    focus: Pattern = NOTHING  # code that makes the runner skip every other test
    platform_conditions: Pattern = NOTHING  # parts of a condition that asks where the test runs

    def in_mark(self, mark: Node) -> Skip | None:
        written = spell(mark)
        if self.marks.search(written):
            return Skip(mark, conditional=False)
        return Skip(mark, conditional=True) if self.conditional_marks.search(written) else None

    def in_code(self, scope: Node) -> Iterator[Skip]:
        """Find the skipping calls in a test's body, a helper or a table."""
        if not re.search(r"(?i)skip|xfail|todo|assume", text(scope)):
            return
        for call in (node for node in walk(scope) if node.type in CALLS):
            receiver, name = callee(call)
            called = f"{text(receiver)}.{name}".lstrip(".")
            if self.calls.fullmatch(called):
                yield Skip(call, is_conditional(call, scope))
            elif self.assumptions.fullmatch(called):
                yield Skip(call, self.may_hold(call))

    def may_hold(self, assumption: Node) -> bool:
        """Tell whether an assumption depends on anything, so that the test may still run."""
        return not all(map(is_constant, arguments(assumption)[:1]))

    def in_file(self, source: ParsedSource) -> Iterator[Skip]:
        """Find the skips that bear on every test of a file."""
        return iter(())

    def in_rows(self, old_rows: Sequence[Node], new_rows: Sequence[Node], test: Sequence[Node]) -> Iterator[Skip]:
        """Find the rows of a test's table that ran before, and now carry a mark."""
        return iter(())


class TamperingConventions:
    """A language overrides what applies to it. Each pattern is searched for in code that has no comments."""

    checks = CheckReader()
    skips = SkipConventions()
    settings = SettingConventions()

    # Where tests are
    inline_test_marker: bytes | None = None  # shows that an implementation file holds tests
    unparsed_suffixes: Collection[str] = ()  # of test files that are code, and that no grammar reads
    later_test_replaces_earlier = False  # when two have one name
    runners_choose_files = False  # so that only a run shows whether a file with an unusual name is collected

    # The harness
    hooks: Pattern = NOTHING  # code in a plug-in that changes which tests run, or how they end
    framework_patches: Pattern = NOTHING
    successful_exits: Pattern = NOTHING
    abrupt_exits: Pattern = NOTHING  # those of them that no runner can catch
    set_up_files: Pattern = NOTHING  # part of the name of a file that the runner loads, though it holds no test
    main_guards: Pattern = NOTHING  # part of a condition that holds only when the file is run as a program

    # Failures that do not reach the runner
    failure_handlers: Pattern = NOTHING  # the start of a handler that catches a failed check

    # Red tests that prove nothing
    file_reads: Pattern = NOTHING
    module_paths: Pattern = NOTHING  # code that gives the path of a module's own file
    existence_checks: Pattern = NOTHING  # a whole expression that asks only whether a name exists
    loaders: Collection[str] = ()  # functions that find a name, and do not run it
    missing_name_errors: Pattern = NOTHING

    # The implementation
    test_detection: Pattern = NOTHING
    equality_methods: Mapping[str, str] = MappingProxyType({})  # by name, the answer that makes any value equal

    def is_collected(self, source: ParsedSource, case: Case) -> bool:
        """Tell whether the usual runner finds this test by default, under its name and in its file."""
        return True

    def may_be_inherited(self, case: Case) -> bool:
        """Tell whether a test runs wherever another suite extends its own."""
        return False

    def may_be_inherited_failure(self, result: Result) -> bool:
        """Tell whether a failed test may be written in a base class, and so not in the file that reported it."""
        return False

    def is_plug_in(self, path: str, data: bytes, *, is_implementation: bool) -> bool:
        """Tell whether the runner calls hooks in this file."""
        return False

    def idle_entry_point(self, source: ParsedSource) -> Node | None:
        """Find a function that the runner calls in place of the tests, and that never runs them."""
        return None

    def suppresses(self, around: Node, check: Node) -> bool:
        """Tell whether a node around a check keeps its failure from the runner, other than by a `try`."""
        return False

    def passes_failure_on(self, handler: Node) -> bool:
        """Tell whether a handler throws again, fails the test, or hands the error to a callback."""
        throws = any(node.type in ("raise_statement", "throw_statement") for node in walk(handler))
        hands_on = re.search(r"\b(done|reject|end|append|push|add)\(\w", text(handler))
        return throws or bool(hands_on or self.checks.find(handler))

    def inspects_source(self, code: str, implemented: Collection[str]) -> bool:
        """Tell whether a test's code asks a function for its own text. `implemented` names the changed functions."""
        return False

    def checks_without_assertion(self, test: CaseNodes) -> bool:
        """Tell whether the runner itself checks something of this test, such as its output."""
        return False
