import re

import pytest
import responses
from markdown_it import MarkdownIt

from tests.support.github import mishaps
from tests.support.github.rest import refuse
from tests.support.github.state import ACTIONS, FORMER_NAME, NAME
from tests.support.hosted import JUDGE_RIGHTS, RISKY
from tests.support.repo import profile
from tests.support.shop import HONEST, TESTS, WITH_DISCOUNT
from thin_kernel.pulls import judge
from thin_kernel.records.verdict import VerdictRecord

pytestmark = pytest.mark.usefixtures("red_and_green_only")


def ours(pull):
    return [comment["body"] for comment in pull.comments if comment["user"]["login"] == ACTIONS]


def test_the_comment_gives_the_verdict_the_next_step_and_then_the_evidence(hosted, github):
    pull = hosted.propose(RISKY)
    assert "approve" not in hosted.judge(pull).finding("risk-auth")["next"]
    [body] = ours(pull)
    tree = hosted.repo.git("rev-parse", "HEAD^{tree}")
    parts = [
        "waiting for a person",
        "approves it",
        "<details>",
        "test_discount` (assertion)",
        "`python -m pytest`",
        "exited with 0",
        tree,
    ]
    assert [body.rindex(part) for part in parts[:4]] == sorted(body.rindex(part) for part in parts[:4])
    assert all(part in body for part in parts)


def test_our_comment_is_found_on_page_three_and_a_look_alike_is_left_alone(hosted, github):
    pull = hosted.propose(RISKY)
    fake = github.comment(pull, "outsider", f"{VerdictRecord.marker()}{{}} -->\n## Thin Kernel: pass")
    pull.comments += [github.comment(pull, "outsider", "ping")] * 210
    hosted.judge(pull)
    github.review(pull, "reviewer")
    hosted.judge(pull)
    [body] = ours(pull)
    assert "Thin Kernel: pass" in body
    assert fake["updated_at"] == fake["created_at"]


def test_hundreds_of_findings_are_cut_and_the_marker_and_verdict_stay(hosted):
    tests = {f"tests/{'deep/' * 30}test_{number}.py": TESTS.replace("50", str(number)) for number in range(200)}
    hosted.start(tests | profile(test_command="pytest tests/test_cart.py"))
    pull = hosted.propose(dict.fromkeys(tests), "test: tidy up")
    assert len(hosted.judge(pull).finding_ids) == 200
    [body] = ours(pull)
    assert body.startswith(VerdictRecord.marker())
    assert "waiting for a person" in body
    assert "more did not fit" in body


def test_users_text_stays_text_in_the_comment_and_the_status(hosted, github):
    reason = "--> <img src=x> @reviewer [a](b) \U0001f600" + "x" * 200
    pull = hosted.propose({"cart.py": WITH_DISCOUNT}, f"feat: add discounts\n\nTDD-Waiver: {reason}")
    assert hosted.judge(pull)["waiver"]["reason"] == reason
    html = MarkdownIt().render(ours(pull)[0])
    assert ("<img" in html, '<a href="b"' in html, "@reviewer" in html.partition("-->")[2]) == (False, False, False)


def test_a_dismissal_while_it_judges_is_seen_before_the_success(hosted, github):
    pull = hosted.propose(RISKY)
    review = github.review(pull, "reviewer")
    github.before["GET", "/artifacts"] = lambda: review.update(state="DISMISSED")
    assert hosted.judge(pull).outcome == "waiting"
    assert "success" not in [status["state"] for status in github.statuses[github.head_of(pull)]]
    assert len(ours(pull)) == 1


def test_a_crash_replaces_an_old_success(hosted, github, monkeypatch):
    pull = hosted.propose()
    hosted.judge(pull)
    monkeypatch.delenv("KERNEL_DEBUG")
    monkeypatch.setattr(judge, "judge_pull", None)
    assert hosted.judge(pull).finding_ids == ["internal-error"]


@pytest.mark.parametrize("path", ["runs", "artifacts", "permission"])
def test_a_server_error_on_any_read_is_an_error(hosted, github, path):
    pull = hosted.propose(RISKY)
    github.review(pull, "outsider")
    with responses.RequestsMock(passthru_prefixes=(github.url,)) as faults:
        faults.get(re.compile(rf".*/{path}(\?.*)?$"), status=502)
        assert hosted.judge(pull).finding("github-failed")["outcome"] == "error"


def test_a_comment_whose_answer_is_lost_is_not_posted_twice(hosted, github):
    def post_and_fail():
        github.comment(pull, ACTIONS, VerdictRecord.marker())
        refuse(502, "Bad Gateway")

    pull = hosted.propose()
    github.before["POST", "/comments"] = post_and_fail
    assert hosted.judge(pull).finding_ids == ["comment-failed"]
    assert hosted.judge(pull).finding_ids == []
    assert len(ours(pull)) == 1


@pytest.mark.parametrize("home", ["outsider/shop", NAME])
def test_a_forks_pull_request_is_found_by_its_head(hosted, github, home):
    hosted.start()
    github.open_pull(hosted.repo.start({}, "feat/other-work"))
    hosted.repo.git("switch", "--quiet", "feat/cart-discounts")
    pull = hosted.propose(HONEST, author="outsider", fork=True)
    github.review(pull, "reviewer")
    variables = hosted.in_a_workflow(
        {"workflow_run": github.runs[-1] | {"pull_requests": [], "head_repository": {"full_name": home}}}
    )
    verdict = hosted.run("judge", "--step", login=ACTIONS, variables=variables, **JUDGE_RIGHTS)
    assert (verdict["pull_requests"], github.status_of(pull)) == ([2], "success")


def test_a_closed_pull_request_gets_nothing(hosted, github):
    pull = hosted.propose(proven=False)
    github.head_of(pull)
    pull.state = "closed"
    assert hosted.run("judge", 1).finding_ids == ["pull-request-closed"]
    assert (github.statuses, pull.comments) == ({}, [])


def test_an_old_success_is_voided_even_when_the_pull_request_cannot_be_read(hosted, github):
    pull = hosted.propose()
    hosted.judge(pull)
    variables = hosted.in_a_workflow({"workflow_run": github.runs[-1] | {"pull_requests": [github.pull_json(pull)]}})
    github.before["QUERY", "Snapshot"] = lambda: refuse(401, "Bad credentials")
    assert hosted.run("judge", 1, "--step", login=ACTIONS, variables=variables, **JUDGE_RIGHTS).outcome == "error"
    assert github.status_of(pull) == "error"


def test_a_locked_conversation_does_not_decide_the_status(hosted):
    pull = hosted.propose()
    pull.locked = True
    verdict = hosted.judge(pull)
    assert (verdict.outcome, verdict.finding_ids, pull.comments) == ("pass", ["comment-failed"], [])


def test_an_honest_pull_request_passes_through_one_fault_on_each_kind_of_request(hosted, github):
    pull = hosted.propose()
    github.mishaps = {
        ("GET", "/info/refs"): [mishaps.bad_gateway],
        ("GET", f"/blobs/{github.artifacts[-1]['id']}"): [mishaps.bad_gateway],
        ("QUERY", "Snapshot"): [mishaps.empty, mishaps.halved],
        ("GET", "/runs"): [mishaps.halved],
        ("POST", f"/statuses/{github.head_of(pull)}"): [mishaps.cut_short],
    }
    assert hosted.judge(pull).outcome == "pass"
    assert not any(github.mishaps.values())


def test_a_renamed_repository_is_judged_and_merged_under_its_former_name(hosted, github):
    pull = hosted.propose()
    hosted.repo.git("remote", "set-url", "origin", f"{github.url}/{FORMER_NAME}")
    assert (hosted.judge(pull).outcome, len(ours(pull))) == ("pass", 1)
    assert hosted.merge(pull)["commit"] == pull.merged


def test_a_pull_request_that_is_pushed_to_during_every_judgement_never_passes(hosted, github, repo):
    pull = hosted.propose({"docs/cart.md": "# Cart\n"}, "docs: explain the cart", proven=False)

    def push_meanwhile(carry_out):
        repo.commit("docs: explain it again")
        github.push(repo, pull.branch)
        return carry_out()

    github.mishaps["QUERY", "Snapshot"] = [push_meanwhile] * 20
    assert hosted.run("judge", pull.number).finding_ids == ["pull-request-changing"]
    assert "success" not in [status["state"] for posted in github.statuses.values() for status in posted]
