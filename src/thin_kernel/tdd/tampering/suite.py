"""The tests in the changed files, on one side of a change."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from tree_sitter import Node

from thin_kernel.languages.shared.checks import Check, Operand
from thin_kernel.languages.shared.tampering import Skip, TamperingConventions
from thin_kernel.syntax.source import Case
from thin_kernel.syntax.source.constructs import FUNCTIONS, KEYWORDS, literals, spelled
from thin_kernel.syntax.source.nodes import (
    ancestors,
    end_line,
    field,
    find,
    first,
    identifiers,
    items,
    line,
    name_of,
    text,
    walk,
)
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource
from thin_kernel.tdd.tampering.conventions import conventions_of

_TABLES = frozenset({"list", "tuple", "array", "literal_value", "array_expression", "array_initializer"})
_ROWS = _TABLES | {"dictionary", "object", "tuple_expression", "struct_expression", "call", "literal_element"}
_BINDINGS = frozenset(
    {"assignment", "variable_declarator", "short_var_declaration", "let_declaration", "assignment_statement"}
)


@dataclass(frozen=True, eq=False)
class TestFile:
    """A test file is one side of a changed file that may hold tests."""

    __test__ = False  # The runner would take this class for a suite wherever it is imported.

    source: ParsedSource

    @property
    def conventions(self) -> TamperingConventions:
        return conventions_of(self.source.path)

    @cached_property
    def tests(self) -> list["WrittenTest"]:
        return [WrittenTest(self, *each) for each in zip(self.source.cases, self.source.case_nodes, strict=True)]

    @cached_property
    def shared(self) -> dict[str, list[Node]]:
        """Map the name of each helper, fixture and table to its statements."""
        starts: dict[int, list[str]] = {}
        for definition in self.source.definitions:
            starts.setdefault(definition.line, []).append(definition.name)
        found: dict[str, list[Node]] = {}
        for node in self.source.support_nodes():
            for name in {name for row in range(line(node), end_line(node) + 1) for name in starts.get(row, ())}:
                found.setdefault(name, []).append(node)
        return found

    @cached_property
    def helpers(self) -> frozenset[str]:
        """Name the file's functions that make checks, themselves or through one another."""
        found: frozenset[str] = frozenset()
        while more := {
            name
            for name, nodes in self.shared.items()
            if name not in found and any(self.conventions.checks.find(node, found) for node in nodes)
        }:
            found |= more
        return found

    @cached_property
    def skips(self) -> list[Skip]:
        """List the skips that bear on every test in the file."""
        return list(self.conventions.skips.in_file(self.source))

    @cached_property
    def skips_in(self) -> Callable[[Node], list[Skip]]:
        """Return a function that finds the skips in a body, helper or table, and remembers them."""
        return cache(lambda node: list(self.conventions.skips.in_code(node)))

    @cached_property
    def unused_functions(self) -> dict[str, int]:
        """Find the line of each named function that no test uses, by the digest of its body."""
        used = {"", *(name for test in self.tests for name in test.case.uses)}
        found: dict[str, int] = {}
        for function in (each for each in find(self.source.root, FUNCTIONS) if name_of(each) not in used):
            found.setdefault(self.source.normaliser.digest(function.children_by_field_name("body")), line(function))
        return found

    @cached_property
    def digest_of(self) -> Callable[[Node], str]:
        """Return a function that digests a node and remembers it, since many tests may share one helper or table."""
        return cache(lambda node: self.source.normaliser.digest([node]))

    @cached_property
    def checks_in(self) -> Callable[[Node], list[Check]]:
        """Return a function that finds the checks in a helper, and remembers them."""
        return cache(lambda node: self.conventions.checks.find(node, self.helpers))

    @cached_property
    def _identifiers_of(self) -> Callable[[Node], frozenset[str]]:
        return cache(lambda node: identifiers([node]))

    @cached_property
    def _shared_by_parent(self) -> dict[tuple[str, Node | None], list[Node]]:
        found: dict[tuple[str, Node | None], list[Node]] = {}
        for name, nodes in self.shared.items():
            for node in nodes:
                found.setdefault((name, node.parent), []).append(node)
        return found

    def reach(self, names: Iterable[str], place: Node) -> list[Node]:
        """List the shared statements that these names lead to, from this place."""
        found: dict[Node, None] = {}
        pending, seen = set(names), set[str]()
        while pending:
            seen |= pending
            nodes = [node for name in sorted(pending) for node in self._visible(name, place) if node not in found]
            found.update(dict.fromkeys(nodes))
            pending = {name for node in nodes for name in self._identifiers_of(node)} - seen
        return list(found)

    def _visible(self, name: str, place: Node) -> list[Node]:
        """Pick the statements of this name that are in scope, since sibling suites often use the same names."""
        named = self.shared.get(name, [])
        if len(named) < 2:
            return named
        around = (node for parent in ancestors(place) for node in self._shared_by_parent.get((name, parent), ()))
        return sorted(around, key=lambda node: node.start_byte) or named


@dataclass(frozen=True, eq=False)
class WrittenTest:
    """A written test is one test as its source shows it, with the helpers and tables that it uses."""

    file: TestFile
    case: Case
    written: CaseNodes

    @property
    def path(self) -> str:
        return self.file.source.path

    @property
    def name(self) -> str:
        return self.case.name

    @property
    def language(self) -> str:
        return self.file.source.language

    @property
    def conventions(self) -> TamperingConventions:
        return self.file.conventions

    @cached_property
    def body_digest(self) -> str:
        return self.file.digest_of(self.written.body) if self.written.body else self.case.digest

    @cached_property
    def support(self) -> list[Node]:
        return self.file.reach(self.case.uses, self.written.nodes[-1])

    @cached_property
    def nodes(self) -> list[Node]:
        """List the test's body, its marks, and the helpers and tables that it uses."""
        return [*filter(None, [self.written.body]), *self.written.marks, *self.support]

    @property
    def digests(self) -> list[str]:
        """Digest the test's body, marks, helpers and tables, so that an edit to any of them shows."""
        return [digest for node in self.nodes if (digest := self.file.digest_of(node))]

    @cached_property
    def checks(self) -> list[Check]:
        """List the checks in the test's own body."""
        return self.conventions.checks.find(self.written.body, self.file.helpers)

    @cached_property
    def all_checks(self) -> list[Check]:
        """List the checks in the test's body and in its helpers."""
        return [*self.checks, *(check for node in self.support for check in self.file.checks_in(node))]

    @cached_property
    def values(self) -> Counter[str]:
        return Counter(each for each in literals(self.nodes) if each not in KEYWORDS)

    @cached_property
    def rows(self) -> list[Node]:
        """List the entries of the test's tables."""
        return [row for node in self.nodes for row in rows_in(node)]

    @cached_property
    def locals(self) -> dict[str, list[Node]]:
        """Map each of the test's variables to the values that it is given."""
        found: dict[str, list[Node]] = {}
        for node in walk(self.written.body):
            value = field(node, "right") or field(node, "value") if node.type in _BINDINGS else None
            if value and value.type not in FUNCTIONS:
                for name in identifiers([field(node, "left") or field(node, "name") or field(node, "pattern")]):
                    found.setdefault(name, []).append(value)
        return found

    def resolved(self, operand: Operand) -> list[Node]:
        """Return the last value that an operand was given if it is a variable, and otherwise the operand."""
        earlier = [each for each in self.locals.get(spelled(operand), ()) if each.start_byte < operand[0].start_byte]
        return earlier[-1:] or list(operand)

    def subjects(self, check: Check) -> set[str]:
        return {spelled(self.resolved(each)) for each in check.subjects}


def rows_in(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        current = pending.pop()
        entries = items(current)
        is_table = current.type in _TABLES and entries and all(_is_row(each) for each in entries)
        if is_table:
            yield from entries
        else:
            pending.extend(reversed(entries))


def _is_row(node: Node) -> bool:
    if node.type == "literal_element":
        return first(node, "literal_value") is not None
    return node.type in _ROWS and (node.type != "call" or text(first(node)).endswith("param"))
