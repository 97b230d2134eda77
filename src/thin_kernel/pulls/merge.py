"""Merging: only the commit that was judged, and only with every required check green."""

import time
from dataclasses import replace
from functools import partial

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue, waiting
from thin_kernel.git.trees import Tree
from thin_kernel.github.checks import Protection, check_states, protection
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.issues import close_issue
from thin_kernel.github.merging import MergeCommit, glance_at, merge_head
from thin_kernel.github.model import WORKFLOW_LOGIN, Issue, MergeMethod, PullRequest
from thin_kernel.github.pulls import get_pull
from thin_kernel.github.queue import enqueue
from thin_kernel.github.repository import get_repository
from thin_kernel.pulls import status, tasks
from thin_kernel.pulls.inputs import JudgeInputs
from thin_kernel.pulls.judge import MOST_ROUNDS, keeps_changing
from thin_kernel.pulls.judgement import Judgement, commits_of, judge_pull
from thin_kernel.pulls.readiness import (
    in_the_queue,
    not_automatic,
    obstacles,
    too_early,
    unmet_checks,
    why_not_automatic,
)
from thin_kernel.pulls.releases import approved_release
from thin_kernel.pulls.squash import merge_commit
from thin_kernel.results.pulls import MergeResult
from thin_kernel.stack.workflows import job_needs

MERGEABILITY_WAITS = (1, 2, 4, 8)


def merge(client: Client, number: int, *, automatic: bool, is_wake: bool = False) -> MergeResult:
    """Judge again without posting, and merge. `automatic` takes only Tasks and what a writer has opted in.

    `is_wake` says that only the end of some run asked for it, so that a glance may show that it is too early.
    """
    if automatic and is_wake and (reason := too_early(glance_at(client, number))):
        return MergeResult((reason,), pull_request=number, merged=False)
    pull = get_pull(client, number)
    task = tasks.task_of(client, pull)
    verdict = _merge(client, pull, task, automatic=automatic)
    if task and verdict.merged:
        close_issue(client, task, completed=True)  # a bot's merge may leave it open
    return verdict


def _merge(client: Client, pull: PullRequest, task: Issue | None, *, automatic: bool) -> MergeResult:
    number, head = pull.number, pull.head.sha
    with commits_of(client) as repo:
        for _ in range(MOST_ROUNDS):
            inputs = JudgeInputs.read(client, repo, number) if pull.state == "open" else None
            now = inputs.pull if inputs else pull
            if inputs is None or now.state != "open":
                return _closed(now)
            if now.head.sha != head:
                message = f"The head moved from {head[:12]} to {now.head.sha[:12]} while it was being merged."
                raise waiting(catalogue.MERGE_HEAD_MOVED, message, "Run this again once it is judged.")
            if result := _attempt(inputs, pull, task, automatic=automatic):
                return result
            pull = get_pull(client, number)
    raise keeps_changing()


def _attempt(inputs: JudgeInputs, pull: PullRequest, task: Issue | None, *, automatic: bool) -> MergeResult | None:
    """Give None when something has moved meanwhile. `pull` adds what only REST says to the inputs."""
    client, judgement = inputs.client, judge_pull(inputs)
    unmerged = MergeResult(**vars(judgement.verdict), pull_request=pull.number, merged=False)
    if automatic and (why := _why_not_now(inputs, judgement, is_task=task is not None)):
        return unmerged.with_findings(not_automatic(why))
    if judgement.verdict.outcome is not Outcome.PASS:
        return unmerged
    if inputs.snapshot.is_queued:
        return replace(unmerged, queued=True).with_findings(in_the_queue(pull))
    rules = protection(client, inputs.pull.base.ref)
    if hindrances := _hindrances(inputs, judgement, task, rules) or _why_unmergeable(client, pull):
        return unmerged.with_findings(*hindrances)
    if inputs.if_changed() or inputs.fetch_tip() != judgement.tip:
        return None
    if inputs.snapshot.has_queue:
        _enqueue(inputs)
        return replace(unmerged, queued=True).with_findings(in_the_queue(pull))
    judged = inputs.pull.model_copy(update={"stack": pull.stack})
    commit = _merge_judged(client, judged, merge_commit(judgement, _method(client, judged, rules)))
    return replace(unmerged, merged=True, commit=commit) if commit else None


def _enqueue(inputs: JudgeInputs) -> None:
    if inputs.snapshot.own_login == WORKFLOW_LOGIN:
        message = "GitHub starts no run for what a workflow's own token queues, so the queue would stall."
        remedy = "Run `kernel merge` as a person, or give the merge job an App's `client-id` and `private-key`."
        raise waiting(catalogue.MERGE_REFUSED, message, remedy)
    try:
        enqueue(inputs.client, inputs.pull)
    except GitHubError as error:
        # A request whose answer was lost may have queued it all the same, and so may another run's.
        if glance_at(inputs.client, inputs.pull.number).is_queued:
            return
        raise _refused(error) if error.status == 422 else error from None


def _refused(error: GitHubError) -> Refusal:
    remedy = "Meet the branch's rule that it names, or tell a person."
    return waiting(catalogue.MERGE_REFUSED, error.finding.message, remedy)


def _why_not_now(inputs: JudgeInputs, judgement: Judgement, *, is_task: bool) -> str | None:
    client = inputs.client
    if why := why_not_automatic(judgement, client, is_task=is_task):
        return why
    if _was_dropped_from_the_queue(inputs):
        return "this head has left the merge queue once, as it does when its group fails"
    release = approved_release(client, judgement.activity.pull.base.ref, judgement.checked.profile)
    return f"the approved release #{release.number} goes first" if release else None


def _was_dropped_from_the_queue(inputs: JudgeInputs) -> bool:
    """Each push and each new label starts an evidence run, so a removal after the last of those is this head's."""
    removals = [each.created_at for each in inputs.snapshot.activity.events if each.event == "removed_from_merge_queue"]
    return bool(removals) and all(run.created_at and run.created_at < removals[-1] for run in inputs.evidence_runs)


def _closed(pull: PullRequest) -> MergeResult:
    if pull.merged_at:
        return MergeResult(pull_request=pull.number, merged=True, commit=pull.merge_commit_sha)
    finding = Finding(
        catalogue.PULL_REQUEST_CLOSED, Outcome.BLOCKED, f"Pull request {pull.number} is closed.", "Reopen it."
    )
    return MergeResult((finding,), pull_request=pull.number, merged=False)


def _hindrances(inputs: JudgeInputs, judgement: Judgement, task: Issue | None, rules: Protection) -> list[Finding]:
    client, pull = inputs.client, inputs.pull
    needs = partial(job_needs, Tree.of(inputs.repo, pull.head.sha))
    states, own = check_states(client, pull.head.sha, needs), status.posted(inputs.snapshot, pull.status_context)
    found = list(obstacles(judgement, client, task))
    if task and own and tasks.is_held_for_review(own):
        # The judge may not have woken since the review. Unless GitHub requires the status, there is no need to wait.
        is_required = rules.hidden or own.context in rules.required
        if found or not (is_required or any(tasks.status_holds(inputs, None))):
            states[own.context] = {"success"}
    return [*found, *unmet_checks(pull, rules, states)]


def _why_unmergeable(client: Client, pull: PullRequest) -> list[Finding]:
    if pull.stack and not (pull.stack.position == 1 or pull.is_for_default_branch):
        message = "It is in one of GitHub's stacks, where a merge would take every layer under it along."
        return [Finding(catalogue.MERGE_REFUSED, Outcome.WAITING, message, "Merge the layers under it first.")]
    if mergeable := _mergeable(client, pull):
        return []
    if mergeable is None:
        message = "GitHub has not yet worked out whether it can be merged."
        return [Finding(catalogue.MERGE_UNKNOWN, Outcome.ERROR, message, "Run this again in a minute.")]
    return [
        Finding(catalogue.MERGE_CONFLICT, Outcome.BLOCKED, f"It conflicts with {pull.base.ref}.", "Run `kernel sync`.")
    ]


def _mergeable(client: Client, pull: PullRequest) -> bool | None:
    for seconds in MERGEABILITY_WAITS:
        if pull.mergeable is not None:
            break
        time.sleep(seconds)
        pull = get_pull(client, pull.number)
    return pull.mergeable


def _method(client: Client, pull: PullRequest, rules: Protection) -> MergeMethod:
    allowed = (each for each in get_repository(client).merge_methods if each not in rules.forbidden_methods)
    if method := next(allowed, None):
        return method
    message = f"The repository's settings and the rules of {pull.base.ref} have no merge method in common."
    raise waiting(catalogue.MERGE_REFUSED, message, "Tell an admin, who must allow one.")


def _merge_judged(client: Client, pull: PullRequest, commit: MergeCommit) -> str | None:
    """Merge and give the new commit. Give None when the head or the base has moved, and must be judged again."""
    try:
        return merge_head(client, pull, commit)
    except GitHubError as error:
        if error.status == 409 or (error.status == 405 and "was modified" in error.explanation):
            return None
        # A request whose answer was lost may have merged all the same, and so may another run's.
        if (now := get_pull(client, pull.number)).merged_at:
            return now.merge_commit_sha
        if error.status == 405:
            raise _refused(error) from None
        raise
