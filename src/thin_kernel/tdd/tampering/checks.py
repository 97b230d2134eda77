"""The checks that a test makes, whatever its assertion library, and how much each one pins down."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from tree_sitter import Node

from thin_kernel.syntax.source.nodes import field, first, items, name_of, spell, text, walk
from thin_kernel.tdd.tampering.code import (
    CALLS,
    arguments,
    callee,
    is_constant,
    literals,
    spelled,
    statements,
    unwrapped,
)


class Strength(IntEnum):
    NONE = 0  # it cannot fail
    WEAK = 1  # something is there, or is not one particular value
    PARTIAL = 2  # a bound, a part or a pattern
    EXACT = 3


Operand = Sequence[Node]

_REPORTERS = re.compile(
    r"t\w?|st|(\w+\.)?assert(\.strict)?|require|is|suite|s|c|tap|\w*[tT]est|.*\.(Require|Assert)\(\)"
)
_REPORTS = re.compile(
    r"(not|doesnot)?(deep|strict|loose)*(equal\w*|same|ok|true|false|truthy|falsy|is|throws?\w*|rejects?|match\w*|nil"
    r"|error\w*|noerror|iferror|contains|len|empty|panics|zero|indelta|greater\w*|less\w*|regexp|like|pass|has)?"
)
_HELPERS = re.compile(r"_?(debug_|prop_)?(assert|expect|check|verify)($|[A-Z_])")
_FAILS = re.compile(r"(Error|Fatal)f?|Fail(Now)?|fail|panic|unreachable")
_RAISES = re.compile(r"raises|throw|reject|panics|warns|deprecated_call")
_WEAK = re.compile(
    r"not(be)?(null|none|nil|undefined|empty|zero)|defined|truthy|falsy|instance|type|^(ok|notok|true|false)$"
)
_PARTIAL = re.compile(
    r"^in$|contain|match(?!.*snapshot)|regex|greater|less|close|almost|delta|approx|with$|len|size|property|called$"
)
_NEGATED = re.compile(r"^(is)?not|^ne$")
_ANY_ERROR = re.compile(r"((Base)?Exception|Error|Throwable|RuntimeException)(\.class)?")
_WILDCARD = re.compile(r"(mock\.)?ANY|expect\.any(thing)?\(.*\)")
_COMPARISONS = frozenset({"comparison_operator", "binary_expression", "boolean_operator"})
_BY_OPERATOR = {
    **dict.fromkeys(("==", "===", "is"), Strength.EXACT),
    **dict.fromkeys(("!=", "!==", "is not"), Strength.WEAK),
    **dict.fromkeys(("<", "<=", ">", ">=", "in", "not in"), Strength.PARTIAL),
}


@dataclass(frozen=True, eq=False)
class Check:
    """`operands` leave out its message. A `delegated` check is a call of a helper that holds the real ones."""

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
        """The operands that the code under test computes."""
        return [each for each in self.operands if not is_constant(each)]

    @property
    def values(self) -> list[str]:
        return literals(node for each in self.operands for node in each)

    @property
    def expected(self) -> list[str]:
        return [spelled(each) for each in self.operands if is_constant(each)]


def find_checks(body: Node | None, helpers: frozenset[str] = frozenset()) -> list[Check]:
    """`helpers` are the names of local functions that make checks."""
    found: list[Check] = []
    taken: set[Node] = set()
    for node in walk(body):
        if node not in taken and (checks := list(_checks_at(node, helpers))):
            found += checks
            taken.update(_parts(node))
    return found


def _parts(node: Node) -> Iterator[Node]:
    """The calls that belong to the same check: the rest of its chain, or the failure that a condition guards."""
    if node.type not in CALLS:
        yield from filter(None, map(unwrapped, statements(field(node, "consequence"))))
        yield from filter(None, [unwrapped(first(node))] if node.type == "assert_statement" else [])
    link: Node | None = node
    while link and link.type != "if_statement" and (link := first(link)):
        yield link


def _checks_at(node: Node, helpers: frozenset[str]) -> Iterator[Check]:
    if node.type == "assert_statement":
        yield from _conditions(node, first(node))
    elif node.type == "if_statement" and any(map(_is_failure, statements(field(node, "consequence")))):
        yield _guard(node)
    elif node.type in CALLS and (check := _call(node, helpers)):
        is_plain = check.kind in ("", "true", "ok") and len(check.operands) == 1 and len(check.operands[0]) == 1
        yield from _conditions(node, check.operands[0][0]) if is_plain and not check.delegated else [check]
    elif node.type == "member_expression" and re.match(r"expect\(.*\)\.to\.[\w.]+$", text(node), re.DOTALL):
        yield _expectation(node, [])


def _is_failure(statement: Node) -> bool:
    call = unwrapped(statement)
    if call is None or call.type not in CALLS:
        return bool(re.match(r"(raise|throw new) AssertionError", text(statement)))
    receiver, name = callee(call)
    return bool(_FAILS.fullmatch(name)) and text(receiver) not in ("fmt", "log")


def _guard(node: Node) -> Check:
    """`if got != want { t.Error(...) }` asserts the opposite of its condition."""
    condition = unwrapped(field(node, "condition"))
    given = node.children_by_field_name("initializer")
    operator = text(field(condition, "operator"))
    operands = [[each] for each in items(condition)] if condition and condition.type in _COMPARISONS else []
    operands = [*(operands or [node.children_by_field_name("condition")]), *([given] if given else [])]
    if is_constant([condition]) or re.search(r"^false&&|&&false$", spell(condition)):
        return Check(node, Strength.NONE, tuple(operands), operator)
    by_operator = Strength.WEAK if operator == "==" else Strength.PARTIAL if operator[:1] in ("<", ">") else None
    is_partial = re.search(r"Contains|HasPrefix|HasSuffix", text(condition))
    return _judged(node, by_operator or (Strength.PARTIAL if is_partial else Strength.EXACT), operands, operator)


def _conditions(node: Node, condition: Node | None) -> Iterator[Check]:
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
            yield _judged(node, _BY_OPERATOR.get(operator, Strength.PARTIAL), sides, operator)
        else:
            yield _judged(node, _truth(text(each)), [[each]], "")


def _truth(condition: str) -> Strength:
    if re.search(r"==|[eE]quals?\(", condition):
        return Strength.EXACT
    is_partial = re.search(r"(?i)(starts|ends)_?with|contains|includes|match|search|isclose|[<>]", condition)
    return Strength.PARTIAL if is_partial else Strength.WEAK


def _judged(node: Node, strength: Strength, operands: Sequence[Operand], kind: str) -> Check:
    words = [spelled(each) for each in operands]
    is_reflexive = len(words) == 2 and words[0] == words[1] and strength is Strength.EXACT
    if all(map(is_constant, operands)) or is_reflexive or re.search(r"\|\|true$", words[0]):
        strength = Strength.NONE
    elif any(_WILDCARD.fullmatch(each) for each in words):
        strength = Strength.WEAK
    elif any(re.search(r"approx\(|Containing\(", each) for each in words):
        strength = min(strength, Strength.PARTIAL)
    return Check(node, strength, tuple(operands), kind)


def _call(node: Node, helpers: frozenset[str]) -> Check | None:
    receiver, name = callee(node)
    given = arguments(node)
    if receiver and re.match(r"(expect(\.soft)?|expectTypeOf|assertThat\w*|verify|Expect)\(", text(receiver).lstrip()):
        return _expectation(node, given)
    if should := re.search(r"\.should(\.\w+)*$", text(receiver)[-60:]):
        return Check(node, _named(name.lower()), (items(node)[:1], *given), should[0] + name)
    word = re.sub(r"^(debug_|prop_)?assert_?", "", name).lower()
    if name in helpers:
        return Check(node, Strength.EXACT, tuple(given), name, delegated=True)
    if name in ("raises", "warns", "deprecated_call") or name == "assert" or word != name.lower():
        return _assertion(node, word, receiver, given)
    if _is_failure(node):
        return Check(node, Strength.WEAK, (), "fail")
    if _REPORTERS.fullmatch(text(receiver)) and word and _REPORTS.fullmatch(word):
        return _assertion(node, word, receiver, given[1:] if given and spelled(given[0]) == "t" else given)
    if _HELPERS.match(name) and name != "expect" and text(receiver) in ("", "self", "this"):
        return Check(node, Strength.EXACT, tuple(given), name, delegated=True)
    return None


def _assertion(node: Node, word: str, receiver: Node | None, given: list[list[Node]]) -> Check:
    given = [each for each in given if each[0].type != "keyword_argument" or name_of(each[0]) != "msg"]
    if _RAISES.search(word):
        # A second argument that is a string is a message, except to unittest.
        named = [each for each in given if not re.match(r"""["'`]""", text(each[0])) or text(receiver) == "self"]
        vague = any(_ANY_ERROR.fullmatch(spelled(each)) for each in named) or all(
            "=>" in spelled(each) for each in named
        )
        return Check(node, Strength.WEAK if vague else Strength.EXACT, tuple(named), "raises")
    if re.search(r"called|awaited|has_calls|any_call", word) and receiver:
        return Check(node, Strength.EXACT if given else Strength.PARTIAL, ([receiver], *given), word)
    is_unary = word in ("", "pass") or bool(
        re.search(r"^(not)?ok$|true|false|truthy|falsy|null|none|nil|error$|empty", word)
    )
    if node.type == "method_invocation" and len(given) > 2 - is_unary and text(given[0][0]).startswith('"'):
        given = given[1:] if not text(given[-1][0]).startswith('"') else given  # JUnit 4 puts its message first
    operands = given[:1] if is_unary else given if re.search(r"almost|delta|approx", word) else given[:2]
    if not operands:
        return Check(node, Strength.NONE if word == "pass" else Strength.WEAK, (), word)
    strength = _truth(spelled(operands[0])) if word in ("", "true", "ok") else _named(word)
    return _judged(node, strength, operands, word)


def _expectation(node: Node, given: list[list[Node]]) -> Check:
    """`expect(subject).not.toBe(value)` and its like."""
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
    kind = "not " * ("not" in words) + (word or "equal")
    strength = Strength.WEAK if "not" in words else _named(word)
    return _judged(node, strength, operands, kind) if operands else Check(node, strength, (), kind)


def _named(word: str) -> Strength:
    if _PARTIAL.search(word.removeprefix("not")):
        return Strength.PARTIAL
    return Strength.WEAK if _WEAK.search(word) or _NEGATED.search(word) else Strength.EXACT
