import pytest

from tests.support.github.state import ACTIONS
from tests.support.repo import kernel
from tests.support.shop import CART, TESTS

pytestmark = pytest.mark.usefixtures("red_and_green_only")

BROKEN = {"cart.py": CART.replace("sum(prices)", "0")}
USES_TOTAL = {"tests/test_large.py": TESTS.replace("[20, 30]) == 50", "[100, 100]) == 200")}


def test_a_pull_request_is_proven_again_when_the_base_has_begun_to_use_what_it_changes(hosted):
    pull = hosted.propose()
    hosted.judge(pull)
    hosted.advance_main(USES_TOTAL)
    assert "tests/test_large.py, which uses `total` in cart.py" in hosted.merge(pull).finding("base-changed")["message"]


@pytest.mark.parametrize(("files", "ids"), [({}, []), (BROKEN, ["suite-failing"])])
def test_the_suite_runs_on_the_commit(shop, files, ids):
    head = shop.commit("fix: adjust the cart", files)
    verdict = kernel("suite", shop)
    assert (verdict.finding_ids, verdict["commit"]) == (ids, head)


def test_a_suite_that_cannot_run_has_not_passed(shop):
    shop.commit("chore: break the set-up", {"AGENTS.md": "## Project Profile\n\n- setup command: `false`\n"})
    assert kernel("suite", shop).finding_ids == ["suite-failing"]


@pytest.mark.parametrize(
    ("base", "member", "found"),
    [
        ({}, BROKEN, ("blocked", "suite-failing")),
        (BROKEN, {"tax.py": "RATE = 5\n"}, ("pass", "tdd-base-failing")),
        ({}, {"README.md": "# Shop\n"}, ("pass", "suite-not-run")),
    ],
)
def test_a_group_answers_only_for_what_it_breaks(hosted, github, base, member, found):
    entry = github.enqueue(hosted.propose(member, base_files=base, proven=False), "author")
    variables = hosted.in_a_workflow(github.group_event(entry)) | {"GITHUB_SHA": entry.group}
    verdict = hosted.run("suite", "--step", login=ACTIONS, variables=variables, contents="read")
    assert (verdict.outcome, *verdict.finding_ids, verdict["commit"]) == (*found, entry.group)


def test_one_corrective_flow_is_open_at_a_time(hosted, github):
    def repair(commit):
        verdict = hosted.run("flow repair", commit * 40, "--failure", "``` @admin", login=ACTIONS, issues="write")
        return verdict["flow"], verdict["opened"]

    hosted.start()
    assert [repair("a"), repair("b")] == [(1, True), (1, False)]
    assert "````text\n``` @admin\n````" in github.issues[1].body
    github.comment(github.issues[1], "reviewer", "/kernel confirm")
    assert hosted.run("flow status")["stage"] == "tasks"
    github.edit_issue(github.issues[1], state="closed")
    assert [repair("a"), repair("b")] == [(1, False), (2, True)]
