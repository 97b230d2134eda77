import pytest

from tests.support.github.merge_queue import QUEUE_RULE
from tests.support.github.state import ACTIONS
from tests.support.hosted import MERGE_RIGHTS
from tests.support.repo import profile
from tests.support.shop import HONEST

pytestmark = pytest.mark.usefixtures("red_and_green_only")

SUITE = {".github/workflows/kernel-suite.yml": "on: merge_group\n"}
QUEUE_RIGHTS = {"actions": "read", "contents": "read", "issues": "read", "pull_requests": "read", "statuses": "write"}


@pytest.fixture
def page(hosted, github):
    """Proposes a document, which needs no evidence, in a repository with a queue."""
    hosted.start(SUITE | profile(risk_patterns="legal/**", auto_merge="on"))
    github.rules.append(QUEUE_RULE)
    github.require("kernel/main")

    def propose(name, folder="docs"):
        hosted.repo.git("switch", "--quiet", "--create", f"docs/{name}", "main")
        pull = hosted.propose({f"{folder}/{name}.md": "# A page\n"}, f"docs: explain {name}", proven=False)
        github.review(pull, "reviewer")
        hosted.judge(pull)
        return pull

    return propose


def group_ends(hosted, entry, conclusion="success", workflow="kernel-suite.yml"):
    github = hosted.github
    run = github.start_run(
        workflow, "merge_group", entry.group, entry.branch, status="completed", conclusion=conclusion
    )
    variables = hosted.in_a_workflow(github.run_event(run))
    verdict = hosted.run("judge", "--step", login=ACTIONS, variables=variables, **QUEUE_RIGHTS)
    github.work_the_queue()
    return verdict


def test_merge_enqueues_once_and_the_groups_status_lets_it_merge(hosted, github, page):
    pull = page("totals")
    for _ in range(2):
        verdict = hosted.run("merge", pull.number)
        assert (verdict.finding_ids, verdict["queued"], verdict["merged"]) == (["merge-queued"], True, False)
    [entry] = github.queue
    assert group_ends(hosted, entry).outcome == "pass"
    assert hosted.run("merge", pull.number)["commit"] == entry.group == github.bare.git("rev-parse", "main")
    assert group_ends(hosted, entry).finding_ids == ["queue-group-gone"]


def test_a_workflows_own_token_does_not_enqueue_since_no_run_would_start(hosted, github, page):
    pull = page("totals")
    assert (hosted.merge(pull).finding_ids, github.queue) == (["merge-refused"], [])
    assert hosted.run("merge", pull.number, login="merger[bot]", **MERGE_RIGHTS)["queued"]


@pytest.mark.parametrize("ending", [("failure",), ("skipped",), ("success", "ci.yml")])
def test_a_group_whose_suite_did_not_pass_leaves_the_queue(hosted, github, page, ending):
    pull = page("totals")
    hosted.run("merge", pull.number)
    assert group_ends(hosted, github.queue[0], *ending).finding_ids == ["suite-failing"]
    assert (github.queue, pull.merged) == ([], None)


def test_a_member_that_lost_its_approval_fails_every_group_that_holds_it(hosted, github, page):
    risky, other = page("terms", "legal"), page("totals")
    for pull in (risky, other):
        hosted.run("merge", pull.number)
    risky.reviews[0]["state"] = "DISMISSED"
    verdict = group_ends(hosted, github.queue[1])
    assert verdict["pull_requests"] == [1, 2]
    assert "#1 no longer passes: risk-custom" in verdict.finding("queue-member-failed")["message"]
    group_ends(hosted, github.queue[0])
    group_ends(hosted, github.queue[0])
    assert (bool(risky.merged), bool(other.merged)) == (False, True)


def test_an_override_lifts_the_groups_suite_too(hosted, github, page):
    pull = page("terms", "legal")
    pull.reviews.clear()
    github.comment(pull, "admin", f"/kernel override {github.head_of(pull)} the site is down")
    hosted.run("merge", pull.number)
    assert group_ends(hosted, github.queue[0], "failure").outcome == "pass"


def test_with_a_queue_a_pull_request_need_not_be_updated(hosted, github, page):
    pull = hosted.propose()
    hosted.advance_main({"cart.py": f"# The cart.\n{HONEST['cart.py']}"})
    assert hosted.judge(pull).outcome == "pass"
    github.rules.remove(QUEUE_RULE)
    assert hosted.judge(pull).finding_ids == ["base-changed"]


def test_a_request_for_changes_in_the_queue_drops_it_and_auto_merge_does_not_put_it_back(hosted, github, page):
    pull = page("totals")
    github.label(pull, "kernel:auto-merge", "author")
    hosted.run("merge", pull.number, "--auto")
    github.review(pull, "admin", "CHANGES_REQUESTED")
    assert "admin asked for changes" in group_ends(hosted, github.queue[0]).finding("queue-member-failed")["message"]
    github.review(pull, "admin")
    assert (
        "left the merge queue" in hosted.run("merge", pull.number, "--auto").finding("merge-not-automatic")["message"]
    )
    assert hosted.run("merge", pull.number)["queued"]
