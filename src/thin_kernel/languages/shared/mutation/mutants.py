"""Make mutants: small faults that keep the type of what they replace, so that only an assertion can notice them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from tree_sitter import Node

from thin_kernel.languages.shared.mutation.dialect import Dialect, condition_of, operator_of
from thin_kernel.languages.shared.mutation.exemptions import begins_with, is_error_check, is_guard
from thin_kernel.languages.shared.mutation.model import Function, Mutant, Statement
from thin_kernel.languages.shared.mutation.splicing import replaced
from thin_kernel.syntax.source.constructs import CALLS, literal, unwrapped
from thin_kernel.syntax.source.nodes import STRINGS, field, holds, identifiers, items, spell, text, walk

_OPPOSITES = {"==": "!=", "!=": "==", "===": "!==", "!==": "===", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_OPPOSITES |= {"in": "not in", "not in": "in", "is": "is not", "is not": "is"}
_BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_LOGIC = {"and": "or", "or": "and", "&&": "||", "||": "&&"}
_NUMBER = re.compile(
    r"(0[xX][\da-fA-F_]+|0[bB][01_]+|0[oO][0-7_]+|(?:0|[1-9][\d_]*))(\.[\d_]*)?(_?[iuf]\d+|[lLfFdDn]|[iu]size)?"
)
_SUBSCRIPTS = frozenset({"subscript", "subscript_expression", "index_expression", "array_access"})
_ARGUMENTS = frozenset({"argument_list", "arguments", "keyword_argument", "token_tree", "call_expression"})
_PAIRS = frozenset({"pair", "keyed_element", "field_initializer"})
_TEMPLATE_HOLES = frozenset({"interpolation", "template_substitution"})


@dataclass(frozen=True)
class ChangedStatement:
    """`before` is the base's statement that this one was edited from, if there is one."""

    statement: Statement
    before: Statement | None


class Mutator:
    """A mutator makes the mutants of one function's changed statements."""

    def __init__(self, function: Function, dialect: Dialect, *, is_new: bool) -> None:
        self.function, self.dialect, self.is_new = function, dialect, is_new

    def mutants(self, changed: Sequence[ChangedStatement]) -> list[Mutant]:
        """List the mutants, with each statement's first before any statement's second.

        A guard is only weakened, since reversing it fails every test, however little the test asserts. That would
        leave nothing for an old function that only gains a guard, so there the guard is reversed too.
        """
        only_gains_guards = not self.is_new and all(self._is_guard(each.statement) for each in changed)
        by_statement = [self._of_statement(each, reverses_guards=only_gains_guards) for each in changed]
        ranked = sorted(((rank, mutant) for each in by_statement for rank, mutant in enumerate(each)), key=_rank)
        distinct = {(mutant.node, mutant.text, mutant.guard): mutant for _, mutant in ranked}
        return [mutant for mutant in distinct.values() if mutant.guard or mutant.text != text(mutant.node)]

    def _is_guard(self, statement: Statement) -> bool:
        return is_guard(unwrapped(statement.node) or statement.node, self.dialect)

    def _of_statement(self, changed: ChangedStatement, *, reverses_guards: bool) -> list[Mutant]:
        statement = changed.statement
        parts = list(self._mutable_parts(statement))
        if edits := _edited_tokens(changed):
            return [each for new, old in edits if new in parts for each in self._of_edit(statement, new, old)]
        if statement.is_header:
            return []
        if self.function.is_value and statement.node == self.function.node:
            return self._of_value(changed, parts)
        found = [each for part in parts for each in self._of_part(statement, part, reverses_guards=reverses_guards)]
        found = [*(replace(each, is_result=True) for each in self._of_results(statement, found)), *found]
        return found or list(self._of_call(statement))

    def _mutable_parts(self, statement: Statement) -> Iterator[Node]:
        """Yield a statement's parts, less those in patterns, logs, errors and the holes of a template."""
        dialect, end = self.dialect, 0
        for part in statement.parts:
            if part.start_byte < end:
                continue
            is_message = part.type in CALLS and (begins_with(part, dialect.logs) or begins_with(part, dialect.raises))
            if part.type in dialect.fixed or part.type in _TEMPLATE_HOLES or is_message:
                end = part.end_byte
                continue
            yield part
            if part.type == "concatenated_string":
                end = part.end_byte

    def _of_edit(self, statement: Statement, new: Node, old: Node) -> Iterator[Mutant]:
        """Where the change edits only a literal or an operator, a test must notice that token and no other."""
        if new.is_named:
            yield Mutant(statement, new, text(old))
            is_message = new.type in STRINGS and " " in text(new)
            if not is_message and (other := self._other_literal(new)):
                yield Mutant(statement, new, other if other != text(old) else _other_number(text(new), 2) or other)
        elif parent := new.parent:
            if self.dialect.is_compiled or not parent.type.startswith("augmented"):
                yield Mutant(statement, parent, replaced(parent, {new: text(old)}))
            for operand in parent.named_children:
                if _is_number(operand) and (other := self._other_literal(operand)):
                    yield Mutant(statement, operand, other)

    def _of_value(self, changed: ChangedStatement, parts: list[Node]) -> list[Mutant]:
        """Break a constant or a table. A test that checks a table in places notices all its entries changed at once."""
        statement = changed.statement
        known = set(changed.before.tokens) if changed.before else set()
        others = {part: other for part in parts if self._is_value(part) and (other := self._other_literal(part))}
        fresh = {part: other for part, other in others.items() if not known.issuperset(_entry_tokens(part))}
        if not fresh:
            return []
        first, last = next(iter(fresh)), next(reversed(fresh))
        single = Mutant(statement, first, fresh[first])
        table = next((part for part in parts if part.type in self.dialect.containers and holds(part, first)), None)
        if first == last or table is None or not holds(table, last):
            return [single]
        return [Mutant(statement, table, replaced(table, fresh)), single]

    def _of_part(self, statement: Statement, part: Node, *, reverses_guards: bool) -> Iterator[Mutant]:
        dialect = self.dialect
        condition = unwrapped(_condition(part))
        if condition and not literal(condition) and dialect.is_negatable(condition):
            if is_guard(part, dialect) and not is_error_check(part, dialect):
                yield Mutant(statement, condition, dialect.false_of(text(condition)))
            if not is_error_check(part, dialect) and (reverses_guards or not is_guard(part, dialect)):
                yield Mutant(statement, condition, self._reversed(condition))
        if operator := operator_of(part):
            yield from self._of_operator(statement, part, operator)
        elif self._is_value(part, in_calls=_is_call(statement.node)) and (other := self._other_literal(part)):
            yield Mutant(statement, part, other)

    def _reversed(self, condition: Node) -> str:
        operator = operator_of(condition)
        if operator and (opposite := self._opposite(operator)):
            return replaced(condition, {operator: opposite})
        return self.dialect.negation.format(text(condition))

    def _opposite(self, operator: Node) -> str | None:
        return (
            None if operator.type == "in" and self.dialect.negation.startswith("!") else _OPPOSITES.get(operator.type)
        )

    def _of_operator(self, statement: Statement, node: Node, operator: Node) -> Iterator[Mutant]:
        dialect, sign = self.dialect, operator.type
        condition = unwrapped(_condition(unwrapped(statement.node) or node))
        is_in_guard = condition is not None and holds(condition, node) and self._is_guard(statement)
        if dialect.error_check.fullmatch(spell(node)) if sign in _OPPOSITES else False:
            return
        if not is_in_guard and (opposite := self._opposite(operator)):
            yield Mutant(statement, node, replaced(node, {operator: opposite}))
        if sign in _BOUNDARIES:
            yield Mutant(statement, node, replaced(node, {operator: _BOUNDARIES[sign]}))
        # Outside a condition, `or` picks between values, which may differ in type.
        if sign in _LOGIC and not is_in_guard and (dialect.is_compiled or (condition and holds(condition, node))):
            yield Mutant(statement, node, replaced(node, {operator: _LOGIC[sign]}))
        yield from self._of_arithmetic(statement, node, operator)

    def _of_arithmetic(self, statement: Statement, node: Node, operator: Node) -> Iterator[Mutant]:
        left, right, sign = field(node, "left"), field(node, "right"), operator.type
        other = self.dialect.arithmetic.get(sign.removesuffix("="))
        if not (left and right and other) or any(map(_is_text, (left, right))):
            return
        shown = replaced(node, {operator: f"{other}=" if sign.endswith("=") else other})
        if self.dialect.is_compiled:
            yield Mutant(statement, node, shown)
        elif not sign.endswith("="):
            yield Mutant(
                statement, node, shown, ("calculate", f"({text(left)})", f'"{sign}"', f'"{other}"', f"({text(right)})")
            )

    def _of_results(self, statement: Statement, found: Collection[Mutant]) -> Iterator[Mutant]:
        """Alter what a statement hands on, but keep its shape: a test that only counts the items notices nothing."""
        passed_through = identifiers([self.dialect.parameters(self.function)])
        for result, type_name in self.dialect.results(statement, self.function):
            if self.dialect.is_compiled:
                if not literal(result):
                    yield from (
                        Mutant(statement, result, each) for each in self.dialect.altered(text(result), type_name)
                    )
                continue
            is_table = result.type in self.dialect.containers
            for node in _entries(result) if is_table else [result]:
                is_plain = literal(node) or node.type in self.dialect.closures or node.type in self.dialect.fixed
                if not is_plain and not (is_table and text(node) in passed_through):
                    ways = ("1",) if is_table or found else ("0", "1")
                    yield from (
                        Mutant(statement, node, f"altered({text(node)})", ("alter", f"({text(node)})", way))
                        for way in ways
                    )

    def _of_call(self, statement: Statement) -> Iterator[Mutant]:
        if _is_call(statement.node):
            yield Mutant(statement, *self.dialect.without_call(statement))

    def _is_value(self, node: Node, *, in_calls: bool = False) -> bool:
        """Tell whether a literal is data. A key, an index or a mode that is wrong would only crash the program."""
        parent = node.parent
        if parent is None or not (literal(node) or _is_text(node)) or parent.type in _SUBSCRIPTS or _is_key(node):
            return False
        if _is_text(node) and parent.type in _ARGUMENTS:
            return in_calls and " " in text(node)
        return not (_is_text(node) and (operator := operator_of(parent)) and operator.type in ("%", "/"))

    def _other_literal(self, node: Node) -> str | None:
        if _is_text(node):
            return self.dialect.other_string(node)
        truths = {"true": self.dialect.false, "false": self.dialect.true}
        return truths.get(literal(node) or "") or _other_number(text(node), 1)


def _rank(ranked: tuple[int, Mutant]) -> int:
    return ranked[0]


def _edited_tokens(changed: ChangedStatement) -> list[tuple[Node, Node]]:
    """Pair the new and the old tokens that differ, if two statements differ only in literals and operators."""
    new, old = changed.statement, changed.before
    if old is None or len(new.tokens) != len(old.tokens):
        return []
    differing = [(new.parts[at], old.parts[at]) for at, token in enumerate(new.tokens) if token != old.tokens[at]]
    are_alike = all(_kind_of_token(one) and _kind_of_token(one) == _kind_of_token(other) for one, other in differing)
    return differing if are_alike and len(differing) <= 2 else []


def _kind_of_token(node: Node) -> str | None:
    if not node.is_named:
        return "operator" if node.parent and operator_of(node.parent) == node else None
    if _is_number(node):
        return "number"
    if literal(node) in ("true", "false"):
        return "truth"
    return "string" if literal(node) and _is_text(node) and not _is_key(node) else None


def _condition(node: Node) -> Node | None:
    """Find what a branch tests. A loop's condition is left alone, since reversing it mostly hangs the tests."""
    if node.type == "conditional_expression" and not condition_of(node):
        return items(node)[1]
    if node.type == "if_clause":
        return items(node)[0]
    return condition_of(node) if field(node, "consequence") else None


def _is_call(statement: Node) -> bool:
    inner = unwrapped(statement)
    return statement.type == "expression_statement" and inner is not None and inner.type in CALLS


def _is_text(node: Node) -> bool:
    return node.is_named and (node.type in STRINGS or node.type == "concatenated_string")


def _is_number(node: Node) -> bool:
    return bool(re.match(r"-?[\d.]", literal(node) or ""))


def _is_key(node: Node) -> bool:
    inner = node.parent if node.parent and node.parent.type == "literal_element" else node
    pair = inner.parent
    return pair is not None and pair.type in _PAIRS and items(pair)[0] == inner


def _entries(table: Node) -> Iterator[Node]:
    for entry in items(table):
        if entry.type == "pair" and (value := field(entry, "value")):
            yield value
        elif not re.search("splat|spread|shorthand|method", entry.type):
            yield entry


def _entry_tokens(node: Node) -> list[str]:
    """Spell a literal in a table together with its key."""
    pair = node.parent if node.parent and node.parent.type in _PAIRS else node
    return [
        literal(each) or text(each)
        for each in walk(pair, skip=_is_inside_text)
        if literal(each) or not each.child_count
    ]


def _is_inside_text(node: Node) -> bool:
    return node.parent is not None and _is_text(node.parent)


def _other_number(written: str, step: int) -> str | None:
    """Add to a number's whole part, and keep the spelling that gives it its type."""
    number = _NUMBER.fullmatch(written)
    if number is None:
        return None
    whole, fraction, suffix = number.groups(default="")
    value = int(whole.rstrip("_"), 0)
    # The largest value of a fixed width would overflow it.
    other = value - step if value >= 127 and (value & (value + 1)) == 0 else value + step
    return f"{other}{fraction}{suffix}"
