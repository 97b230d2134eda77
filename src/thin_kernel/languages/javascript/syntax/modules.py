"""How one script names another: `import` and `require`."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import STRINGS, field, find, first, items, name_of, text, unquoted

DECLARATIONS = frozenset({"lexical_declaration", "variable_declaration"})
_SUFFIX = re.compile(r"\.([cm]?[jt]sx?|json)$")


class Import(NamedTuple):
    """This is one imported binding. `name` is `default`, `*` or an exported name."""

    module: str
    name: str
    bound: str
    only_type: bool = False


def imports(statement: Node) -> Iterator[Import]:
    """List the names that are bound by an import statement, or by a declaration that calls `require`."""
    if statement.type in DECLARATIONS:
        for declarator in items(statement):
            yield from _required(declarator)
    if statement.type != "import_statement":
        return
    clause = first(statement, "import_clause", "import_require_clause")
    module = unquoted(field(statement, "source") or field(clause, "source"))
    only_type = bool(first(statement, "type"))
    for each in items(clause):
        if each.type == "identifier":
            yield Import(module, "default", text(each), only_type)
        elif each.type == "namespace_import":
            yield Import(module, "*", text(first(each)), only_type)
        for named in items(each) if each.type == "named_imports" else ():
            bound = text(field(named, "alias")) or name_of(named)
            yield Import(module, name_of(named), bound, only_type or bool(first(named, "type")))


def _required(declarator: Node) -> Iterator[Import]:
    value, pattern = field(declarator, "value"), field(declarator, "name")
    module = loaded_by(field(value, "object") or value)
    if module is None or pattern is None:
        return
    if pattern.type == "identifier":
        yield Import(module, text(field(value, "property")) or "default", text(pattern))
    for each in items(pattern):
        yield Import(module, text(field(each, "key") or each), text(field(each, "value") or each))


def loaded_by(call: Node | None) -> str | None:
    """Give the module that a call of `require` or `import` names."""
    if call is None or call.type != "call_expression":
        return None
    callee, argument = field(call, "function"), first(field(call, "arguments"))
    is_short = callee is not None and callee.end_byte - callee.start_byte < 20
    loads = is_short and text(callee) in ("require", "import", "require.resolve")
    return unquoted(argument) if loads and argument and argument.type in STRINGS else None


def specifiers(root: Node) -> Iterator[str]:
    """List every module that is loaded at run time."""
    for node in find(root, ("import_statement", "import_require_clause", "export_statement", "call_expression")):
        source = field(node, "source")
        if module := (unquoted(source) if source and not first(node, "type") else loaded_by(node)):
            yield module.partition("?")[0]


def resolves_to(request: str, path: str) -> bool:
    """Say whether a path, as a script writes it, may mean this file. TypeScript writes `a.js` for `a.ts`."""
    stem = _SUFFIX.sub("", path)
    if request == path or stem == path:
        return request == path
    return stem in (re.sub(r"\.[cm]?jsx?$", "", request), posixpath.normpath(f"{request}/index"))


def last_word(module: str) -> str:
    return posixpath.basename(_SUFFIX.sub("", module).removesuffix("/index"))
