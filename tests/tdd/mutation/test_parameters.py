"""An old function gains an option. Its old tests kill most mutants, so one more mutant ignores the option."""

import pytest

from tests.support.repo import kernel
from tests.support.shop import SHOP
from tests.support.stacks import STACKS

LABEL = "def label(items):\n    if not items:\n        return ''\n    return f\"{items[0]} and {items[1]}\"\n"
LABEL_TESTS = "from label import label\n\n\ndef test_two():\n    assert label('ab') == 'a and b'\n"
IN_A_TEMPLATE = LABEL.replace("(items)", '(items, word: str = "and")').replace(" and {", " {word} {")
IN_AN_ELIF = LABEL.replace("(items)", "(items, word='and')").replace(
    "    return f", "    elif word != 'and':\n        items = items[::-1]\n    return f"
)


def survivors(verdict):
    return "".join(each["message"] for each in verdict["findings"] if each["id"] == "tdd-mutant-survived")


@pytest.mark.parametrize(
    ("code", "expected", "ignored"),
    [
        (IN_A_TEMPLATE, "", '{items[0]} {"and"} {items[1]}'),
        (IN_A_TEMPLATE, " == 'a or b'", None),
        (IN_AN_ELIF, " == 'b and a'", None),
    ],
    ids=["a weak test", "a real test", "read in an elif"],
)
def test_a_new_parameter_that_no_test_checks_is_a_note(repo, code, expected, ignored):
    repo.start(SHOP | {"label.py": LABEL, "tests/test_label.py": LABEL_TESTS})
    test = f"\n\ndef test_word():\n    assert label('ab', word='or'){expected}\n"
    repo.commit("feat: choose the word", {"label.py": code, "tests/test_label.py": LABEL_TESTS + test})
    verdict = kernel("check", repo, "--only", "tdd")
    assert (verdict.outcome, verdict.functions) == ("pass", {"label": "tested"})
    assert ignored in survivors(verdict) if ignored else not survivors(verdict)


@pytest.mark.parametrize(
    ("name", "parameter", "argument", "default"),
    [
        ("node-test", "{ fee = 0 } = {}", "{ fee: 5 }", "0"),
        pytest.param("node-test", "fee = 0", "5", "0", marks=pytest.mark.thorough),
        pytest.param("vitest", "fee?: number", "5", "undefined", marks=pytest.mark.thorough),
    ],
)
def test_javascript_options_are_ignored_one_function_at_a_time(repo, name, parameter, argument, default):
    stack = STACKS[name]
    old = [("small", f"{stack.asserts('total', 50, 50)} {stack.asserts('tax', 50, 50)}")]
    before = stack.tree([("total", "amount"), ("tax", "amount")], old, uses=("total", "tax"))
    stack.start(repo, before)
    new = ("fee", f"{stack.asserts('total', f'50, {argument}', 55)} {stack.calls('tax', f'50, {argument}')}")
    body = "amount + Number(fee ?? 0)"
    after = stack.tree([("total", body), ("tax", body)], [*old, new], uses=("total", "tax"))
    # The line before the statement has no semicolon, so the switch must not begin with a bracket.
    code = after[stack.code_path].replace("  return", "  void amount\n  return")
    signature = "(amount: number" if name == "vitest" else "(amount"
    repo.commit("feat: add fees", after | {stack.code_path: code.replace(signature, f"{signature}, {parameter}")})
    notes = [each["message"] for each in kernel("check", repo)["findings"] if each["id"] == "tdd-mutant-survived"]
    assert ["tax()" in note for note in notes if f"Number({default} ?? 0)" in note] == [True]
