"""Any other command, through JUnit XML or TAP."""

import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import CART, SHOP
from thin_kernel.languages.other.tap import read_tap

SMALL = '<testcase classname="cart" name="small"/>'
SCRIPT = """\
if [ "$(sh total.sh 200)" = 180 ]; then cat tests/green; else cat tests/red; exit 1; fi
"""


def judge(repo, green, red, command="sh tests/run.sh > {report}"):
    repo.start({"total.sh": "echo $1\n", "tests/run.sh": SCRIPT, "report.xml": green} | profile(test_command=command))
    repo.commit("feat: add discounts", {"total.sh": "echo $(($1 * 9 / 10))\n", "tests/green": green, "tests/red": red})
    return kernel("check", repo, "--only", "tdd")


@pytest.mark.parametrize(
    ("frame", "fault", "kind"),
    [
        ('<testsuite failures="0" tests="9">{}</testsuite>', "<failure/>", "assertion"),
        ("\ufeff<?xml version='1.0'?><testsuites>{}</testsuites>", '<error message="boom"/>', "exception"),
        ("<testsuites><testsuite><testsuite>{}</testsuite></testsuite></testsuites>", "<failure/>" * 2, "assertion"),
    ],
)
def test_junit_in_its_many_shapes(repo, frame, fault, kind):
    case = SMALL + '<testcase classname="cart" name="discount">{}</testcase>'
    assert judge(repo, frame.format(case.format("")), frame.format(case.format(fault))).red == {"cart > discount": kind}


def test_several_reports_in_a_folder_and_the_worst_outcome_wins(repo):
    command = "mkdir {report}; cp tests/green {report}/z.xml; sh tests/run.sh > {report}/a.xml"
    red = '<testsuite><testcase classname="cart" name="small"><failure/></testcase></testsuite>'
    assert judge(repo, f"<testsuite>{SMALL}</testsuite>", red, command).red == {"cart > small": "assertion"}


def test_a_test_that_the_base_does_not_report_is_not_red(repo):
    green = f'<testsuite>{SMALL}<testcase name="discount"/></testsuite>'
    assert judge(repo, green, f"<testsuite>{SMALL}</testsuite>").result == "unproven"


@pytest.mark.parametrize("command", ["sh tests/run.sh", "sh tests/run.sh > {report}"])
def test_tap_knows_a_test_by_its_description(repo, command):
    green, red = "1..2\nok 1 - small\nok 2 - discount\n", "TAP version 13\nnot ok 1 discount\n# got 200\n1..1\n"
    assert judge(repo, green, red, command).red == {"discount": "assertion"}


@pytest.mark.parametrize("text", ["1..2\nok 1 a\n", "TAP version 13\nok 1 a\n", "1..1\nok 1 a\nBail out!\n"])
def test_tap_that_was_cut_short_is_not_complete(text):
    assert not read_tap(text).complete


def test_tap_skips_and_todos_are_neutral():
    report = read_tap("1..3\nok 1 a # SKIP no db\nnot ok 2 b # TODO later\n    not ok 1 inner\nok 3 c\n")
    assert [(result.id, result.status) for result in report.results] == [
        ("a", "skipped"),
        ("b", "skipped"),
        ("c", "passed"),
    ]


def test_a_command_with_no_report_is_shown_how_to_add_one_and_a_committed_one_is_not_read(repo):
    finding = judge(repo, f"<testsuite>{SMALL}</testsuite>", "", "sh tests/run.sh").finding("tdd-inconclusive")
    assert finding["outcome"] == "error"
    assert "JUnit XML or TAP to {report}" in finding["next"]


def test_a_truncated_report_is_an_error(repo):
    assert "not well formed" in judge(repo, f"<testsuite>{SMALL}", "").finding("tdd-inconclusive")["message"]


def test_a_report_that_passes_does_not_outweigh_the_exit_code(repo):
    report = f"<testsuite>{SMALL}</testsuite>"
    assert judge(repo, report, report, "sh tests/run.sh > {report}; exit 1").result == "failing"


@pytest.mark.parametrize("colour", ["\x1b[31m", "&#x1b;[31m", "&#27;[1;31m", "\x07"])
def test_a_colour_code_in_junit_is_dropped(repo, colour):
    case = '<testsuite><testcase name="discount">{}</testcase></testsuite>'
    assert judge(repo, case.format(""), case.format(f'<failure message="{colour}no"/>')).result == "proven"


def test_a_test_that_junit_lists_as_failed_and_then_passed_was_retried(repo):
    retried = '<testcase name="ping"><failure/></testcase><testcase name="ping"/>'
    case = f'<testsuite>{retried}<testcase name="discount">{{}}</testcase></testsuite>'
    verdict = judge(repo, case.format(""), case.format("<failure/>"))
    assert (list(verdict.red), verdict.finding_ids) == (["discount"], ["tdd-flaky"])


@pytest.mark.parametrize(("imported", "red"), [("tax", ["missing"]), ("total", [])])
def test_a_test_that_cannot_load_on_the_base_is_missing_in_a_report(repo, imported, red):
    repo.start(SHOP | profile(test_command='env -i PATH="$PATH" python -m pytest --junitxml={report}'))
    tests = f"from cart import tax, total\n\n\ndef test_new():\n    assert {imported}([]) == 0\n"
    repo.commit("feat: add tax", {"cart.py": CART + CART.replace("total", "tax"), "tests/test_new.py": tests})
    assert list(kernel("check", repo, "--only", "tdd").red.values()) == red
