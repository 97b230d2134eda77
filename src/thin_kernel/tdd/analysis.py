"""Static analysis: all that the proof can know without running the project's code."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from thin_kernel.git.reverts import undone_commits
from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.results import Result
from thin_kernel.languages.sources import has_grammar, source_suffixes
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Case
from thin_kernel.tdd import exemptions
from thin_kernel.tdd.change import Change, Edit, parse
from thin_kernel.tdd.matching import NameIndex, ReportedName, reported_name, scopes, words_in
from thin_kernel.tdd.mutation.changes import ChangedFunction, changed_functions, source_pairs
from thin_kernel.tdd.same_program import is_same_program

WAIVER_TRAILER = "TDD-Waiver"
LONGEST_REASON = 1000
_MOST_NAMESAKES_COMPARED = 20


@dataclass(frozen=True)
class NewCase:
    """A new case is a test that the change adds or edits."""

    edit: Edit
    case: Case
    uses_new_name: bool  # directly, or through helpers and fixtures

    @property
    def path(self) -> str:
        return self.edit.path

    @property
    def reported_names(self) -> list[tuple[str, str | None]]:
        """List the paths and names under which a runner may report the test. None stands for any name in the file."""
        exact: list[tuple[str, str | None]] = [(scope, self.case.name) for scope in scopes(self.path)]
        return exact if self.case.literal_name else [*exact, (self.path, None)]


@dataclass(frozen=True)
class Analysis:
    """An analysis holds all that is known of a change before any test runs."""

    change: Change
    edits: tuple[Edit, ...]  # every changed file but documentation
    inert: bool  # no implementation file differs in what it does
    undone: tuple[str, ...]  # the base's commits that it exactly undoes
    waiver: str | None
    claim: exemptions.Claim
    new_names: frozenset[str]  # names that head defines anew, or with another signature; new modules too
    new_modules: frozenset[str]
    new_cases: tuple[NewCase, ...]
    edited_support: frozenset[str]  # fixtures, helpers and suites that the change has made use a new name
    supported_cases: tuple[tuple[str, Case], ...]  # the tests that use one of those, each with its path

    @property
    def documentation_only(self) -> bool:
        return not self.edits

    def of_kind(self, kind: Kind) -> list[Edit]:
        return [edit for edit in self.edits if edit.kind is kind]

    @cached_property
    def test_edits(self) -> list[Edit]:
        """List the changed test files, and the source files whose inline tests changed."""
        return [edit for edit in self.edits if edit.kind is Kind.TEST or _inline_tests_differ(edit)]

    @cached_property
    def changed_functions(self) -> list[ChangedFunction]:
        if self.inert or self.undone:
            return []
        return list(changed_functions(source_pairs(self.of_kind(Kind.IMPLEMENTATION)), self.change.head))

    @cached_property
    def obstacle_to_preservation(self) -> str | None:
        """Say why the changed files cannot be those of a refactor, or return None if they can."""
        implementation = self.of_kind(Kind.IMPLEMENTATION)
        if names := exemptions.added_exports(implementation, self.change.head):
            return f"it adds the exported name {names[0]}"
        unread = (edit for edit in implementation if edit.file.new and not (edit.new and edit.new.readable))
        return next((f"the kernel cannot read what {edit.path} exports" for edit in unread), None)

    @property
    def only_takes_away(self) -> bool:
        """Tell whether the implementation loses a file or a name and gains no name, while no test is new."""
        edits = self.of_kind(Kind.IMPLEMENTATION)
        before = {each.name for edit in edits if edit.old for each in edit.old.definitions}
        after = {each.name for edit in edits if edit.new for each in edit.new.definitions}
        loses = before - after or any(not edit.file.new for edit in edits)
        return bool(loses) and after <= before and not self.new_cases

    def using_edited_support(self, results: Iterable[Result]) -> set[str]:
        """Return the ids of the tests whose suite, fixture or helper was edited to use a new name."""
        if not self.edited_support:
            return set()
        tests = list(results)
        index = NameIndex(map(reported_name, tests))
        using: set[ReportedName] = set()
        for path, case in self.supported_cases:
            using.update(name for name in index.names_of(path, case) if name[0] == path)
        return {
            test.id
            for test in tests
            if reported_name(test) in using or not self.edited_support.isdisjoint(words_in(test.id))
        }

    def new_cases_among(self, results: Iterable[Result]) -> list[NewCase]:
        """List the new and edited tests that have one of these results."""
        names = {(result.path, name) for result in results for name in (result.name, None)}
        return [new for new in self.new_cases if not names.isdisjoint(new.reported_names)]

    def case_of(self, result: Result) -> NewCase | None:
        """Find the new or edited test that gave this result.

        Between tests of the same name, the suites in the result's id decide.
        """
        names = [name for name in (reported_name(result), (result.path, None)) if name in self._new_by_suites]
        if not names:
            return None
        words = words_in(result.id)
        for by_suites in (self._new_by_suites[name] for name in names):
            for length in self._suite_lengths:
                for start in range(len(words) - length + 1):
                    if new := by_suites.get(words[start : start + length]):
                        return new
        # The id spells no test's suites in full, as when a suite's title is computed.
        namesakes = islice(self._new_by_suites[names[0]].values(), _MOST_NAMESAKES_COMPARED)
        return max(namesakes, key=lambda new: sum(1 for suite in new.case.suites if suite in result.id))

    @cached_property
    def _new_by_suites(self) -> dict[tuple[str, str | None], dict[tuple[str, ...], NewCase]]:
        """Index the new tests by reported name, and then by the words in the names of their suites."""
        found: dict[tuple[str, str | None], dict[tuple[str, ...], NewCase]] = {}
        for new in self.new_cases:
            for name in new.reported_names:
                found.setdefault(name, {}).setdefault(words_in(" ".join(new.case.suites)), new)
        return found

    @cached_property
    def _suite_lengths(self) -> list[int]:
        """List how many words the names of the suites around a new test may have, the most first."""
        return sorted({len(words) for by_suites in self._new_by_suites.values() for words in by_suites}, reverse=True)


def analyse(change: Change) -> Analysis:
    change = change.without_unread_data().unmasked(change.files)
    edits = tuple(_read(change))
    implementation = [edit for edit in edits if edit.kind is Kind.IMPLEMENTATION]
    claimed = [sha for commit in reversed(change.commits) for sha in commit.message.reverted]
    paths = [file.path for file in change.files]
    modules = frozenset(_new_modules(change, implementation))
    new_names = modules | _new_definitions(implementation)
    leading_to_new = _names_leading_to(edits, new_names)
    edited_support = frozenset(_edited_support(edits, leading_to_new))
    return Analysis(
        change=change,
        edits=edits,
        inert=is_same_program(implementation, change),
        undone=tuple(undone_commits(change.base_commit, change.head, paths, claimed)) if edits else (),
        waiver=next((reason[:LONGEST_REASON] for reason in change.trailers(WAIVER_TRAILER)), None),
        claim=exemptions.claim_of(change),
        new_names=new_names,
        new_modules=modules,
        new_cases=tuple(_new_cases(edits, leading_to_new, modules)),
        edited_support=edited_support,
        supported_cases=tuple(_cases_using(edited_support, change.head)),
    )


def _read(change: Change) -> Iterator[Edit]:
    """Read the changed files. Binary implementation with no grammar keeps no content, since it may be large."""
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


def _names_leading_to(edits: Sequence[Edit], new_names: frozenset[str]) -> set[str]:
    """Return the change's new names, and the names in changed test files that lead to one of them."""
    leading_to_new = set(new_names)
    helpers = [
        definition for edit in edits if edit.kind is Kind.TEST and edit.new for definition in edit.new.definitions
    ]
    while more := {helper.name for helper in helpers if helper.uses & leading_to_new} - leading_to_new:
        leading_to_new |= more
    return leading_to_new


def _edited_support(edits: Sequence[Edit], leading_to_new: set[str]) -> Iterator[str]:
    """Yield the fixtures, helpers and suites that are new or edited and lead to a new name. Imports do not count."""
    for edit in edits:
        if edit.kind is Kind.TEST and edit.new:
            known = {(each.name, each.uses) for each in (edit.old.definitions if edit.old else ())}
            lines = edit.new.data.split(b"\n")
            # A suite that only gains a test has not changed its other tests.
            grown = {
                suite for case in _new_or_edited_cases(edit) if case.uses & leading_to_new for suite in case.suites
            }
            for each in edit.new.definitions:
                is_import = not each.signature and (
                    edit.new.import_line.search(lines[each.line - 1]) or len(each.uses) <= 2
                )
                is_changed = (each.name, each.uses) not in known and each.name not in grown
                if (each.uses - {each.name}) & leading_to_new and is_changed and not is_import:
                    yield each.name


def _cases_using(names: frozenset[str], tree: Tree) -> Iterator[tuple[str, Case]]:
    """Find the tests that use one of these names, in unchanged files too."""
    for path, data in tree.read_each(tree.may_hold(names, source_suffixes()) if names else []):
        source = parse(path, data)
        yield from ((path, case) for case in (source.cases if source else ()) if not names.isdisjoint(case.uses))


def _new_cases(edits: Sequence[Edit], leading_to_new: set[str], modules: frozenset[str]) -> Iterator[NewCase]:
    for edit in edits:
        if edit.new and (edit.kind is Kind.TEST or has_inline_tests(edit)):
            # A mock of a module serves every test in its file.
            mocked = not modules.isdisjoint(edit.new.mocked_modules)
            for case in _new_or_edited_cases(edit):
                yield NewCase(edit, case, uses_new_name=mocked or bool(case.uses & leading_to_new))


def _new_or_edited_cases(edit: Edit) -> list[Case]:
    old, new = (source.cases if source else () for source in (edit.old, edit.new))
    known = {(case.suites, case.name, case.digest) for case in old}
    return [case for case in new if (case.suites, case.name, case.digest) not in known]


def has_inline_tests(edit: Edit) -> bool:
    sources = filter(None, (edit.old, edit.new))
    return edit.kind is Kind.IMPLEMENTATION and any(source.with_tests_of(None) != source.data for source in sources)


def _inline_tests_differ(edit: Edit) -> bool:
    if not has_inline_tests(edit):
        return False
    return not (edit.old and edit.new) or edit.old.with_tests_of(edit.new) != edit.old.with_tests_of(edit.old)
