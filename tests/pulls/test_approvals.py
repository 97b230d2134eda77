import pytest

from tests.support.hosted import RISKY
from tests.support.repo import profile
from tests.support.shop import HONEST, WITH_DISCOUNT

pytestmark = pytest.mark.usefixtures("red_and_green_only")

UNTESTED = {"cart.py": WITH_DISCOUNT}


@pytest.fixture
def risky(hosted):
    return hosted.propose(RISKY)


def why_ignored(verdict):
    assert verdict.outcome != "pass"
    return verdict.finding("approval-ignored")["message"]


def test_low_risk_needs_no_approval(hosted):
    verdict = hosted.judge(hosted.propose())
    assert (verdict.outcome, verdict.result, verdict["approver"]) == ("pass", "proven", None)


def test_an_approval_turns_the_status_green_and_its_dismissal_turns_it_back(hosted, github, risky):
    assert hosted.judge(risky).outcome == "waiting"
    review = github.review(risky, "reviewer")
    github.review(risky, "reviewer", "COMMENTED")
    verdict = hosted.judge(risky)
    assert (verdict.outcome, verdict["approver"], verdict.categories) == ("pass", "reviewer", ["auth"])
    review["state"] = "DISMISSED"
    assert hosted.judge(risky).outcome == "waiting"


def test_dismissing_a_later_request_for_changes_does_not_bring_the_approval_back(hosted, github, risky):
    github.review(risky, "reviewer")
    github.review(risky, "reviewer", "CHANGES_REQUESTED")["state"] = "DISMISSED"
    assert hosted.judge(risky).outcome == "waiting"


def test_a_push_makes_an_approval_stale(hosted, github, risky):
    github.review(risky, "reviewer")
    hosted.push(risky, {"auth.py": "ROUNDS = 1\n"})
    assert "reviewer does not count: it is stale, since it was for" in why_ignored(hosted.judge(risky))


def test_a_force_push_makes_it_stale_even_when_the_review_is_pointed_at_the_new_head(hosted, github, risky):
    github.review(risky, "reviewer")
    github.event(risky, "head_ref_force_pushed", "author")
    assert "a force-push came after it" in why_ignored(hosted.judge(risky))


def test_a_clean_merge_of_the_base_keeps_an_approval_and_one_with_extras_does_not(hosted, github, repo, risky):
    github.review(risky, "reviewer")
    hosted.advance_main({"tax.py": "RATE = 5\n"})
    assert hosted.run("sync").outcome == "pass"
    hosted.prove(risky)
    assert hosted.judge(risky).outcome == "pass"
    hosted.advance_main({"tax.py": "RATE = 6\n"})
    repo.git("merge", "--quiet", "--no-commit", "main")
    hosted.push(risky, {"auth.py": "ROUNDS = 1\n"}, "Merge main")
    assert "stale" in why_ignored(hosted.judge(risky))


def test_only_a_person_with_write_access_counts(hosted, github, risky):
    github.roles["helper[bot]"] = "write"
    for login in (None, "Copilot", "outsider", "helper[bot]"):
        github.review(risky, login)
    github.review(risky, "reviewer")["commit_id"] = None
    github.review(risky, "admin")["user"]["login"] = "Author"
    verdict = hosted.judge(risky)
    assert (verdict.outcome, verdict.finding_ids.count("approval-ignored")) == ("waiting", 5)


def test_an_approval_on_the_second_page_counts(hosted, github, risky):
    risky.reviews += [github.review(risky, "outsider", "COMMENTED")] * 120
    github.review(risky, "reviewer")
    assert hosted.judge(risky).outcome == "pass"


@pytest.mark.parametrize(
    ("files", "message", "waits_for"),
    [
        (
            UNTESTED,
            "feat: add discounts\n\nTDD-Waiver: needs a till\n\nCo-Authored-By: T <t@example.invalid>",
            "tdd-waived",
        ),
        ({"cart.py": "def total(prices):\n    return sum(list(prices))\n"}, "refactor: copy", "tdd-preserved"),
        (HONEST | {"conftest.py": "collect_ignore = ['tests/old.py']\n"}, "feat: add discounts", "tamper-harness"),
    ],
)
def test_waivers_refactors_and_tampering_wait_for_the_same_approval(hosted, github, files, message, waits_for):
    pull = hosted.propose(files, message)
    assert hosted.judge(pull).finding(waits_for)["outcome"] == "waiting"
    github.review(pull, "reviewer")
    verdict = hosted.judge(pull)
    waiver = {"reason": "needs a till", "approver": "reviewer"} if waits_for == "tdd-waived" else None
    assert (verdict.outcome, verdict["waiver"]) == ("pass", waiver)


def test_an_approval_does_not_unblock_an_unproven_change_and_a_persons_waiver_does(hosted, github):
    pull = hosted.propose(UNTESTED)
    command = f"/kernel waive {github.head_of(pull)} the till is not here"
    github.review(pull, "reviewer")
    for login in ("author", "outsider"):
        github.comment(pull, login, command)
    github.comment(pull, "admin", command)["updated_at"] = github.now()
    assert hosted.judge(pull).outcome == "blocked"
    github.comment(pull, "reviewer", command + "\r\n")
    verdict = hosted.judge(pull)
    assert (verdict.outcome, verdict.result) == ("pass", "waived")
    assert '"waiver": {"reason": "the till is not here", "approver": "reviewer"}' in pull.comments[3]["body"]
    hosted.push(pull, {"cart.py": WITH_DISCOUNT.replace("9", "1")})
    assert hosted.judge(pull).outcome == "blocked"


def test_a_solo_maintainer_approves_their_own_by_comment(hosted, github):
    pull = hosted.propose(RISKY, base_files=profile(solo_maintainer="author"))
    github.comment(pull, "author", f"/kernel approve {github.head_of(pull)[:7]}")
    assert "at least 12 characters" in why_ignored(hosted.judge(pull))
    assert f"`/kernel approve {github.head_of(pull)}`" in pull.comments[1]["body"]
    github.comment(pull, "author", f"/kernel approve {github.head_of(pull)}")
    assert hosted.judge(pull)["approver"] == "author"


@pytest.mark.parametrize("base_files", [{}, profile(test_timeout="soon")], ids=["readable", "unreadable"])
def test_a_change_cannot_name_its_own_solo_maintainer(hosted, github, base_files):
    pull = hosted.propose(HONEST | profile(solo_maintainer="author"), base_files=base_files)
    github.comment(pull, "author", f"/kernel approve {github.head_of(pull)}")
    assert "solo maintainer" in why_ignored(hosted.judge(pull))


def test_the_author_cannot_take_back_the_label_and_another_writer_can(hosted, github):
    pull = hosted.propose(labels=["risk:high"])
    github.label(pull, "risk:high", "author", on=False)
    assert hosted.judge(pull).categories == ["declared"]
    github.label(pull, "risk:high", "reviewer")
    github.label(pull, "risk:high", "reviewer", on=False)
    assert hosted.judge(pull).outcome == "pass"


def test_the_one_step_action_reads_live_labels_and_approvals(hosted, github):
    pull = hosted.propose(proven=False)
    payload = github.pull_event(pull)
    github.label(pull, "risk:high", "reviewer")
    assert hosted.step(pull, payload=payload, pull_requests="read").outcome == "waiting"
    github.review(pull, "reviewer")
    assert hosted.step(pull, payload=payload, pull_requests="read").outcome == "pass"
    assert hosted.step(pull).finding_ids == ["risk-declared", "approvals-unread"]


@pytest.mark.parametrize("branch", ["feat/cart-discounts", "feat/same-commit"])
def test_a_second_pull_request_does_not_shed_the_label(hosted, github, repo, branch):
    first = hosted.propose(proven=False)
    github.label(first, "risk:high", "reviewer")
    github.head_of(first)
    first.state = "closed" if branch == first.branch else "open"
    repo.git("switch", "--quiet", "--force-create", branch)
    second = github.open_pull(repo)
    hosted.prove(second)
    assert hosted.judge(second).finding_ids == ["risk-declared"]


def test_a_later_request_for_changes_takes_a_waiver_back(hosted, github):
    pull = hosted.propose(UNTESTED)
    github.comment(pull, "reviewer", f"/kernel waive {github.head_of(pull)} no till")
    github.review(pull, "reviewer", "CHANGES_REQUESTED")
    assert "asked for changes since" in why_ignored(hosted.judge(pull))
