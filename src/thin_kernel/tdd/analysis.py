"""Static analysis: all that the proof can know without running the project's code."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from thin_kernel.git.reverts import undone_commits
from thin_kernel.git.trees import Tree
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Case, Source, has_grammar, read_source
from thin_kernel.tdd import exemptions
from thin_kernel.tdd.change import Change, Edit
from thin_kernel.tdd.evidence import Result, within

WAIVER_TRAILER = "TDD-Waiver"
LONGEST_REASON = 1000
_IMPORT = re.compile(rb"^\s*(?:import|from|use)\b|\brequire\(")
_MOCKED = re.compile(rb"""\b(?:jest|vi)\.mock\(\s*["'][^"'\n]*?([\w-]+)(?:\.\w+)?["']""")


@dataclass(frozen=True)
class NewCase:
    """A test that the change adds or edits."""

    edit: Edit
    case: Case
    uses_brought: bool  # directly, or through helpers and fixtures

    @property
    def path(self) -> str:
        return self.edit.path

    def is_reported_as(self, result: Result) -> bool:
        if not within(self.path, result.path):
            return False
        return self.case.name == result.name or (not self.case.literal_name and self.path == result.path)


@dataclass(frozen=True)
class Analysis:
    change: Change
    edits: tuple[Edit, ...]  # every changed file but documentation
    inert: bool  # no implementation file differs in what it does
    undone: tuple[str, ...]  # the base's commits that it exactly undoes
    waiver: str | None
    claims_preservation: bool
    brought: frozenset[str]  # names that head defines anew, or with another signature; new modules too
    brought_modules: frozenset[str]
    new_cases: tuple[NewCase, ...]
    reworked: frozenset[str]  # fixtures, helpers and suites that the change has made use what it brings

    @property
    def documentation_only(self) -> bool:
        return not self.edits

    def of_kind(self, kind: Kind) -> list[Edit]:
        return [edit for edit in self.edits if edit.kind is kind]

    @cached_property
    def test_edits(self) -> list[Edit]:
        """Changed test files, and source files whose inline tests changed."""
        return [edit for edit in self.edits if edit.kind is Kind.TEST or _inline_tests_differ(edit)]

    @cached_property
    def obstacle_to_preservation(self) -> str | None:
        """Why the files cannot be those of a refactor."""
        implementation = self.of_kind(Kind.IMPLEMENTATION)
        if names := exemptions.added_exports(implementation):
            return f"it adds the exported name {names[0]}"
        unread = (edit for edit in implementation if edit.file.new and not (edit.new and edit.new.readable))
        return next((f"the kernel cannot read what {edit.path} exports" for edit in unread), None)

    @property
    def only_takes_away(self) -> bool:
        """Whether the implementation loses a file or a name and gains no name, and no test is new."""
        edits = self.of_kind(Kind.IMPLEMENTATION)
        before = {each.name for edit in edits if edit.old for each in edit.old.definitions}
        after = {each.name for edit in edits if edit.new for each in edit.new.definitions}
        loses = before - after or any(not edit.file.new for edit in edits)
        return bool(loses) and after <= before and not self.new_cases

    def uses_reworked(self, result: Result) -> bool:
        """Whether a test whose own text is as it was runs in such a suite, or with such a fixture or helper."""
        if not self.reworked:
            return False
        source = _source_in(self.change.head, result.path)
        used = {name for case in (source.cases if source else ()) if case.is_named(result.name) for name in case.uses}
        return not self.reworked.isdisjoint({*used, *re.findall(r"\w+", result.id)})

    def case_of(self, result: Result) -> NewCase | None:
        found = [new for new in self.new_cases if new.is_reported_as(result)]
        # Two suites in a file may each have a test of this name.
        return max(found, key=lambda new: sum(suite in result.id for suite in new.case.suites), default=None)


def analyse(change: Change) -> Analysis:
    change = change.unmasked(change.files)
    edits = tuple(_read(change))
    implementation = [edit for edit in edits if edit.kind is Kind.IMPLEMENTATION]
    inert = all(map(exemptions.is_inert, implementation))
    claimed = [sha for commit in reversed(change.commits) for sha in commit.message.reverted]
    paths = [file.path for file in change.files]
    modules = frozenset(_new_modules(change, implementation))
    brought = modules | _new_definitions(implementation)
    tainted = _tainted(edits, brought)
    return Analysis(
        change=change,
        edits=edits,
        inert=inert,
        undone=tuple(undone_commits(change.base_commit, change.head, paths, claimed)) if edits else (),
        waiver=next((reason[:LONGEST_REASON] for reason in change.trailers(WAIVER_TRAILER)), None),
        claims_preservation=exemptions.claims_preservation(change),
        brought=brought,
        brought_modules=modules,
        new_cases=tuple(_new_cases(edits, tainted, modules)),
        reworked=frozenset(_reworked(edits, tainted)),
    )


@lru_cache(maxsize=16)
def _source_in(tree: Tree, path: str) -> Source | None:
    return read_source(path, tree.read(path))


def _read(change: Change) -> Iterator[Edit]:
    """Implementation with no grammar keeps no content: it may be large, and nothing here could read it."""
    for edit in change.read(change.of_kind(Kind.TEST, Kind.SETTING, Kind.IMPLEMENTATION)):
        opaque = edit.kind is Kind.IMPLEMENTATION and not has_grammar(edit.path) and b"\0" in (edit.new_data or b"\0")
        yield Edit(edit.file, None, None) if opaque else edit


def _new_modules(change: Change, implementation: Sequence[Edit]) -> Iterator[str]:
    for edit in implementation:
        if not edit.file.old:
            folder, name = posixpath.split(edit.path)
            yield name.partition(".")[0]
            while folder not in change.base.folders:
                folder, name = posixpath.split(folder)
                yield name


def _new_definitions(implementation: Sequence[Edit]) -> set[str]:
    names = set()
    for edit in implementation:
        old = [(definition.name, definition.signature) for definition in (edit.old.definitions if edit.old else ())]
        new = [(definition.name, definition.signature) for definition in (edit.new.definitions if edit.new else ())]
        # Counted, since a second class in a file may gain a method that the first already has.
        names |= {name for name, _ in Counter(new) - Counter(old)}
        inline_tests = {case.name for case in edit.new.cases} if edit.new else set()
        names -= inline_tests
    return names


def _tainted(edits: Sequence[Edit], brought: frozenset[str]) -> set[str]:
    """What the change brings, and the names in test files that lead to it."""
    tainted = set(brought)
    helpers = [
        definition for edit in edits if edit.kind is Kind.TEST and edit.new for definition in edit.new.definitions
    ]
    while more := {helper.name for helper in helpers if helper.uses & tainted} - tainted:
        tainted |= more
    return tainted


def _reworked(edits: Sequence[Edit], tainted: set[str]) -> Iterator[str]:
    """An import alone makes no test a changed one."""
    for edit in edits:
        if edit.kind is Kind.TEST and edit.new:
            known = {(each.name, each.uses) for each in (edit.old.definitions if edit.old else ())}
            lines = edit.new.data.split(b"\n")
            # A suite that only gains a test has not changed its other tests.
            old = {(case.suites, case.name, case.digest) for case in (edit.old.cases if edit.old else ())}
            new = [case for case in edit.new.cases if (case.suites, case.name, case.digest) not in old]
            grown = {suite for case in new if case.uses & tainted for suite in case.suites}
            for each in edit.new.definitions:
                is_import = not each.signature and (_IMPORT.search(lines[each.line - 1]) or len(each.uses) <= 2)
                is_changed = (each.name, each.uses) not in known and each.name not in grown
                if (each.uses - {each.name}) & tainted and is_changed and not is_import:
                    yield each.name


def _new_cases(edits: Sequence[Edit], tainted: set[str], modules: frozenset[str]) -> Iterator[NewCase]:
    for edit in edits:
        if edit.new and (edit.kind is Kind.TEST or has_inline_tests(edit)):
            # A mock of a module serves every test in its file.
            mocked = not modules.isdisjoint(name.decode() for name in _MOCKED.findall(edit.new.data))
            known = {(case.suites, case.name, case.digest) for case in (edit.old.cases if edit.old else ())}
            for case in edit.new.cases:
                if (case.suites, case.name, case.digest) not in known:
                    yield NewCase(edit, case, uses_brought=mocked or bool(case.uses & tainted))


def has_inline_tests(edit: Edit) -> bool:
    sources = filter(None, (edit.old, edit.new))
    return edit.kind is Kind.IMPLEMENTATION and any(source.with_tests_of(None) != source.data for source in sources)


def _inline_tests_differ(edit: Edit) -> bool:
    if not has_inline_tests(edit):
        return False
    return not (edit.old and edit.new) or edit.old.with_tests_of(edit.new) != edit.old.with_tests_of(edit.old)
