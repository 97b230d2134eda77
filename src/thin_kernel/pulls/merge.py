"""Merging: only the commit that was judged, and only with every required check green."""

import time
from dataclasses import replace
from functools import partial

from thin_kernel.findings import Finding, Outcome, catalogue, waiting
from thin_kernel.git.trees import Tree
from thin_kernel.github.checks import Protection, check_states, protection
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.issues import close_issue
from thin_kernel.github.model import Issue, MergeMethod, PullRequest
from thin_kernel.github.pulls import MergeCommit, get_pull, merge_head
from thin_kernel.github.repository import get_repository
from thin_kernel.pulls import plans, tasks
from thin_kernel.pulls.judge import MOST_ROUNDS, keeps_changing
from thin_kernel.pulls.judgement import Judgement, commits_of, fetch_tip, judge_pull, what_changed
from thin_kernel.pulls.readiness import not_automatic, obstacles, unmet_checks, why_not_automatic
from thin_kernel.pulls.releases import approved_release
from thin_kernel.pulls.squash import squash_body, squash_subject
from thin_kernel.results.pulls import MergeResult
from thin_kernel.stack.workflows import job_needs
from thin_kernel.tdd.analysis import WAIVER_TRAILER

MERGEABILITY_WAITS = (1, 2, 4, 8)


def merge(client: Client, number: int, *, automatic: bool) -> MergeResult:
    """Judge again without posting, and merge. `automatic` takes only Tasks and what a writer has opted in."""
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
            if pull.state != "open":
                return _closed(pull)
            if pull.head.sha != head:
                message = f"The head moved from {head[:12]} to {pull.head.sha[:12]} while it was being merged."
                raise waiting(catalogue.MERGE_HEAD_MOVED, message, "Run this again once it is judged.")
            judgement = judge_pull(client, repo, pull)
            unmerged = MergeResult(**vars(judgement.verdict), pull_request=number, merged=False)
            if automatic and (why := _why_not_now(client, judgement, is_task=task is not None)):
                return unmerged.with_findings(not_automatic(why))
            if judgement.verdict.outcome is not Outcome.PASS:
                return unmerged
            rules = protection(client, pull.base.ref)
            if hindrances := _hindrances(client, judgement, task, rules, Tree.of(repo, head)):
                return unmerged.with_findings(*hindrances)
            is_current = what_changed(client, judgement) is None and fetch_tip(client, repo, pull) == judgement.tip
            if is_current and (commit := _merge_judged(client, judgement, _method(client, pull, rules))):
                return replace(unmerged, merged=True, commit=commit)
            pull = get_pull(client, number)
    raise keeps_changing()


def _why_not_now(client: Client, judgement: Judgement, *, is_task: bool) -> str | None:
    if why := why_not_automatic(judgement, client, is_task=is_task):
        return why
    release = approved_release(client, judgement.activity.pull.base.ref, judgement.checked.profile)
    return f"the approved release #{release.number} goes first" if release else None


def _closed(pull: PullRequest) -> MergeResult:
    if pull.merged_at:
        return MergeResult(pull_request=pull.number, merged=True, commit=pull.merge_commit_sha)
    finding = Finding(
        catalogue.PULL_REQUEST_CLOSED, Outcome.BLOCKED, f"Pull request {pull.number} is closed.", "Reopen it."
    )
    return MergeResult((finding,), pull_request=pull.number, merged=False)


def _hindrances(
    client: Client, judgement: Judgement, task: Issue | None, rules: Protection, head: Tree
) -> list[Finding]:
    pull = judgement.activity.pull
    found = [
        *obstacles(judgement, client),
        *(tasks.holds(client, task, pull.head.sha) if task else plans.holds(client, judgement)),
        *unmet_checks(pull, rules, check_states(client, pull.head.sha, partial(job_needs, head))),
    ]
    if found or (mergeable := _mergeable(client, pull)):
        return found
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


def _merge_judged(client: Client, judgement: Judgement, method: MergeMethod) -> str | None:
    """Merge and give the new commit. Give None when the head or the base has moved, and must be judged again."""
    pull = judgement.activity.pull
    try:
        return merge_head(client, pull, _merge_commit(judgement, method))
    except GitHubError as error:
        if error.status == 409 or (error.status == 405 and "was modified" in error.explanation):
            return None
        # A request whose answer was lost may have merged all the same, and so may another run's.
        if (now := get_pull(client, pull.number)).merged_at:
            return now.merge_commit_sha
        if error.status == 405:
            remedy = "Meet the branch's rule that it names, or tell a person."
            raise waiting(catalogue.MERGE_REFUSED, error.finding.message, remedy) from None
        raise


def _merge_commit(judgement: Judgement, method: MergeMethod) -> MergeCommit:
    pull, change = judgement.activity.pull, judgement.checked.change
    messages = [commit.message for commit in reversed(change.commits if change else ()) if len(commit.parents) == 1]
    waiver, override = judgement.verdict.waiver, judgement.verdict.override
    trailers = {
        WAIVER_TRAILER: waiver.reason if waiver else None,
        "Waiver-Approved-By": waiver.approver if waiver else None,
        "Approved-By": judgement.verdict.approver,
        "Override-Reason": override.reason if override else None,
        "Overridden-By": override.admin if override else None,
    }
    title = f"{squash_subject(pull.title, pull.head.ref, messages)} (#{pull.number})"
    return MergeCommit(method, title, squash_body(messages, trailers))
