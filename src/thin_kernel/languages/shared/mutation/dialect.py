"""What the mutation check asks of a language. The defaults fit the grammars that resemble C."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from tree_sitter import Node

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.mutation.model import Function, Instrumented, InstrumentedFile, Statement
from thin_kernel.syntax.source.constructs import BLOCKS, is_prose
from thin_kernel.syntax.source.nodes import field, identifiers, name_of, text, walk
from thin_kernel.syntax.source.parsed import ParsedSource

PROBES = "THIN_KERNEL_PROBES"  # set in an instrumented tree, to the folder of `active` and `hits`
NEVER = re.compile(r"(?!)")


class Dialect(ABC):
    """A dialect names a language's constructs, and writes probes and mutants into its files.

    Each pattern is matched against code that is spelled on one line, without spare blanks.
    """

    # Node types
    functions: ClassVar[Collection[str]]  # those with a name of their own
    closures: ClassVar[Collection[str]]
    classes: ClassVar[Collection[str]]
    blocks: ClassVar[Collection[str]] = BLOCKS
    values: ClassVar[Collection[str]]  # statements that give a value outside any function
    declarations: ClassVar[Collection[str]]  # these run nothing, as imports and types do
    fixed: ClassVar[Collection[str]]  # nothing inside these can be a mutant, as in a pattern
    containers: ClassVar[Collection[str]]  # literal lists and maps
    binders: ClassVar[Mapping[str, str]]  # by node type, the field that holds the names which it binds

    # Patterns
    logs: ClassVar[re.Pattern[str]]  # the start of a statement that only logs
    raises: ClassVar[re.Pattern[str]]  # the start of a statement that ends in an error
    declares: ClassVar[re.Pattern[str]] = NEVER  # the start of a statement that only declares something
    error_check: ClassVar[re.Pattern[str]] = NEVER  # a whole condition that only passes an error on
    elsewhere: ClassVar[re.Pattern[str]]  # part of a condition or attribute that tells platforms apart
    pragma: ClassVar[re.Pattern[str]]  # part of a comment or attribute that leaves code out of coverage
    unfinished: ClassVar[re.Pattern[str]]  # the start of a statement that says that it is not written yet
    display_names: ClassVar[Collection[str]]  # methods that describe an object to a person
    built_in_services: ClassVar[Collection[str]] = ()  # functions that reach outside the program with no import

    # Spelling
    true, false, negation = "true", "false", "!({})"
    arithmetic: ClassVar[Mapping[str, str]] = {"+": "-", "-": "+", "*": "+", "/": "*", "%": "*"}

    has_inline_tests: ClassVar[bool] = False
    is_compiled: ClassVar[bool]
    """Whether types are known before a run. A function is then copied once for each mutant, and a changed constant
    needs a build of its own."""

    def is_statement(self, node: Node, parent: Node) -> bool:
        """Tell whether a node inside a function is a statement."""
        return parent.type in self.blocks and node.type not in self.blocks

    def is_inert(self, node: Node, parent: Node) -> bool:
        """Tell whether a node can change freely, as comments, declarations and help text can."""
        return is_prose(node) or node.type in self.declarations

    def can_probe(self, statement: Statement, function: Function) -> bool:
        return not statement.is_header and not (function.is_value and self.is_compiled)

    def can_instrument(self, function: Function) -> bool:
        return True

    def name_of(self, node: Node) -> str:
        """Name a function, a class, or the value that a statement sets. The name is empty where there is none."""
        return name_of(node)

    def is_display(self, function: Function) -> bool:
        return function.name.rpartition(".")[2] in self.display_names

    def is_for_elsewhere(self, source: ParsedSource) -> bool:
        """Tell whether a whole file may be left out of this platform's build."""
        return False

    def results(self, statement: Statement, function: Function) -> Iterator[tuple[Node, str]]:
        """Yield each expression that a statement hands on, with its type where the source states one."""
        return iter(())

    def altered(self, written: str, type_name: str) -> list[str]:
        """In a compiled language, write other values of this type."""
        return []

    def other_string(self, node: Node) -> str:
        return '"XX"'

    def parameters(self, function: Function) -> Node | None:
        return field(function.node, "parameters") or field(function.node, "parameter")

    def defaults(self, function: Function) -> dict[str, str]:
        """Give each parameter's default by its name, where that default is a literal."""
        return {}

    def false_of(self, condition: str) -> str:
        """Write a condition that never holds. A compiler may ask that the names in it are still used."""
        return f"{self.false} && ({condition})" if self.is_compiled else self.false

    def is_negatable(self, condition: Node) -> bool:
        return True

    def without_call(self, statement: Statement) -> tuple[Node, str]:
        """Give the node to replace, and its replacement, so that a statement no longer makes its call."""
        return statement.node, "{}"

    def handles(self, handler: Node | None, caught: str) -> bool:
        """Tell whether an error handler raises, logs, or hands on the error that it calls `caught`."""
        passes_on = any(self.raises.match(text(each)) or self.logs.match(text(each)) for each in walk(handler))
        return passes_on or caught in identifiers([handler])

    @abstractmethod
    def third_party_names(self, source: ParsedSource, tree: Tree) -> set[str]:
        """List the names that a file imports from outside the project."""

    @abstractmethod
    def may_override(self, function: Function, source: ParsedSource, tree: Tree) -> bool:
        """Tell whether a function's signature is set by a base class, an interface or a caller."""

    @abstractmethod
    def hidden_errors(self, function: Function) -> Iterator[tuple[Node, bool]]:
        """Yield each place that catches every error and drops it, and whether the language has no narrower way."""

    @abstractmethod
    def instrument(self, source: ParsedSource, functions: Sequence[Instrumented], folder: Path) -> InstrumentedFile:
        """Write a file with its probes, and with its mutants behind switches.

        As the program starts, it reads the numbers of the active mutants from the file `active` in `folder`. Each
        probe appends a line to `hits` there: its number, the running test's path and its name, between tabs. The path
        and the name are empty where they are not known.
        """

    def support_files(self, source: ParsedSource, folder: Path) -> Mapping[str, bytes]:
        """Give the further files that an instrumented one needs, by repository path."""
        return {}

    def relax(self, env: dict[str, str]) -> None:
        """Keep the build's own checks from refusing instrumented code."""
        return


def condition_of(node: Node) -> Node | None:
    return field(node, "condition")


def operator_of(node: Node) -> Node | None:
    """Find the operator of a comparison, a calculation or an assignment such as `+=`. A chain has none."""
    found = node.children_by_field_name("operator") or node.children_by_field_name("operators")
    return found[0] if len(found) == 1 and node.named_child_count >= 2 and text(found[0]) else None
