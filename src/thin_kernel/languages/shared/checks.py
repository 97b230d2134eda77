"""The checks that a test makes, whatever its assertion library, and how much each one pins down."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from tree_sitter import Node

from thin_kernel.languages.shared.patterns import NOTHING, Pattern
from thin_kernel.syntax.source.constructs import (
    CALLS,
    arguments,
    callee,
    is_constant,
    literals,
    spelled,
    statements,
    unwrapped,
)
from thin_kernel.syntax.source.nodes import field, first, items, name_of, spell, text, walk


class Strength(IntEnum):
    """A check's strength is how much it pins down."""

    NONE = 0  # it cannot fail
    WEAK = 1  # something is there, or is not one particular value
    PARTIAL = 2  # a bound, a part or a pattern
    EXACT = 3


Operand = Sequence[Node]

_REPORTS = re.compile(
    r"(not|doesnot)?(deep|strict|loose)*(equal\w*|same|ok|true|false|truthy|falsy|is|throws?\w*|rejects?|match\w*|nil"
    r"|error\w*|noerror|iferror|contains|len|empty|panics|zero|indelta|greater\w*|less\w*|regexp|like|pass|has)?"
)
_HELPERS = re.compile(r"_?(debug_|prop_)?(assert|expect|check|verify)($|[A-Z_])")
_RAISES = re.compile(r"raises|throw|reject|panics|warns|deprecated_call")
_WEAK = re.compile(
    r"not(be)?(null|none|nil|undefined|empty|zero)|defined|truthy|falsy|instance|type|^(ok|notok|true|false)$"
)
_PARTIAL = re.compile(
    r"^in$|contain|match(?!.*snapshot)|regex|greater|less|close|almost|delta|approx|with$|len|size|property|called$"
)
_NEGATED = re.compile(r"^(is)?not|^ne$")
_COMPARISONS = frozenset({"comparison_operator", "binary_expression", "boolean_operator"})
_BY_OPERATOR = {
    **dict.fromkeys(("==", "===", "is"), Strength.EXACT),
    **dict.fromkeys(("!=", "!==", "is not"), Strength.WEAK),
    **dict.fromkeys(("<", "<=", ">", ">=", "in", "not in"), Strength.PARTIAL),
}


@dataclass(frozen=True, eq=False)
class Check:
    """A check is one assertion, whose `operands` leave out its message.

    A `delegated` check is a call of a helper that holds the real assertions.
    """

    node: Node
    strength: Strength
    operands: tuple[Operand, ...]
    kind: str = ""
    delegated: bool = False

    @cached_property
    def key(self) -> tuple[str, ...]:
        return (self.kind, *map(spelled, self.operands))

    @cached_property
    def subjects(self) -> list[Operand]:
        """List the operands that the code under test computes."""
        return [each for each in self.operands if not is_constant(each)]

    @property
    def values(self) -> list[str]:
        return literals(node for each in self.operands for node in each)

    @property
    def expected(self) -> list[str]:
        return [spelled(each) for each in self.operands if is_constant(each)]


class CheckReader:
    """This reads the shapes of assertion that libraries share. A language overrides the names that its own use."""

    reporters: Pattern = NOTHING  # the whole of an object whose methods assert, such as `t`
    expectations: Pattern = NOTHING  # the start of a chain, such as `expect(`
    failure_calls: Pattern = re.compile("fail")
    failure_statements: Pattern = NOTHING  # the start of a statement that fails the test
    printers: Collection[str] = ()  # objects whose `failure_calls` do not report to the runner
    error_assertions: Collection[str] = ()  # functions that expect an error, and whose names do not say `assert`
    any_error: Pattern = NOTHING  # the whole of a class that nearly every error belongs to
    wildcards: Pattern = NOTHING  # the whole of a value that equals anything
    approximations: Pattern = NOTHING  # part of a value that equals many things
    partial_guards: Pattern = NOTHING  # part of a condition that looks at only a part of a value
    stated_tolerances: Pattern = NOTHING  # whose group is a distance
    stated_places: Pattern = NOTHING  # whose group is a number of decimal places

    def find(self, body: Node | None, helpers: frozenset[str] = frozenset()) -> list[Check]:
        """List the checks in a body. `helpers` are the names of local functions that make checks."""
        found: list[Check] = []
        taken: set[Node] = set()
        for node in walk(body):
            if node not in taken and (checks := list(self.checks_at(node, helpers))):
                found += checks
                taken.update(_parts(node))
        return found

    def checks_at(self, node: Node, helpers: frozenset[str]) -> Iterator[Check]:
        if node.type == "assert_statement":
            yield from self._conditions(node, first(node))
        elif node.type == "if_statement" and any(map(self._is_failure, statements(field(node, "consequence")))):
            yield self._guard(node)
        elif node.type in CALLS and (check := self.call(node, helpers)):
            is_plain = check.kind in ("", "true", "ok") and len(check.operands) == 1 and len(check.operands[0]) == 1
            yield from self._conditions(node, check.operands[0][0]) if is_plain and not check.delegated else [check]

    def tolerance(self, check: Check) -> float:
        """Return how far from its expected value a check lets a number be."""
        written = spell(check.node)
        stated = [
            float(each) for each in self.stated_tolerances.findall(written) if each.count(".") < 2 and each != "."
        ]
        return max([*stated, *(10.0 ** -int(each[:3]) for each in self.stated_places.findall(written))], default=1e-6)

    def without_message(self, given: list[list[Node]], operand_count: int) -> list[list[Node]]:
        """Drop an assertion's message from its arguments, where the message does not come last."""
        return given

    def error_operands(self, receiver: Node | None, given: list[list[Node]]) -> list[list[Node]]:
        """Pick the arguments that say which error is expected. A string among them is only a message."""
        return [each for each in given if not re.match(r"""["'`]""", text(each[0]))]

    def call(self, node: Node, helpers: frozenset[str]) -> Check | None:
        receiver, name = callee(node)
        given = arguments(node)
        if receiver and self.expectations.match(text(receiver).lstrip()):
            return self.expectation(node, given)
        if should := re.search(r"\.should(\.\w+)*$", text(receiver)[-60:]):
            return Check(node, _strength_of_word(name.lower()), (items(node)[:1], *given), should[0] + name)
        word = re.sub(r"^(debug_|prop_)?assert_?", "", name).lower()
        if name in helpers:
            return Check(node, Strength.EXACT, tuple(given), name, delegated=True)
        if name in self.error_assertions or name == "assert" or word != name.lower():
            return self._assertion(node, word, receiver, given)
        if self._is_failure(node):
            return Check(node, Strength.WEAK, (), "fail")
        if self.reporters.fullmatch(text(receiver)) and word and _REPORTS.fullmatch(word):
            return self._assertion(node, word, receiver, given[1:] if given and spelled(given[0]) == "t" else given)
        if _HELPERS.match(name) and name != "expect" and text(receiver) in ("", "self", "this"):
            return Check(node, Strength.EXACT, tuple(given), name, delegated=True)
        return None

    def expectation(self, node: Node, given: list[list[Node]]) -> Check:
        """Read a chain such as `expect(subject).not.toBe(value)`."""
        opening, words = node, []
        link: Node | None = node
        while link:
            if link.type in CALLS:
                opening = link
            words.append(text(field(link, "property") or field(link, "name")))
            link = first(link)
        word = re.sub(r"^(to|is)(be|have)?", "", next(filter(None, words), "").lower())
        operands = [*arguments(opening)[:1], *given]
        if _RAISES.search(word):
            strength = Strength.EXACT if given and "not" not in words else Strength.WEAK
            return Check(node, strength, tuple(operands), "raises")
        kind, strength = word or "equal", _strength_of_word(word)
        if "not" in words:
            kind, strength = f"not {kind}", Strength.WEAK
        return self._rated(node, strength, operands, kind) if operands else Check(node, strength, (), kind)

    def _is_failure(self, statement: Node) -> bool:
        call = unwrapped(statement)
        if call is None or call.type not in CALLS:
            return bool(self.failure_statements.match(text(statement)))
        receiver, name = callee(call)
        return bool(self.failure_calls.fullmatch(name)) and text(receiver) not in self.printers

    def _guard(self, node: Node) -> Check:
        """Read `if got != want { t.Error(...) }`, which asserts the opposite of its condition."""
        condition = unwrapped(field(node, "condition"))
        given = node.children_by_field_name("initializer")
        operator = text(field(condition, "operator"))
        operands = [[each] for each in items(condition)] if condition and condition.type in _COMPARISONS else []
        operands = [*(operands or [node.children_by_field_name("condition")]), *([given] if given else [])]
        if is_constant([condition]) or re.search(r"^false&&|&&false$", spell(condition)):
            return Check(node, Strength.NONE, tuple(operands), operator)
        if operator == "==":
            return self._rated(node, Strength.WEAK, operands, operator)
        is_partial = operator.startswith(("<", ">")) or self.partial_guards.search(text(condition))
        return self._rated(node, Strength.PARTIAL if is_partial else Strength.EXACT, operands, operator)

    def _conditions(self, node: Node, condition: Node | None) -> Iterator[Check]:
        pending = [unwrapped(condition)]
        while pending:
            each = pending.pop()
            if each is None:
                continue
            operator = spelled(each.children_by_field_name("operators") or each.children_by_field_name("operator"))
            sides = [[side] for side in items(each)]
            if operator in ("and", "&&"):
                pending += map(unwrapped, reversed(items(each)))
            elif operator in ("or", "||"):
                always = any(is_constant(side) for side in sides)
                yield Check(node, Strength.NONE if always else Strength.PARTIAL, tuple(sides), operator)
            elif each.type in _COMPARISONS:
                yield self._rated(node, _BY_OPERATOR.get(operator, Strength.PARTIAL), sides, operator)
            else:
                yield self._rated(node, _strength_of_condition(text(each)), [[each]], "")

    def _rated(self, node: Node, strength: Strength, operands: Sequence[Operand], kind: str) -> Check:
        """Make a check that is as strong as its kind, unless its operands weaken it."""
        words = [spelled(each) for each in operands]
        is_reflexive = len(words) == 2 and words[0] == words[1] and strength is Strength.EXACT
        if all(map(is_constant, operands)) or is_reflexive or re.search(r"\|\|true$", words[0]):
            strength = Strength.NONE
        elif any(map(self.wildcards.fullmatch, words)):
            strength = Strength.WEAK
        elif any(map(self.approximations.search, words)):
            strength = min(strength, Strength.PARTIAL)
        return Check(node, strength, tuple(operands), kind)

    def _assertion(self, node: Node, word: str, receiver: Node | None, given: list[list[Node]]) -> Check:
        given = [each for each in given if each[0].type != "keyword_argument" or name_of(each[0]) != "msg"]
        if _RAISES.search(word):
            named = self.error_operands(receiver, given)
            is_any_error = any(self.any_error.fullmatch(spelled(each)) for each in named)
            is_vague = is_any_error or all("=>" in spelled(each) for each in named)
            return Check(node, Strength.WEAK if is_vague else Strength.EXACT, tuple(named), "raises")
        if re.search(r"called|awaited|has_calls|any_call", word) and receiver:
            return Check(node, Strength.EXACT if given else Strength.PARTIAL, ([receiver], *given), word)
        is_unary = word in ("", "pass") or re.search(
            r"^(not)?ok$|true|false|truthy|falsy|null|none|nil|error$|empty", word
        )
        count = 1 if is_unary else 2
        operands = self.without_message(given, count)
        if is_unary or not re.search(r"almost|delta|approx", word):
            operands = operands[:count]
        if not operands:
            return Check(node, Strength.NONE if word == "pass" else Strength.WEAK, (), word)
        if word in ("", "true", "ok"):
            return self._rated(node, _strength_of_condition(spelled(operands[0])), operands, word)
        return self._rated(node, _strength_of_word(word), operands, word)


def _parts(node: Node) -> Iterator[Node]:
    """Yield the calls that belong to the same check: the rest of its chain, or the failure that a condition guards."""
    if node.type not in CALLS:
        yield from filter(None, map(unwrapped, statements(field(node, "consequence"))))
        yield from filter(None, [unwrapped(first(node))] if node.type == "assert_statement" else [])
    link: Node | None = node
    while link and link.type != "if_statement" and (link := first(link)):
        yield link


def _strength_of_condition(condition: str) -> Strength:
    if re.search(r"==|[eE]quals?\(", condition):
        return Strength.EXACT
    is_partial = re.search(r"(?i)(starts|ends)_?with|contains|includes|match|search|isclose|[<>]", condition)
    return Strength.PARTIAL if is_partial else Strength.WEAK


def _strength_of_word(word: str) -> Strength:
    if _PARTIAL.search(word.removeprefix("not")):
        return Strength.PARTIAL
    return Strength.WEAK if _WEAK.search(word) or _NEGATED.search(word) else Strength.EXACT
