"""The definitions and test cases of a script."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from thin_kernel.languages.javascript.syntax.declarations import CLASSES, FIELDS, FUNCTIONS, key_of
from thin_kernel.languages.javascript.syntax.modules import DECLARATIONS, imports, last_word
from thin_kernel.languages.javascript.syntax.normaliser import bare
from thin_kernel.syntax.source.model import Definition
from thin_kernel.syntax.source.nodes import (
    STRINGS,
    field,
    find,
    first,
    header,
    identifiers,
    items,
    line,
    text,
    unquoted,
)
from thin_kernel.syntax.source.parsed import CaseNodes

_CASES = frozenset({"it", "test", "xit", "xtest", "fit", "specify", "tape"})
_SUITES = frozenset({"describe", "suite", "context", "xdescribe", "fdescribe", "xcontext"})
_MODIFIERS = frozenset(
    {"each", "for", "only", "skip", "todo", "skipIf", "runIf", "concurrent", "sequential", "serial", "shuffle"}
    | {"failing", "fails", "fixme"}
)
_HOOKS = frozenset({"beforeEach", "beforeAll", "before"})
_TYPES = CLASSES | {"interface_declaration", "type_alias_declaration", "enum_declaration", "internal_module"}
_HOLDERS = frozenset({"export_statement", "ambient_declaration", "expression_statement", "object", *DECLARATIONS})


def definitions(root: Node) -> Iterator[Definition]:
    pending = items(root)
    while pending:
        node = pending.pop()
        if imported := list(imports(node)):
            for each in imported:
                yield Definition(each.bound, line(node), "", frozenset({each.name, last_word(each.module)}))
        elif node.type in _HOLDERS or node.type == "export_clause":
            pending.extend(items(node))
        elif node.type == "call_expression":
            pending.extend(items(_body(node)) if _role(node) == "suite" else ())
        else:
            value = bare(field(node, "value") or field(node, "right")) or node
            yield from _defined(node, value)
            if value.type in _TYPES:
                pending.extend(items(field(value, "body")))
            elif value.type in ("object", "object_type"):
                pending.extend(items(value))


def _defined(node: Node, value: Node) -> Iterator[Definition]:
    kind = node.type
    if kind == "variable_declarator":
        bound = find(field(node, "name"), ("identifier", "shorthand_property_identifier_pattern"))
        names = [text(each) for each in bound]
    elif kind == "assignment_expression":
        names = [text(field(node, "left", "property") or field(node, "left"))]
    elif kind == "export_specifier":
        names = [text(field(node, "alias") or field(node, "name"))]
    elif kind in FUNCTIONS | FIELDS | _TYPES | {"pair", "enum_assignment"} or kind.endswith("property_identifier"):
        names = [key_of(node) or "default"]
    else:
        names = []
    for name in names:
        signature = header(value, "name") if value.type in FUNCTIONS else text(field(node, "type"))
        yield Definition(name, line(node), signature, identifiers([node]))


@dataclass(frozen=True)
class _EnclosingSuites:
    suites: tuple[str, ...] = ()
    marks: tuple[Node, ...] = ()
    set_up: frozenset[str] = frozenset()


def cases(root: Node) -> list[CaseNodes]:
    found = []
    pending = [(root, _EnclosingSuites())]
    while pending:
        node, enclosing = pending.pop()
        role = _role(node) if node.type == "call_expression" else None
        if role is None:
            if shared := _set_up(node):
                enclosing = replace(enclosing, set_up=enclosing.set_up | identifiers(shared))
            pending.extend((child, enclosing) for child in reversed(items(node)))
            continue
        arguments, body = items(field(node, "arguments")), _body(node)
        marks = (*node.children_by_field_name("function"), *(each for each in arguments if each.type == "object"))
        title = arguments[0]
        name = unquoted(title).replace("\\'", "'").replace('\\"', '"') if title.type in STRINGS else text(title)
        is_table = not {"each", "for"}.isdisjoint(_words(node))
        literal = title.type in STRINGS and not first(title, "template_substitution") and not is_table
        if role == "case":
            parent = node.parent
            whole = parent if parent and parent.type == "expression_statement" else node
            suites, set_up = enclosing.suites, enclosing.set_up
            found.append(CaseNodes(name, suites, (whole,), body, marks, enclosing.marks, set_up, literal))
        if body:
            set_up = enclosing.set_up | identifiers(marks)
            pending.append((body, _EnclosingSuites((*enclosing.suites, name), (*enclosing.marks, *marks), set_up)))
    return found


def _set_up(node: Node) -> list[Node]:
    """Find what sets a block's tests up: its hooks, or the table that a loop runs over."""
    if node.type in ("program", "statement_block"):
        calls = (first(each, "call_expression") for each in items(node))
        return [call for call in calls if call and not _HOOKS.isdisjoint(_words(call)[-1:])]
    if node.type == "for_in_statement":
        return node.children_by_field_name("right")
    return node.children_by_field_name("function") if text(field(node, "function", "property")) == "forEach" else []


def _words(call: Node) -> list[str]:
    """List the names in a callee, such as `["it", "each"]` for `it.each(rows)(...)`."""
    words: list[str] = []
    node = field(call, "function")
    while node and node.type in ("member_expression", "call_expression") and len(words) < 5:
        words.extend(text(each) for each in node.children_by_field_name("property"))
        node = first(node)
    return [text(node) if node and node.type == "identifier" else "", *reversed(words)]


def _role(call: Node) -> str | None:
    arguments = field(call, "arguments")
    words = [word for word in _words(call) if word not in _MODIFIERS]
    if not 0 < len(words) <= 2 or arguments is None or arguments.type != "arguments":
        return None
    has_function = _body(call) is not None
    if words[-1] in _SUITES and has_function:
        return "suite"
    is_titled = len(items(arguments)) > 1 and items(arguments)[0].type in STRINGS
    return "case" if words[-1] in _CASES and (has_function or (is_titled and len(words) == 1)) else None


def _body(call: Node) -> Node | None:
    callbacks = [each for each in items(field(call, "arguments")) if each.type in FUNCTIONS]
    return field(callbacks[-1], "body") if callbacks else None
