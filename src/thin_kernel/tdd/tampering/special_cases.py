"""An implementation that answers the new tests' inputs from memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from thin_kernel.findings import Finding, catalogue
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Source
from thin_kernel.syntax.source.constructs import FUNCTIONS, KEYWORDS, is_constant, literals, statements, unwrapped
from thin_kernel.syntax.source.nodes import ancestors, field, first, holds, identifiers, items, line, spell, text
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.messages import quoted, suspicion
from thin_kernel.tdd.tampering.suite import WrittenTest, rows_in
from thin_kernel.tdd.tampering.weakened import difference, lost_rows

_IFS = frozenset({"if_statement", "if_expression", "elif_clause", "ternary_expression"})
_ARMS = frozenset({"case_clause", "switch_case", "expression_case", "switch_rule", "switch_block_statement_group"})
_PICKS = re.compile(r"==|\bin\b|\bis\b|(?i:equals?|starts_?with|ends_?with|hasprefix|contains|includes|matches!)\(")
_RANGE = re.compile(r"(?<![=-])>|<|%|!=")
_BOUNDARY = re.compile(r'-?[01]|"(\\?.|\W{0,3})"')
_LANDMARK = re.compile(r"2|10+|12|16|24|32|60|64|80|128|255|256|365|443|1024")
# Names of things that take one of a fixed set of values, so that each value honestly has its own answer.
_CLOSED_SET = re.compile(
    r"(?i)status|code|errno|port|kind|type|mode|unit|format|scheme|protocol|method|level|ext|lang|locale|month"
    r"|country|region|currency|weekday|role|tier|plan|category|platform"
)


@dataclass(frozen=True)
class ConstantAnswer:
    """This is a place that gives a constant answer for constant inputs. `scope` is its function or table."""

    node: Node
    condition: str
    inputs: frozenset[str]
    answer: frozenset[str]
    scope: Node | None
    names: frozenset[str]

    @property
    def key(self) -> tuple[frozenset[str], frozenset[str]]:
        return self.inputs, self.answer

    def fits_one(self, examples_by_value: dict[str, list[frozenset[str]]]) -> bool:
        """Tell whether one example holds both the inputs and the answer."""
        values = self.inputs | (self.answer - KEYWORDS)
        fewest = min((examples_by_value.get(value, []) for value in values), key=len)
        return any(values <= example for example in fewest)

    def fits_several(self, tested: frozenset[str]) -> bool:
        """Tell whether the place lists several inputs, each of which looks like an example and is in a new test."""
        alone = (replace(self, inputs=frozenset([each])) for each in self.inputs)
        is_listed = len(self.inputs) > 1 and self.inputs | (self.answer - KEYWORDS) <= tested
        return is_listed and not any(map(_is_word, self.inputs)) and all(map(_looks_like_an_example, alone))


def find_special_cases(inspection: Inspection) -> Iterator[Finding]:
    examples = {each for test in inspection.added for each in _examples(test, None)}
    examples |= {each for old, new in inspection.edited for each in _examples(new, old)}
    rows = [row for node in inspection.added_nodes for row in rows_in(node)]
    rows += [row for old, new in inspection.edited for row in lost_rows(new, old)]
    examples |= {frozenset(literals([row])) for row in rows}
    by_value: dict[str, list[frozenset[str]]] = {}
    for example in examples:
        for value in example:
            by_value.setdefault(value, []).append(example)
    tested = frozenset(inspection.gained_values | by_value.keys())
    edits = inspection.of_kind(Kind.IMPLEMENTATION) if examples else []
    known = {each.key for edit in edits for each in _constant_answers(edit.old)}
    for edit in edits:
        suspect = [each for each in _constant_answers(edit.new) if _looks_like_an_example(each)]
        new = (each for each in suspect if each.key not in known)
        fitted = [each for each in new if each.fits_one(by_value) or each.fits_several(tested)]
        # Where other values get the same treatment and no new test asks about them, this is a real table.
        tables = {(each.scope, each.names) for each in set(suspect).difference(fitted)}
        for each in {each.scope: each for each in reversed(fitted) if (each.scope, each.names) not in tables}.values():
            message = (
                f"{quoted(each.condition)} picks out a new test's input, and gives the answer that the test expects."
            )
            undo = "Compute the answer for any input."
            yield suspicion(catalogue.TAMPER_SPECIAL_CASE, message, undo, edit.path, line(each.node))


def _examples(test: WrittenTest, earlier: WrittenTest | None) -> Iterator[frozenset[str]]:
    """Yield the literals of each new check with those of its test's set-up."""
    checks = difference(test, earlier) if earlier else test.all_checks
    spans = [check.node for check in test.checks]
    given = (
        value for values in test.locals.values() for value in values if not any(holds(value, each) for each in spans)
    )
    set_up = literals([*given, *test.written.marks])
    yield from (frozenset([*check.values, *set_up]) for check in checks)


def _looks_like_an_example(place: ConstantAnswer) -> bool:
    """Tell whether the inputs look like someone's example, rather than a boundary or one of a fixed set."""
    inputs = [each for each in place.inputs if each not in KEYWORDS and not _BOUNDARY.fullmatch(each)]
    if len(inputs) != 1 or len(place.inputs - KEYWORDS) > 1:
        return bool(inputs) and (place.answer - KEYWORDS != set() or not all(map(_is_word, inputs)))
    is_sample = " " in inputs[0].strip('" ')
    if any(_CLOSED_SET.search(name) for name in place.names) and not is_sample:
        return False
    if all(each in KEYWORDS or _BOUNDARY.fullmatch(each) for each in place.answer):
        return is_sample or not (_is_word(inputs[0]) or _LANDMARK.fullmatch(inputs[0]))
    return not _is_dictionary_entry(inputs[0], place.answer)


def _is_dictionary_entry(word: str, answer: frozenset[str]) -> bool:
    """Tell whether one word stands for another that no rule could spell from it, as an irregular plural does."""
    words = [word, *answer]
    are_plain = len(words) == 2 and all(re.fullmatch(r'"[a-z]+"', each) for each in words)
    return are_plain and not set(words[1]) <= set(word)


def _is_word(value: str) -> bool:
    return bool(re.fullmatch(r'"\W*[A-Za-z_]+\W*"', value))


def _constant_answers(source: Source | None) -> Iterator[ConstantAnswer]:
    for node in source.running() if isinstance(source, ParsedSource) else ():
        if node.type in ("pair", "keyed_element"):
            yield from _entry(node)
            continue
        condition, result = _branch(node)
        answer = _answer(result)
        if condition and answer is not None and (inputs := literals(condition)):
            scope = next((each for each in ancestors(node) if each.type in FUNCTIONS), None)
            switch = next(
                (each for each in ancestors(node) if re.search("switch_(st|ex)|^match_(st|ex)", each.type)), None
            )
            subject = items(switch)[:1] if node.type not in _IFS | {"conditional_expression"} else condition
            yield ConstantAnswer(
                node, " ".join(map(text, condition)), frozenset(inputs), answer, scope, identifiers(subject)
            )


def _branch(node: Node) -> tuple[list[Node], list[Node]]:
    """Return what a branch tests for, and what it then does."""
    parts = items(node) if node.type in _IFS | _ARMS | {"match_arm", "conditional_expression"} else []
    if not parts:
        return [], []
    if node.type in _ARMS or node.type == "match_arm":
        return parts[:1], [each for part in parts[1:] for each in statements(part)]
    condition, result = field(node, "condition") or parts[1], field(node, "consequence") or parts[0]
    words = re.sub(r'"[^"]*"', "", spell(condition))
    return ([condition], statements(result)) if _PICKS.search(words) and not _RANGE.search(words) else ([], [])


def _answer(result: list[Node]) -> frozenset[str] | None:
    """Collect the literals of a branch that only returns or assigns a constant."""
    given = [unwrapped(each) for each in result if each.type != "break_statement"]
    if len(given) != 1 or given[0] is None:
        return None
    value = (
        field(given[0], "right")
        if "assignment" in given[0].type and given[0].type != "augmented_assignment"
        else given[0]
    )
    values = frozenset(literals([value]))
    is_built = all(name[:1].isupper() or name in ("int", "string") for name in identifiers([value]))
    is_thrown = text(value).startswith(("raise", "throw"))
    return values if values and (is_constant([value]) or is_built) and not is_thrown else None


def _entry(pair: Node) -> Iterator[ConstantAnswer]:
    """Read an entry of a look-up table. A key that is a plain word names a field."""
    key, value = first(pair), items(pair)[-1]
    inputs, answer = literals([key]), literals([value])
    if (
        inputs
        and answer
        and is_constant([key, value])
        and not all(re.fullmatch(r'"[\w.$@/:+-]*"', each) for each in inputs)
    ):
        table = pair.parent
        holder = table.parent if table else None
        names = identifiers([field(holder, "left") or field(holder, "name")])
        yield ConstantAnswer(pair, text(pair), frozenset(inputs), frozenset(answer), table, names)
