"""Whole runs of the check. One run takes seconds, so each test tells one story of many points."""

import json
import re

import pytest
import yaml

from tests.github_check.rig import Runner, all_options
from tests.support.github import mishaps
from tests.support.github.state import ACTIONS, NAME
from tests.support.tools import PROJECT

PLAIN_PROBES = {
    "Each job's own permissions": "permissions",
    "Service containers": "service",
    "Installing a toolchain": "toolchain",
    "Poetry": "poetry",
    "corepack": "corepack",
}
GRAPHQL = "The rights that GraphQL fields need"
RELEASE = "The release's `gh` step"
FORK = "Comparing a fork's commit"


def documented_points():
    section = (PROJECT / "docs/security.md").read_text().partition("## What has not been tried")[2]
    table = re.search(r"(?m)^\| Point \|.*\n.*\n((?:\|.*\n)+)", section)[1]
    return [line.split(" | ")[0].removeprefix("| ") for line in table.splitlines()]


def answered(status, body):
    """A write is answered, and not carried out."""
    return lambda carry_out: (status, {}, json.dumps(body).encode())


def test_every_documented_point_is_ok_when_it_holds(check, github, tmp_path):
    printed = check(*all_options(github, tmp_path), meanwhile=Runner(github))
    assert (printed.exit_code, printed.points("ok")) == (0, documented_points()), printed.report
    assert list(printed.rows) == documented_points()
    assert [
        run["path"] for run in github.runs if "probe" in run["path"] and run["html_url"] not in printed.report
    ] == []
    caller = yaml.safe_load(github.bare.git("show", "main:.github/workflows/kernel-judge.yml"))["jobs"]["merge"]
    assert (caller["with"]["client-id"], list(caller["secrets"])) == ("Iv1.abc", ["private-key"])


def test_each_point_fails_when_it_is_broken(check, github, tmp_path):
    options, runner = all_options(github, tmp_path), Runner(github)
    runner.jobs = dict.fromkeys([*PLAIN_PROBES.values(), "graphql-merge"], "failure") | {"service": "skipped"}
    runner.log = f"a | <b>\n##[error]It broke with {next(iter(github.tokens))}"
    runner.times["grouped"], runner.leaves_effects, runner.merger = (0, 0), False, ACTIONS
    github.teams["acme/core"] = ["reviewer"]
    github.action.git("update-ref", "refs/heads/main", "refs/pull/1/head")
    for path in ("/sub_issues", "/blocked_by", "/stacks"):
        github.mishaps["POST", path] = [answered(201, {})]
    github.mishaps["PUT", "/pulls/2/merge"] = [answered(200, {"sha": "0" * 40})]
    printed = check(*options, meanwhile=runner)
    broken = dict.fromkeys(PLAIN_PROBES, r"a \| \<b>") | {
        "Service containers": "did not run all of its jobs",
        "Concurrency groups": "ran at the same time",
        "A real cache": "lists no cache",
        "Acting as an App": "That is not the App",
        RELEASE: "left no latest release",
        "Rulesets": "was not stopped by its status",
        "Stacks": "None, None",
        "Sub-issues": "lists the sub-issues",
        "Blocked-by links": "REST says",
        "Teams": "admin is not among",
        "Verified commits": "is not verified",
        FORK: "takes it for the repository's own",
        GRAPHQL: "It broke with (token)",
    }
    printed.assert_rows("failed", broken)
    printed.assert_rows("not tried", {"Merge queues": "Needs the row Rulesets"})
    assert printed.exit_code == 1


def test_a_run_that_never_ends_fails_at_the_deadline(check, github):
    runner = Runner(github)
    runner.ends_runs, github.owner_type = False, "User"
    github.mishaps["POST", "/stacks"] = [mishaps.refused(404, "Not Found")]
    printed = check(typed=f"{NAME}\n", meanwhile=runner, pauses=1)
    waiting = ["`uses: $/`", "Concurrency groups", *PLAIN_PROBES, "A real cache", RELEASE, "Verified commits"]
    printed.assert_rows("failed", dict.fromkeys(waiting, f"waiting for {github.url}/{NAME}/actions/runs/"))
    needs = {"Acting as an App": "--app", "Teams": "--team", FORK: "--fork", "Merge queues": "an organisation's"}
    printed.assert_rows("not tried", needs | {"Stacks": "turned on", "Rulesets": "`uses: $/`", GRAPHQL: "`uses: $/`"})
    assert (printed.exit_code, printed.points("ok")) == (1, ["Sub-issues", "Blocked-by links"])


@pytest.mark.thorough
def test_a_run_that_never_starts_fails_at_the_deadline(check):
    check("--yes", pauses=0).assert_rows("failed", dict.fromkeys(["`uses: $/`", *PLAIN_PROBES], "to start at"))


@pytest.mark.thorough
@pytest.mark.parametrize(("branch", "state"), [("feat/add-sales-tax", "error"), ("feat/add-untested-tips", "success")])
def test_a_wrong_verdict_fails(check, github, branch, state):
    runner = Runner(github)
    runner.verdicts[branch] = state
    check("--yes", meanwhile=runner).assert_rows("failed", {"`uses: $/`": f"got {state}"})


@pytest.mark.thorough
def test_a_queue_that_never_merges_fails(check, github):
    runner = Runner(github)
    runner.works_the_queue = False
    check("--yes", meanwhile=runner).assert_rows("failed", {"Merge queues": "to merge"})


@pytest.mark.thorough
def test_an_app_that_never_merges_fails(check, github):
    runner = Runner(github)
    runner.merger = None
    check("--yes", "--app", "Iv1.abc", meanwhile=runner).assert_rows("failed", {"Acting as an App": "to merge"})


@pytest.mark.thorough
def test_a_ruleset_that_refuses_a_passing_change_fails(check, github):
    moved, refused = (mishaps.refused(405, why) for why in ("Base branch was modified.", "Required status check"))
    github.mishaps["PUT", "/pulls/1/merge"] = [moved, refused]
    check("--yes", meanwhile=Runner(github)).assert_rows("failed", {"Rulesets": "refused to merge it: Required status"})


@pytest.mark.thorough
def test_a_success_that_shows_nothing_is_not_ok(check, github):
    runner = Runner(github)
    runner.times["free"], github.is_private = (0, 1), False
    printed = check("--yes", meanwhile=runner)
    printed.assert_rows("not tried", {"Concurrency groups": "more free runners", GRAPHQL: "a private repository"})
    assert printed.exit_code == 0


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("answers", "point"),
    [
        ([mishaps.refused(403, "Upgrade to GitHub Pro or make this repository public")], "Rulesets"),
        ([lambda carry_out: carry_out(), mishaps.refused(422, "Invalid rule 'merge_queue': ")], "Merge queues"),
    ],
)
def test_what_the_plan_lacks_is_not_tried(check, github, answers, point):
    github.mishaps["POST", "/rulesets"] = list(answers)
    printed = check("--yes", meanwhile=Runner(github))
    printed.assert_rows("not tried", {point: "public"})
    assert printed.exit_code == 0
