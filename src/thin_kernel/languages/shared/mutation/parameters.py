"""Mutants that ignore a parameter which an old function has gained.

The function's old tests kill its other mutants, and a new test is red merely for passing an unknown argument. So only
these mutants show whether any test checks what the parameter does.
"""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from thin_kernel.languages.shared.mutation.dialect import Dialect
from thin_kernel.languages.shared.mutation.model import Function, Mutant, Statement
from thin_kernel.syntax.source.nodes import field, identifiers, text

_MOST_PARAMETERS = 2  # so that the function's other mutants are still among its first four


def ignoring_new_parameters(
    function: Function, before: Function | None, changed: Sequence[Statement], dialect: Dialect
) -> list[Mutant]:
    """Set each new parameter back to its default, before the first changed statement that reads it."""
    if before is None:
        return []
    old = identifiers([dialect.parameters(before)])
    statements = sorted((each for each in changed if not each.is_header), key=lambda each: each.node.start_byte)
    mutants = []
    for name, default in dialect.defaults(function).items():
        reads = ((each, node) for each in statements for node in _reads(each, name))
        if name not in old and "\n" not in default and (first := next(reads, None)):
            mutants.append(Mutant(*first, default, resets=True))
    return mutants[:_MOST_PARAMETERS]


def _reads(statement: Statement, name: str) -> Iterator[Node]:
    """Yield where a variable stands in a statement. An attribute or a keyword of the same name is not the variable."""
    for part in statement.parts:
        is_label = part in (field(part.parent, "attribute"), field(part.parent, "name"))
        if part.type in ("identifier", "shorthand_property_identifier") and text(part) == name and not is_label:
            yield part
