"""What tests owe a changed function, and what they do not."""

from textwrap import dedent

import pytest

from tests.support.repo import analysis_of, kernel, profile
from tests.support.shop import CART, DISCOUNT_TEST, HONEST, SHOP, TESTS, WITH_DISCOUNT
from tests.support.stacks import CARGO, GO, MAVEN

MEDIAN = "def median(xs):\n    xs = sorted(xs)\n    return xs[len(xs) // 2]\n"


def check(repo, code, test="pass", *, base=None, message="feat: add discounts"):
    """Judge the honest discount, with more code beside it and one more test."""
    tests = f"import cart\n{TESTS}{DISCOUNT_TEST}\n\ndef test_more():\n    {test}\n"
    repo.start(SHOP | (base or {}))
    repo.commit(message, {"cart.py": f"{WITH_DISCOUNT}\n\n{dedent(code)}", "tests/test_cart.py": tests})
    return kernel("check", repo, "--only", "tdd")


def test_a_function_that_no_test_runs_blocks_with_its_lines(repo):
    verdict = check(repo, MEDIAN)
    assert (verdict.outcome, verdict.functions) == ("blocked", {"total": "tested", "median": "not-covered"})
    assert "lines 7, 8 of median()" in verdict.finding("tdd-not-covered")["message"]


@pytest.mark.parametrize("test", ["cart.median([6, 1, 2])", "assert cart.median([6, 1, 2]) is not None"])
def test_a_result_that_nothing_asserts_blocks_and_shows_a_mutant(repo, test):
    verdict = check(repo, MEDIAN, test)
    assert verdict.outcome == "blocked"
    assert "` -> `" in verdict.finding("tdd-not-asserted")["message"]


def test_a_mock_of_the_unit_itself_runs_nothing(repo):
    test = "with __import__('unittest.mock').mock.patch('cart.median', return_value=2): assert cart.median([2]) == 2"
    assert check(repo, MEDIAN, test).functions["median"] == "not-covered"


def test_a_survivor_beside_a_kill_is_a_note(repo):
    verdict = check(repo, "def is_adult(age):\n    return age >= 18\n", "assert cart.is_adult(30)")
    assert (verdict.outcome, verdict.finding("tdd-mutant-survived")["outcome"]) == ("pass", "note")


def test_a_subprocess_counts(repo):
    program = "[__import__('sys').executable, '-c', 'import cart; print(cart.median([6, 1, 2]))']"
    verdict = check(repo, MEDIAN, f"assert __import__('subprocess').check_output({program}) == b'2\\n'")
    assert (verdict.outcome, verdict.functions["median"]) == ("pass", "tested")


def test_an_unchanged_test_file_counts(repo):
    old = "import cart\n\n\ndef test_median():\n    assert cart.median([6, 1, 2]) == 2\n"
    base = {"cart.py": f"{CART}\n\ndef median(xs):\n    return sorted(xs)[1]\n", "tests/test_median.py": old}
    assert check(repo, MEDIAN, base=base).functions["median"] == "tested"


@pytest.mark.parametrize(("test", "state"), [("pass", "not-asserted"), ("assert cart.RATES['de'] == 19", "tested")])
def test_a_table_at_module_level_counts(repo, test, state):
    assert check(repo, "RATES = {'de': 19, 'fr': 20, 'it': 22}\n", test).functions["RATES"] == state


def test_what_reviewers_ask_no_tests_for_is_exempt(repo):
    code = """
        import logging
        import shutil
        import sys


        class Till:
            def __repr__(self):
                return f"Till({id(self)})"


        def back_up(path):
            shutil.copy(path, "backup")


        def halve(amount):
            logging.debug("halving %s", amount)
            if amount < 0:
                message = f"{amount} is negative"
                raise ValueError(message)
            if sys.platform == "win32":
                return amount >> 1
            return amount // 2
    """
    verdict = check(repo, code, "assert cart.halve(8) == 4")
    assert verdict.outcome == "pass"
    assert verdict.functions == {"total": "tested", "Till.__repr__": "exempt", "back_up": "exempt", "halve": "tested"}


def test_the_condition_of_a_guard_is_not_exempt(repo):
    code = "def verify(amount):\n    if amount < 0:\n        raise ValueError(amount)\n"
    assert check(repo, code, "cart.verify(5)").functions["verify"] == "not-asserted"


def test_moved_code_is_exempt(repo):
    repo.start(SHOP | {"old.py": MEDIAN}).commit("feat: add discounts", HONEST | {"old.py": None, "new.py": MEDIAN})
    assert kernel("check", repo, "--only", "tdd").functions == {"total": "tested"}


def test_a_new_statement_is_told_from_an_old_one_that_is_spelled_the_same(repo):
    old = "def fee(days):\n    due = days * 25\n    if days < 0:\n        return 0\n    return due\n"
    new = old.replace("    due =", "    if days == 1:\n        return 0\n    due =")
    repo.start({"fee.py": old}).commit("feat: forgive one day", {"fee.py": new})
    [changed] = analysis_of(repo).changed_functions
    assert [each.statement.node.start_point.row + 1 for each in changed.statements] == [2, 3]


def test_a_new_pragma_waits(repo):
    verdict = check(repo, MEDIAN.replace(":\n", ":  # pragma: no cover\n", 1))
    assert (verdict.outcome, verdict.finding("tdd-coverage-pragma")["line"]) == ("waiting", 6)


def test_a_pragma_of_the_base_is_honoured(repo):
    marked = MEDIAN.replace(":\n", ":  # pragma: no cover\n", 1)
    verdict = check(repo, marked, base={"cart.py": f"{CART}\n\n{marked.replace('// 2', '- 1')}"})
    assert (verdict.outcome, verdict.functions["median"]) == ("pass", "exempt")


def test_a_stub_waits(repo):
    verdict = check(repo, "def is_valid(card):\n    return True\n", "assert cart.is_valid('4242')")
    assert (verdict.outcome, verdict.finding("tdd-stub")["line"]) == ("waiting", 6)


def test_an_override_may_return_a_constant(repo):
    code = "class Everything(set):\n    def __contains__(self, item):\n        return True\n"
    assert check(repo, code, "assert 1 in cart.Everything()").outcome == "pass"


@pytest.mark.parametrize(("caught", "outcome"), [("Exception", "waiting"), ("ValueError", "pass")])
def test_a_catch_all_waits(repo, caught, outcome):
    code = f"def parse(text):\n    try:\n        return int(text)\n    except {caught}:\n        return 0\n"
    verdict = check(repo, code, "assert (cart.parse('7'), cart.parse('x')) == (7, 0)")
    assert (verdict.outcome, "tdd-error-hidden" in verdict.finding_ids) == (outcome, outcome == "waiting")


def test_an_edited_expectation_is_shown_as_old_and_new(shop):
    files = {"cart.py": CART.replace("sum(prices)", "sum(prices) + 5"), "tests/test_cart.py": TESTS.replace("50", "55")}
    shop.commit("feat: add postage", files)
    verdict = kernel("check", shop)
    message = verdict.finding("tdd-expectation-edited")["message"]
    assert (verdict.outcome, "50" in message, "55" in message) == ("pass", True, True)


def test_a_waiver_leaves_an_untested_function_to_a_person(repo):
    verdict = check(repo, MEDIAN, message="feat: add discounts\n\nTDD-Waiver: it needs the till's hardware")
    assert (verdict.outcome, verdict.finding("tdd-not-covered")["outcome"]) == ("waiting", "waiting")


def test_the_report_mode_only_gives_notes(repo):
    verdict = check(repo, MEDIAN, base=profile(mutation_check="report"))
    assert (verdict.outcome, verdict.finding("tdd-not-covered")["outcome"]) == ("pass", "note")


def test_the_off_mode_measures_nothing(repo):
    verdict = check(repo, MEDIAN, base=profile(mutation_check="off"))
    assert (verdict.outcome, verdict.functions, verdict.finding_ids) == ("pass", {}, [])


def test_a_runner_that_only_reports_leaves_functions_not_measured(repo):
    script = "import cart\nprint('1..1')\nprint('ok' if cart.total([AMOUNT]) == WANT else 'not ok', '1 total')\n"
    base = {"cart.py": CART, "tests/run.py": script.replace("AMOUNT", "5").replace("WANT", "5")}
    repo.start(base | profile(test_command="PYTHONPATH=. python -B tests/run.py"))
    change = {"cart.py": WITH_DISCOUNT, "tests/run.py": script.replace("AMOUNT", "200").replace("WANT", "180")}
    repo.commit("feat: add discounts", change)
    verdict = kernel("check", repo)
    assert (verdict.functions, verdict.finding("tdd-not-measured")["outcome"]) == ({"total": "not-measured"}, "note")


def test_a_test_that_probes_break_does_not_sway_green(repo):
    test = "assert cart.median([6, 1, 2]) == 2 and len(open(cart.__file__).read()) < 200"
    verdict = check(repo, MEDIAN, test)
    assert (verdict.outcome, verdict.result, verdict.functions["median"]) == ("pass", "proven", "not-measured")


@pytest.mark.parametrize(
    ("stack", "declaration"),
    [
        (GO, "var rates = []int{19, 20, 22}\n"),
        (CARGO, "pub const RATES: [u32; 3] = [19, 20, 22];\n"),
        pytest.param(MAVEN, "  static final int[] RATES = {19, 20, 22};\n", marks=pytest.mark.thorough),
    ],
    ids=["go", "rust", "java"],
)
def test_a_compiled_table_that_no_test_reads_is_not_asserted(repo, stack, declaration):
    change = stack.change()
    start = stack.function.partition("NAME")[0]
    change[stack.code_path] = change[stack.code_path].replace(start, declaration + start, 1)
    stack.start(repo).commit("feat: add discounts", change)
    assert list(kernel("check", repo).functions.values()) == ["not-asserted", "tested"]


def test_a_mutant_that_does_not_compile_is_no_kill(repo):
    """Go cannot subtract strings, and nothing in this function's text says that `a + b` joins two."""
    change = GO.change(GO.asserts("total", 200, 180), "Label(1)")
    change[GO.code_path] += (
        'type name = string\n\nvar names = []name{"a", "b"}\n\n'
        "func Label(n int) name {\n\ta, b := names[0], names[1]\n\tjoined := a + b\n"
        '\tif n > 0 {\n\t\tjoined += "s"\n\t}\n\treturn joined\n}\n'
    )
    GO.start(repo).commit("feat: add discounts", change)
    assert kernel("check", repo).functions["Label"] == "not-asserted"


def test_a_branch_that_is_not_written_yet_waits(repo):
    body = f"if amount == 7 {{ todo!() }}\n    {CARGO.discounted}"
    CARGO.start(repo).commit("feat: add discounts", CARGO.change(body=body))
    assert kernel("check", repo).finding("tdd-stub")["outcome"] == "waiting"
