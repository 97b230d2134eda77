"""The points that are tried with the workflows of `kernel setup`, on pull requests to the default branch."""

from collections.abc import Mapping
from dataclasses import dataclass

from scripts.github_check.scratch import Scratch
from scripts.github_check.trials import Failed, NotTried, Trial, Waiting, expect
from thin_kernel.findings import Outcome
from thin_kernel.github import checks, issues, pulls, rest, rulesets
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.merging import MergeCommit, merge_head
from thin_kernel.github.model import WORKFLOW_LOGIN, PullRequest
from thin_kernel.pulls.clone import Clone
from thin_kernel.pulls.merge import merge
from thin_kernel.pulls.readiness import AUTO_MERGE_LABEL
from thin_kernel.setup.adopt import Options, set_up
from thin_kernel.setup.callers import JUDGE_PATH
from thin_kernel.setup.ruleset import apply_ruleset

JUDGING, APP, RULESETS = "`uses: $/`", "Acting as an App", "Rulesets"
_TEST = """\
import unittest

import {0}


class Test(unittest.TestCase):
    def test_{0}(self):
        self.assertEqual({0}.of(200), {1})
"""
_PROJECT = {
    "VERSION": "0.1.0\n",
    "price.py": "def of(amount):\n    return amount + 5\n",
    "tests/test_price.py": _TEST.format("price", 205),
}
_TESTED = {"tax.py": "def of(amount):\n    return amount // 10\n", "tests/test_tax.py": _TEST.format("tax", 20)}
_UNTESTED = {"tip.py": "def of(amount):\n    return amount // 5\n"}
_MERGE_INPUT = "      pull-requests: ${{ needs.judge.outputs.pull-requests }}\n"
_AS_AN_APP = "      client-id: '%s'\n    secrets:\n      private-key: ${{ secrets.MERGE_APP_KEY }}\n"
_QUEUE = {
    "check_response_timeout_minutes": 60,
    "grouping_strategy": "ALLGREEN",
    "max_entries_to_build": 5,
    "max_entries_to_merge": 5,
    "merge_method": "SQUASH",
    "min_entries_to_merge": 1,
    "min_entries_to_merge_wait_minutes": 0,
}


@dataclass
class Gate:
    """A small project has adopted the kernel at the commit `adopted`, and has two pull requests."""

    scratch: Scratch
    adopted: str
    tested: PullRequest
    untested: PullRequest

    def propose(self, branch: str, files: Mapping[str, str]) -> PullRequest:
        return self.scratch.propose(branch, self.scratch.details.default_branch, self.adopted, files)

    def judged(self, pull: PullRequest, wanted: str) -> Waiting[str]:
        """Wait for the judge's verdict, and give the link of its run."""
        client, context = self.scratch.client, pull.status_context
        [status] = yield from self.scratch.trials.until(
            f"the judge's verdict on {pull.html_url}",
            lambda: [
                s for s in checks.statuses(client, pull.head.sha) if s.context == context and s.state != "pending"
            ],
        )
        link = (status.target_url or "").partition("?")[0]
        expect(status.state == wanted, f"{pull.html_url} got {status.state}, not {wanted}: {status.description} {link}")
        return link

    def merged(self, pull: PullRequest) -> Waiting[PullRequest]:
        return self.scratch.trials.until(
            f"{pull.html_url} to merge",
            lambda: now if (now := pulls.get_pull(self.scratch.client, pull.number)).merged_at else None,
        )


def adopt(scratch: Scratch, app: str | None) -> Gate:
    repo, default = scratch.repo, scratch.details.default_branch
    project = scratch.commit(scratch.root, "feat: add prices", _PROJECT)
    repo.run("reset", "--quiet", "--hard", project)
    options = Options(f"{scratch.pin.repository}@{scratch.pin.ref}", bool(app), False, False)
    files = {path: (repo.root / path).read_text() for path in set_up(repo.root, options, lambda _: True).files or ()}
    if app:
        files[JUDGE_PATH] = files[JUDGE_PATH].replace(_MERGE_INPUT, _MERGE_INPUT + _AS_AN_APP % app)
    adopted = scratch.commit(project, "chore: gate pull requests with Thin Kernel", files)
    scratch.push(adopted, default)
    tested = scratch.propose("feat/add-sales-tax", default, adopted, _TESTED)
    return Gate(scratch, adopted, tested, scratch.propose("feat/add-untested-tips", default, adopted, _UNTESTED))


def judging(gate: Gate) -> Trial:
    evidence = yield from gate.scratch.successful_run("kernel-evidence.yml", gate.tested.head.sha)
    passed = yield from gate.judged(gate.tested, "success")
    blocked = yield from gate.judged(gate.untested, "failure")
    return (
        f"A tested change was proven in {evidence.html_url} and passed in {passed}. {blocked} blocked one with no test."
    )


def acting_as_an_app(gate: Gate, app: str | None) -> Trial:
    if not app:
        raise NotTried("Needs `--app CLIENT_ID`, and that App's key in the repository's secret `MERGE_APP_KEY`.")
    pull = gate.propose("docs/describe-the-app", {"docs/app.md": "An App merged this page.\n"})
    issues.add_label(gate.scratch.client, pull.number, AUTO_MERGE_LABEL)
    yield from gate.scratch.trials.after(JUDGING)
    merger = (yield from gate.merged(pull)).merged_by
    seen = f"{pull.html_url} was merged by {merger and merger.login}."
    expect(merger and not merger.is_person and merger.login != WORKFLOW_LOGIN, f"{seen} That is not the App.")
    return seen


def ruleset(gate: Gate) -> Trial:
    scratch, context = gate.scratch, gate.tested.status_context
    yield from scratch.trials.after(JUDGING)
    try:
        apply_ruleset(Clone(scratch.repo, scratch.client))
    except GitHubError as error:
        if "Upgrade to GitHub" in error.explanation:
            raise NotTried("Needs a public repository, or a paid plan.") from None
        raise
    yield from scratch.trials.until(
        f"the rules to require {context}",
        lambda: context in checks.protection(scratch.client, scratch.details.default_branch).required,
    )
    refusal = yield from _press_merge(scratch, gate.untested)
    expect("status check" in refusal.lower(), f"{gate.untested.html_url} was not stopped by its status. {refusal}")
    refusal = yield from _press_merge(scratch, gate.tested)
    expect(not refusal, f"{gate.tested.html_url} passed, but GitHub refused to merge it: {refusal}")
    return f"GitHub refused to merge {gate.untested.html_url} for its status, and merged {gate.tested.html_url}."


def _press_merge(scratch: Scratch, pull: PullRequest) -> Waiting[str]:
    """Merge without asking the kernel, as the button does. Give GitHub's reason if it refuses."""

    def attempt() -> list[str]:
        try:
            merge_head(scratch.client, pull, MergeCommit("squash", pull.title, ""))
        except GitHubError as error:
            if error.status != 405:
                raise
            return [] if "was modified" in error.explanation else [error.explanation or "It gave no reason."]
        return [""]

    return (yield from scratch.trials.until(f"the base of {pull.html_url} to settle", attempt))[0]


def merge_queue(gate: Gate) -> Trial:
    scratch, client = gate.scratch, gate.scratch.client
    lack = NotTried("Needs an organisation's repository that is public, or on Enterprise Cloud.")
    if scratch.details.owner.is_person:
        raise lack
    pull = gate.propose("docs/describe-the-queue", {"docs/queue.md": "The queue merged this page.\n"})
    yield from scratch.trials.after(RULESETS)
    yield from scratch.trials.after(APP, must_hold=False)  # its merge must not go through the queue
    yield from gate.judged(pull, "success")
    yield from scratch.successful_run("tests.yml", pull.head.sha)
    queue = {"name": "Merge queue", "rules": [{"type": "merge_queue", "parameters": _QUEUE}]}
    try:
        rest.write(client, "POST", "rulesets", **rulesets.ruleset(pull.base.ref, None) | queue)
    except GitHubError as error:
        raise lack if scratch.details.private and "merge_queue" in error.explanation else error from None
    yield  # The rule gets a moment to take effect.
    result = merge(client, pull.number, automatic=False)
    if not result.queued:
        why = [each.message for each in result.findings if each.outcome is not Outcome.NOTE]
        raise Failed(" ".join([f"`kernel merge` did not queue {pull.html_url}.", *why]))
    yield from gate.merged(pull)
    return f"`kernel merge` queued {pull.html_url}, and its group got the required status and merged."
