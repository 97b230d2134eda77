"""Code as the mutation check sees it: functions, the statements in them, and small faults to put in those."""

from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from thin_kernel.syntax.source.constructs import literal
from thin_kernel.syntax.source.nodes import line, text

MOST_NUMBERS = 20_000  # probes and mutants in one tree


@dataclass(eq=False)
class Statement:
    """This is one statement, less the statements and named functions inside it.

    `parts` are its nodes in source order. `is_header` marks the parameters of a function, whose defaults may change.
    """

    node: Node
    parts: list[Node] = field(default_factory=list)
    is_header: bool = False

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        """Spell each part, so that two statements are equal whatever their layout, quotes and comments."""
        return tuple(literal(part) or (f"<{part.type}>" if part.child_count else text(part)) for part in self.parts)


@dataclass(eq=False)
class Function:
    """This is a function or method. A statement outside any function, such as a constant, counts as one with no body.

    `name` has the names of the classes and functions around it, as in `Cart.total`.
    """

    name: str
    node: Node
    body: Node | None
    statements: list[Statement] = field(default_factory=list)

    @property
    def line(self) -> int:
        return line(self.node)

    @property
    def is_value(self) -> bool:
        return self.body is None


@dataclass(frozen=True, eq=False)
class Mutant:
    """A mutant puts `text` in the place of `node`.

    Where only a run can tell the node's type, `guard` names a function of the probe and its arguments. That function
    makes the fault only if it can keep the type, and `text` is then just what a reader is shown.
    """

    statement: Statement
    node: Node
    text: str
    guard: tuple[str, ...] = ()
    is_result: bool = False  # whether it alters what the statement hands on
    resets: bool = False  # whether `node` names a parameter, which is set to `text` before the statement runs


@dataclass
class Instrumented:
    """This is a function with the numbers that its probes and the switches of its mutants have in one tree."""

    function: Function
    probes: dict[int, Statement]
    mutants: dict[int, Mutant]


@dataclass(frozen=True)
class InstrumentedFile:
    """`owners` tells which mutant, or which function's first probe, each line belongs to, for a compiler's errors."""

    data: bytes
    owners: dict[int, int] = field(default_factory=dict)
