"""Python's statements: scopes, decorators, assignments and imports."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import field, first, items, name_of, spell, text

IMPORTS = frozenset({"import_statement", "import_from_statement", "future_import_statement"})
TYPING_MODULES = frozenset({"typing", "typing_extensions", "collections.abc"})
TYPE_VARIABLES = frozenset({"TypeVar", "ParamSpec", "TypeVarTuple"})
_BRANCHES = frozenset(
    {"if_statement", "try_statement", "with_statement", "block"}
    | {"elif_clause", "else_clause", "except_clause", "finally_clause"}
)
_UNPACKING = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"})


class ImportedName(NamedTuple):
    """This is one imported name. `name` is empty for `import module`, and `bound` is the name that it gets here."""

    module: str
    name: str
    bound: str
    aliased: bool

    @property
    def is_standard(self) -> bool:
        return self.module.partition(".")[0] in sys.stdlib_module_names


def statements(scope: Node | None) -> Iterator[Node]:
    """Yield what runs in a module or class body, under `if` and `try` too, but not only when run as a script."""
    pending = items(scope)[::-1]
    while pending:
        node = pending.pop()
        if node.type not in _BRANCHES:
            yield node
        elif "__main__" not in text(field(node, "condition")):
            pending.extend(child for child in reversed(items(node)) if node.type == "block" or child.type in _BRANCHES)


def undecorated(node: Node) -> Node:
    return field(node, "definition") or node if node.type == "decorated_definition" else node


def decorators(node: Node) -> list[Node]:
    return (
        [child for child in node.children if child.type == "decorator"] if node.type == "decorated_definition" else []
    )


def last_word(expression: Node | None) -> str:
    """Give the last name in an expression, such as `c` for `a.b.c`, `@a.c(1)` and `c[T]`."""
    while expression and expression.type in ("decorator", "call", "subscript", "type", "generic_type"):
        expression = first(expression)
    return text(field(expression, "attribute") or expression)


def bases(definition: Node) -> list[Node]:
    return [base for base in items(field(definition, "superclasses")) if base.type != "keyword_argument"]


def assignment(statement: Node) -> Node | None:
    return first(statement, "assignment") if statement.type == "expression_statement" else None


def targets(assigned: Node | None) -> Iterator[Node]:
    """List each name or attribute that `a = b, c = value` binds."""
    while assigned and assigned.type == "assignment":
        pending = items(assigned)[:1]
        while pending:
            target = pending.pop()
            if target.type in _UNPACKING:
                pending.extend(reversed(items(target)))
            else:
                yield target
        assigned = field(assigned, "right")


def imports(node: Node) -> list[ImportedName]:
    module = "__future__" if node.type == "future_import_statement" else spell(field(node, "module_name"))
    found = [ImportedName(module, "*", "*", False)] if first(node, "wildcard_import") else []
    for each in node.children_by_field_name("name"):
        alias = text(field(each, "alias"))
        name = name_of(each) if alias else text(each)
        bound = alias or name.partition(".")[0]
        found.append(
            ImportedName(module, name, bound, bool(alias)) if module else ImportedName(name, "", bound, bool(alias))
        )
    return found
