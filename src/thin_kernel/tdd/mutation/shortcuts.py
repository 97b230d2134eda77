"""Code that passes its tests by not doing its job: stubs, and handlers that hide every error."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from thin_kernel.findings import ASK_A_PERSON, Finding, Outcome, catalogue
from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.mutation.exemptions import begins_with
from thin_kernel.languages.shared.mutation.model import Statement
from thin_kernel.languages.shared.mutation.names import names_in
from thin_kernel.syntax.source.constructs import is_constant, literal, statements
from thin_kernel.syntax.source.nodes import ancestors, end_line, field, holds, line, spell, text, walk
from thin_kernel.tdd.mutation.changes import ChangedFunction
from thin_kernel.tdd.mutation.verdict import JudgedFunction

_RECEIVERS = frozenset({"self", "cls", "this"})
_POSTPONED = re.compile(r"(?i)todo|\byet\b|\blater\b|implement me")
_DEFAULTS = frozenset({"else_clause", "switch_default", "default_case"})
_EMPTY = re.compile(r"\[\]|\{\}|\(\)")


def shortcut_findings(functions: Sequence[JudgedFunction], head: Tree, outcome: Outcome) -> Iterator[Finding]:
    for each in functions:
        changed, path = each.changed, each.changed.path
        if changed.is_generated:
            continue
        if _is_stub(changed, head):
            message = f"{each.label} is new, ignores its arguments and returns a constant."
            remedy = f"Compute its result from its arguments. If it is meant to be so: {ASK_A_PERSON}"
            yield Finding(catalogue.TDD_STUB, outcome, message, remedy, path, changed.function.line)
        elif unfinished := next(_unfinished(changed), None):
            message = f"A part of {each.label} is not written yet: `{spell(unfinished)[:120]}`"
            remedy = f"Write it, or take that case out. If it is meant to be so: {ASK_A_PERSON}"
            yield Finding(catalogue.TDD_STUB, outcome, message, remedy, path, line(unfinished))
        if handler := next(_new_hidden_errors(each), None):
            message = f"{each.label} now catches every error and drops it, so a fault there would go unseen."
            remedy = f"Catch only what you expect, and assert both paths. If it is meant to be so: {ASK_A_PERSON}"
            yield Finding(catalogue.TDD_ERROR_HIDDEN, outcome, message, remedy, path, line(handler))


def _is_stub(changed: ChangedFunction, head: Tree) -> bool:
    function, dialect = changed.function, changed.dialect
    body = [each for each in function.statements if not each.is_header]
    listed = dialect.parameters(function)
    if changed.edit.before or function.is_value or listed is None or len(body) != 1:
        return False
    takes_arguments = any(text(name) not in _RECEIVERS for name in names_in(listed))
    return takes_arguments and _returns_a_constant(body[0]) and not dialect.may_override(function, changed.source, head)


def _returns_a_constant(statement: Statement) -> bool:
    node = statement.node
    gives_a_value = node.type.startswith("return") or not node.type.endswith(("_statement", "_declaration"))
    has_a_value = any(map(literal, walk(node))) or bool(_EMPTY.search(spell(node)))
    return (
        gives_a_value
        and has_a_value
        and is_constant([node])
        and not any(text(each) in _RECEIVERS for each in walk(node))
    )


def _unfinished(changed: ChangedFunction) -> Iterator[Node]:
    """Yield the new statements that stand for missing code. An abstract method and a refusal of the rest do not."""
    function = changed.function
    is_abstract = len(statements(function.body)) == 1 and ("." in function.name or _is_decorated(function.node))
    for node in (each.statement.node for each in changed.edit.changed if not each.statement.is_header):
        if not begins_with(node, changed.dialect.unfinished):
            continue
        if _POSTPONED.search(text(node)) or not (is_abstract or _is_default_branch(node, function.node)):
            yield node


def _is_decorated(function: Node) -> bool:
    return function.parent is not None and function.parent.type == "decorated_definition"


def _is_default_branch(node: Node, function: Node) -> bool:
    """Tell whether a statement handles whatever the branches before it did not."""
    body = field(function, "body")
    if len(statements(body)) > 1 and statements(body)[-1] == node:
        return True
    around = (each for each in ancestors(node) if holds(function, each))
    return any(each.type in _DEFAULTS or re.match(r"(?:case )?_\s*(?:=>|:)|default\b", text(each)) for each in around)


def _new_hidden_errors(judged: JudgedFunction) -> Iterator[Node]:
    changed = judged.changed
    found = list(changed.dialect.hidden_errors(changed.function))
    if changed.edit.before and len(found) <= len(list(changed.dialect.hidden_errors(changed.edit.before))):
        return
    written = [each.statement for each in changed.edit.changed if not each.statement.is_header]
    for handler, is_the_idiom in found:
        is_new = any(holds(handler, each.node) or any(map(handler.__eq__, each.parts)) for each in written)
        if is_new and not (is_the_idiom and _asserts_both_paths(judged, handler)):
            yield handler


def _asserts_both_paths(judged: JudgedFunction, handler: Node) -> bool:
    """Tell whether tests check the function, run the handler, and let no mutant in the handler live."""
    measure, lines = judged.measure, range(line(handler), end_line(handler) + 1)
    if judged.state == "not-measured":
        return True
    is_run = any(holds(handler, each.statement.node) for each in judged.changed.statements)
    return judged.state == "tested" and is_run and not any(each.line in lines for each in measure.survivors)
