import pytest

from tests.support.github import mishaps
from tests.support.github.rest import refuse
from tests.support.hosted import RISKY
from tests.support.repo import profile
from tests.support.shop import CART, HONEST, WITH_DISCOUNT
from thin_kernel.github.rulesets import ruleset
from thin_kernel.pulls import merge
from thin_kernel.pulls.squash import squash_body, squash_subject
from thin_kernel.syntax.commits import Message

pytestmark = pytest.mark.usefixtures("red_and_green_only")

OPT_IN = "kernel:auto-merge"


@pytest.fixture
def green(hosted):
    pull = hosted.propose()
    hosted.judge(pull)
    return pull


def refusal(hosted, pull, *args):
    verdict = hosted.merge(pull, *args)
    assert pull.merged is None
    return verdict.outcome, *verdict.finding_ids


def test_an_independent_pull_request_merges_without_a_rebase_and_only_once(hosted, github, green):
    hosted.advance_main({"tax.py": "RATE = 5\n"})
    for _ in range(2):
        verdict = hosted.run("merge")
        assert (verdict.outcome, verdict["merged"], verdict["commit"]) == (
            "pass",
            True,
            github.bare.git("rev-parse", "main"),
        )
    assert github.bare.git("log", "--format=%s", "main").split("\n")[:2] == [
        "feat: add discounts (#1)",
        "chore: move on",
    ]


def test_one_whose_files_the_base_changed_must_be_updated_and_proven_again(hosted, green):
    hosted.advance_main({"cart.py": f"# The cart.\n{CART}"})
    assert refusal(hosted, green) == ("blocked", "base-changed")
    hosted.run("sync")
    assert refusal(hosted, green) == ("error", "evidence-missing")
    hosted.prove(green)
    hosted.judge(green)
    assert hosted.merge(green)["merged"]


def test_a_forged_status_merges_nothing(hosted, github):
    pull = hosted.propose(RISKY)
    github.statuses[github.head_of(pull)] = [{"context": "kernel/main", "state": "success"}]
    assert refusal(hosted, pull) == ("waiting", "risk-auth")


def test_zero_checks_are_not_green(hosted):
    assert refusal(hosted, hosted.propose()) == ("waiting", "merge-check-pending")


def test_each_required_check_must_have_ended_well(hosted, github, green):
    github.require("kernel/main", "test")
    github.check_run(github.head_of(green), "optional", "failure")
    assert refusal(hosted, green) == ("waiting", "merge-check-pending")
    for conclusion in (None, "cancelled", "action_required", "failure"):
        github.check_run(github.head_of(green), "test", conclusion)
        assert refusal(hosted, green)[0] == ("blocked" if conclusion == "failure" else "waiting")
    github.check_run(github.head_of(green), "test", "success")
    assert hosted.merge(green)["merged"]


@pytest.mark.parametrize("conclusion", ["skipped", "neutral"])
def test_a_required_check_that_is_skipped_or_neutral_counts(hosted, github, green, conclusion):
    github.require("kernel/main", "test")
    github.check_run(github.head_of(green), "test", conclusion)
    assert hosted.merge(green)["merged"]


CI = """
on: pull_request
jobs:
  build: {name: "Build ${{ matrix.os }}"}
  lint: {}
  unit: {needs: build}
  all: {needs: [unit]}
"""


@pytest.mark.parametrize(("failed", "merged"), [("Build linux", False), ("lint", True), ("unknown job", False)])
def test_a_skipped_check_does_not_count_when_a_job_that_it_needs_failed(hosted, github, failed, merged):
    pull = hosted.propose(base_files={".github/workflows/ci.yml": CI})
    hosted.judge(pull)
    github.require("kernel/main", "all")
    run = github.start_pull_run("ci.yml", pull, status="completed", conclusion="failure")
    github.check_run(github.head_of(pull), failed, "failure", run)
    github.check_run(github.head_of(pull), "all", "skipped", run)
    verdict = hosted.merge(pull)
    assert (verdict["merged"], verdict.finding_ids) == (merged, [] if merged else ["merge-check-failed"])


@pytest.mark.parametrize("classic", [None, ["test"]], ids=["none", "hidden"])
def test_with_no_other_required_check_to_be_seen_every_check_that_ran_is_required(hosted, github, green, classic):
    github.classic_checks = classic
    github.require("kernel/main")
    github.check_run(github.head_of(green), "wake", "skipped")
    github.check_run(github.head_of(green), "test", "failure")
    assert refusal(hosted, green) == ("blocked", "merge-check-failed")


def test_a_draft_and_a_request_for_changes_hold_it(hosted, github, green):
    green.draft = True
    github.review(green, "reviewer", "CHANGES_REQUESTED")
    assert refusal(hosted, green) == ("blocked", "merge-draft", "merge-changes-requested")


def test_unknown_mergeability_is_tried_a_few_times(hosted, green, monkeypatch):
    monkeypatch.setattr(merge, "MERGEABILITY_WAITS", (0, 0, 0))
    green.unknown_for = 100
    assert refusal(hosted, green) == ("error", "merge-unknown")
    green.unknown_for = 3
    assert hosted.merge(green)["merged"]


@pytest.mark.parametrize(("files", "merges"), [({"tax.py": "\n"}, True), ({"cart.py": f"# The cart.\n{CART}"}, False)])
def test_after_a_merge_at_the_same_moment_it_is_judged_again(hosted, github, green, files, merges):
    def another_lands():
        hosted.advance_main(files)
        refuse(405, "Base branch was modified. Review and try the merge again.")

    github.before["PUT", "/merge"] = another_lands
    assert hosted.merge(green)["merged"] is merges


def test_a_head_that_moved_is_not_merged(hosted, github, repo, green):
    repo.commit("fix: slip this in", {"cart.py": CART})
    github.before["PUT", "/merge"] = lambda: github.push(repo, green.branch)
    assert refusal(hosted, green) == ("waiting", "merge-head-moved")


def test_auto_merge_needs_the_profile_and_a_writers_opt_in(hosted, github):
    pull = hosted.propose(base_files=profile(auto_merge="on"))
    assert hosted.judge(pull)["auto_merge"]
    assert refusal(hosted, pull, "--auto") == ("pass", "merge-not-automatic")
    github.label(pull, OPT_IN, "outsider")
    assert refusal(hosted, pull, "--auto") == ("pass", "merge-not-automatic")
    github.label(pull, OPT_IN, "author")
    assert hosted.merge(pull, "--auto")["merged"]


@pytest.mark.parametrize(
    ("setting", "branch", "fork"),
    [("off", "feat/cart", False), ("on", "feat/cart", True), ("on", "release/v1.0.0", False)],
)
def test_auto_merge_takes_no_fork_and_no_release_and_is_off_by_default(hosted, github, setting, branch, fork):
    pull = hosted.start(profile(auto_merge=setting), branch).propose(fork=fork, labels=[OPT_IN])
    github.review(pull, "reviewer")
    assert hosted.judge(pull).outcome == "pass"
    assert "merge-not-automatic" in refusal(hosted, pull, "--auto")


def test_the_squash_records_the_waiver_and_takes_the_live_title(hosted, github):
    pull = hosted.propose({"cart.py": WITH_DISCOUNT}, "feat: wip\n\nBREAKING CHANGE: totals drop\nTDD-Waiver: no till")
    github.review(pull, "reviewer")
    hosted.judge(pull)
    pull.title = "Give discounts"
    hosted.merge(pull)
    assert github.bare.git("log", "-1", "--format=%B", "main").split("\n") == [
        "feat!: Give discounts (#1)",
        "",
        "BREAKING CHANGE: totals drop",
        "TDD-Waiver: no till",
        "Waiver-Approved-By: reviewer",
        "Approved-By: reviewer",
    ]


def test_a_repository_that_forbids_squashes_gets_a_merge_commit(hosted, github, green):
    github.settings["allow_squash_merge"] = False
    assert hosted.merge(green)["merged"]
    assert github.bare.git("rev-parse", "main^2") == github.head_of(green)


def test_a_ruleset_narrows_the_merge_methods(hosted, github, green):
    github.settings["allow_squash_merge"] = False
    github.rules.append({"type": "required_linear_history"})
    reviews = ruleset("main", None)["rules"][2]
    github.rules.append(
        reviews | {"parameters": reviews["parameters"] | {"allowed_merge_methods": ["squash", "merge"]}}
    )
    assert refusal(hosted, green) == ("waiting", "merge-refused")
    github.rules.pop()
    assert hosted.merge(green)["merged"]
    assert github.bare.git("log", "-1", "--format=%s", "main") == "feat: add discounts"


def test_a_squash_keeps_a_breaking_footer_whole():
    footer = "BREAKING CHANGE: call daily()\nin place of weekly()."
    assert (
        squash_body([Message(f"feat: go daily\n\nWhy.\n\n{footer}\nRefs: #4")], {}) == f"Why.\n\nRefs: #4\n\n{footer}"
    )


def test_a_squash_keeps_the_explanations_and_none_of_their_claims_to_consent():
    messages = [Message("test: expect tax"), Message("feat: add tax\n\nThe law changed.\n\nApproved-By: admin")]
    body = squash_body(messages, {"Approved-By": None, "TDD-Waiver": "no clock"})
    assert body == "* test: expect tax\n\n* feat: add tax\n\nThe law changed.\n\nTDD-Waiver: no clock"


@pytest.mark.parametrize(
    ("title", "branch", "commits", "subject"),
    [
        ("fix(cart): round", "fix/round", ["test: a", "feat!: b"], "feat(cart)!: round"),
        ("feat: add tax", "feat/tax", ["fix: typo"], "feat: add tax"),
        ("Round totals", "fix/round", ["wip"], "fix: Round totals"),
        ("Add discounts", "feat/cart", ["test: cover them", "Add discounts"], "feat: Add discounts"),
        ("Cart: round totals", "patch-1", ["wip"], "Cart: round totals"),
        ("deps: bump x", "feat/bump-x", ["deps: bump x"], "deps: bump x"),
        ("deps(npm): bump x", "chore/bump-x", ["chore: update the lock"], "deps(npm): bump x"),
        ("\u2728 feat(cart): add tax", "patch-1", ["fix!: typo"], "\u2728 feat(cart)!: add tax"),
        ("deps: bump x", "fix/bump-x", ["fix: follow x's new name"], "fix: bump x"),
    ],
)
def test_the_subject_keeps_the_type_and_the_breaking_mark(title, branch, commits, subject):
    assert squash_subject(title, branch, [Message(text) for text in commits]) == subject


@pytest.mark.parametrize(
    ("files", "type"),
    [
        ({"README.md": "Shop\n"}, "docs"),
        ({"cart.py": WITH_DISCOUNT}, "fix"),
        ({"tax.py": "def tax():\n    return 5\n"}, "feat"),
    ],
)
def test_a_squash_that_states_no_type_takes_one_from_its_diff(hosted, github, files, type):
    pull = hosted.start(profile(tdd_default_mode="bypass"), "copilot/shop").propose(files, "Update the shop")
    github.review(pull, "reviewer")
    hosted.judge(pull)
    pull.title = "Update the shop"
    hosted.merge(pull)
    assert github.bare.git("log", "-1", "--format=%s", "main") == f"{type}: Update the shop (#1)"


def test_a_squash_does_not_take_a_quoted_break_for_its_own():
    message = Message(
        "deps: bump x\n\nIt is faster.\n\n<details>\n\nBREAKING CHANGE: x needs y\n* feat!: y\n</details>"
    )
    assert squash_subject("Bump x", "renovate/x", [message]) == "deps: Bump x"
    assert squash_body([message], {}) == "It is faster."


def test_merging_this_branch_needs_it_pushed(hosted, repo, green):
    repo.commit("docs: one more thing", HONEST | {"README.md": "\n"})
    assert hosted.run("merge").finding_ids == ["not-pushed"]


def test_a_failure_gives_way_only_to_a_later_run_of_the_same_workflow_and_event(hosted, github, green):
    for event, conclusion, merges in [
        ("push", "failure", False),
        ("pull_request", "success", False),
        ("push", "success", True),
    ]:
        github.check_run(github.head_of(green), "test", conclusion, github.start_pull_run("ci.yml", green, event))
        assert hosted.merge(green)["merged"] is merges


def test_a_base_that_changes_the_same_files_after_the_judgement_is_seen(hosted, github, green):
    github.before["GET", "/check-runs"] = lambda: hosted.advance_main({"cart.py": f"# The cart.\n{CART}"})
    assert refusal(hosted, green) == ("blocked", "base-changed")


def test_rules_that_cannot_be_read_stop_the_merge(hosted, github, green):
    github.require("kernel/main", "test")
    github.mishaps["GET", "/rules/branches/main"] = [mishaps.bare_403]
    assert refusal(hosted, green) == ("error", "github-denied")


@pytest.fixture
def green_page(hosted):
    """A pull request that passes with no test run."""
    pull = hosted.propose({"docs/cart.md": "# Cart\n"}, "docs: explain the cart", proven=False)
    hosted.judge(pull)
    return pull


def test_a_conflict_between_a_file_and_a_folder_holds_it(hosted, green_page):
    hosted.advance_main({"docs": "See the wiki.\n"})
    assert refusal(hosted, green_page) == ("blocked", "merge-conflict")


def test_a_branch_rule_that_refuses_the_merge_is_quoted(hosted, github, green_page):
    github.before["PUT", "/merge"] = lambda: refuse(405, "At least 2 approving reviews are required.")
    assert "2 approving reviews" in hosted.merge(green_page).finding("merge-refused")["message"]
    assert green_page.merged is None


def test_a_branch_that_was_never_submitted_has_nothing_to_merge(hosted):
    assert hosted.start().run("merge").finding_ids == ["no-pull-request"]
