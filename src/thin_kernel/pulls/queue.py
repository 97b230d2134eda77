"""The judge of a merge queue's group: its suite must have passed, and each of its members must pass again."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue
from thin_kernel.github import runs
from thin_kernel.github.client import Client
from thin_kernel.github.limits import require_spare_requests
from thin_kernel.github.model import WorkflowRun, status_context
from thin_kernel.github.queue import queue_of
from thin_kernel.pulls import status
from thin_kernel.pulls.inputs import JudgeInputs
from thin_kernel.pulls.judgement import Judgement, commits_of, judge_pull
from thin_kernel.pulls.readiness import obstacles
from thin_kernel.pulls.releases import is_release
from thin_kernel.pulls.tasks import task_of
from thin_kernel.results.pulls import JudgeResult
from thin_kernel.stack.workflows import SUITE_WORKFLOW

_QUEUE_BRANCHES = "gh-readonly-queue/"  # then the base branch, a slash, and the group's own name
_QUEUE_AGAIN = "Mend that in the pull request, then run `kernel merge` to queue it again."


def judge_group(client: Client, run: WorkflowRun) -> JudgeResult:
    """Post the required status on the commit of the group that a run has tested."""
    base, group = (run.head_branch or "").removeprefix(_QUEUE_BRANCHES).rpartition("/")[0], run.head_sha
    try:
        entries = queue_of(client, base) or []
        last = next((at for at, entry in enumerate(entries) if entry.group == group), None)
        if last is None:
            message = f"The queue of {base} no longer holds the group {group[:12]}."
            return JudgeResult((Finding(catalogue.QUEUE_GROUP_GONE, Outcome.NOTE, message, "Nothing to do."),))
        members = [entry.number for entry in entries[: last + 1]]
        result = JudgeResult(tuple(_objections(client, group, members)), pull_requests=members)
        passed = f"The suite passes with {', '.join(f'#{number}' for number in members)}, and so does each by itself"
        status.post(client, group, status_context(base), result.outcome, status.summary(result) or passed)
    except BaseException as error:
        with suppress(Refusal):
            status.post_failure(client, group, status_context(base), error)
        raise
    return result


def _objections(client: Client, group: str, members: list[int]) -> Iterator[Finding]:
    suite = next(iter(runs.runs_of(client, SUITE_WORKFLOW, event="merge_group", head_sha=group)), None)
    if suite and suite.status != "completed":
        yield Finding(
            catalogue.EVIDENCE_PENDING, Outcome.WAITING, "The group's suite has not finished.", "Wait for it."
        )
        return
    require_spare_requests(client)
    with commits_of(client) as repo:
        judgements = [judge_pull(JudgeInputs.read(client, repo, number)) for number in members]
    if not (suite and suite.conclusion == "success") and not all(each.verdict.override for each in judgements):
        seen = f"ended in {suite.conclusion}: {suite.html_url}" if suite else f"was not run by {SUITE_WORKFLOW}."
        yield Finding(catalogue.SUITE_FAILING, Outcome.BLOCKED, f"The group's suite {seen}", _QUEUE_AGAIN)
    for position, judgement in enumerate(judgements):
        yield from _against(client, judgement, is_first=position == 0)


def _against(client: Client, judgement: Judgement, *, is_first: bool) -> Iterator[Finding]:
    """Say what `kernel merge` would now say against a member.

    One that would wait for a person fails the group, which would otherwise hold up the whole queue.
    """
    pull = judgement.activity.pull
    holds = obstacles(judgement, client, task_of(client, pull))
    verdict = judgement.verdict.with_findings(*(each for each in holds if each.id != catalogue.MERGE_RELEASE))
    if verdict.outcome is not Outcome.PASS:
        message = f"#{pull.number} no longer passes: {status.summary(verdict)}"
        finding = Finding(catalogue.QUEUE_MEMBER_FAILED, Outcome.BLOCKED, message, _QUEUE_AGAIN)
        yield replace(finding, outcome=Outcome.ERROR) if verdict.outcome is Outcome.ERROR else finding
    elif is_release(pull, judgement.checked.profile) and not is_first:
        message = f"The release #{pull.number} is queued behind changes that its notes and its version leave out."
        yield Finding(catalogue.QUEUE_MEMBER_FAILED, Outcome.BLOCKED, message, "Prepare the release again.")
