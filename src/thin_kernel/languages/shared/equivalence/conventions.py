"""What the comparison of two programs asks of a language. Where a language is in doubt, it says nothing."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import ancestors, text
from thin_kernel.syntax.source.parsed import ParsedSource


class Span(NamedTuple):
    start: int
    end: int

    @classmethod
    def of(cls, node: Node) -> "Span":
        return cls(node.start_byte, node.end_byte)


Rewrite = tuple[Span, str]


class Binding(NamedTuple):
    """A binding makes `name` a local variable of `scope`. Uses of the name in `reach` mean that variable.

    A binding with `keeps_name` can be told from outside the function, as a parameter that callers name can.
    """

    name: Node
    scope: Node
    reach: Sequence[Span]
    keeps_name: bool = False


class PrivateDefinition(NamedTuple):
    """`node` is the whole definition. It is None for one that may be renamed, but neither moved nor deleted."""

    name: str
    node: Node | None


class Equivalence(ABC):
    """This knows which edits leave a program in one language as it was."""

    functions: ClassVar[Collection[str]]  # node types
    reads_local_names: ClassVar[re.Pattern[str]] = re.compile(r"(?!)")  # code in a function, such as `eval(`
    reads_private_names: ClassVar[re.Pattern[str]] = re.compile(r"(?!)")  # code in a file, such as reflection
    runs_top_down: ClassVar[bool] = False  # whether a definition must come before the code that uses it on loading

    @abstractmethod
    def lint_fixes(self, node: Node) -> Iterable[Rewrite]:
        """Rewrite a node that has a second spelling with the same meaning."""

    def spare_imports(self, source: ParsedSource) -> Iterable[Rewrite]:
        """Take out the imports from the standard library that the file does not use."""
        return ()

    @abstractmethod
    def bindings(self, node: Node) -> Iterable[Binding]:
        """List the local variables that one node inside a function declares."""

    def is_variable(self, node: Node) -> bool:
        """Tell whether a node names a variable, and not a member, a label or a keyword argument."""
        return node.type == "identifier"

    def variables_in_text(self, node: Node) -> Iterable[tuple[Span, str]]:
        """List the variables that a string names, as a format string may."""
        return ()

    def fixed_names(self, node: Node) -> Iterable[str]:
        """List the names that this node uses in a way which a rename would change."""
        return ()

    @abstractmethod
    def private_definitions(self, source: ParsedSource) -> Iterable[PrivateDefinition]: ...

    @abstractmethod
    def may_be_private(self, node: Node) -> bool:
        """Tell whether an identifier can refer to a private definition. A member of a foreign object cannot."""

    def sees_private_names(self, reader: str, owner: str) -> bool:
        """Tell whether the file `reader` can use the private names of the file `owner`."""
        return reader == owner

    def unit_of(self, source: ParsedSource) -> str:
        """Name the group of files among which a private definition may move."""
        return source.path

    def joined(self, sources: Sequence[ParsedSource]) -> bytes | None:
        """Write the files of one unit as one file. The result is None if that would change their meaning."""
        return b"".join(source.data for source in sources)


def enclosing(node: Node, types: Collection[str]) -> Node | None:
    return next((each for each in ancestors(node) if each.type in types), None)


def after(declaration: Node, scope: Node) -> list[Span]:
    """Give the reach of a variable that exists from the end of its declaration to the end of its scope."""
    return [Span(declaration.end_byte, scope.end_byte)]


def in_braces(statements: Iterable[Node | None], block: Collection[str]) -> Iterator[Rewrite]:
    """Put braces around each statement that stands in the place of a block."""
    return ((Span.of(each), f"{{ {text(each)}\n}}") for each in statements if each and each.type not in block)
