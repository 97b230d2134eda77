"""What an event asks of the judge."""

from contextlib import suppress
from dataclasses import replace
from time import sleep

from thin_kernel.findings import Refusal
from thin_kernel.github.client import Client
from thin_kernel.github.errors import ThrottledError
from thin_kernel.github.event import Payload
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import open_pulls, pulls_from
from thin_kernel.pulls import status
from thin_kernel.pulls.judge import judge
from thin_kernel.pulls.queue import judge_group
from thin_kernel.pulls.readiness import is_opted_in
from thin_kernel.pulls.releases import is_on_release_branch
from thin_kernel.results.pulls import JudgeResult
from thin_kernel.tdd.progress import Progress

LONGEST_WAIT_SECONDS = 3600  # the limit is renewed every hour


def judge_event(
    client: Client, payload: Payload, number: int | None, *, only_find: bool, may_wait: bool, progress: Progress
) -> JudgeResult:
    """Judge the named pull request, or each that an event is about. With `may_wait`, sit out the hourly limit once."""
    try:
        return _judge_each(client, payload, number, only_find=only_find)
    except ThrottledError as error:
        if not may_wait:
            raise
        progress(f"{error.finding.message} Waiting {error.seconds:.0f} seconds")
        sleep(min(error.seconds, LONGEST_WAIT_SECONDS) + 1)
    return _judge_each(Client(client.access), payload, number, only_find=only_find, is_retry=True)


def _judge_each(
    client: Client, payload: Payload, number: int | None, *, only_find: bool, is_retry: bool = False
) -> JudgeResult:
    run = payload.workflow_run
    if run and run.event == "merge_group" and not number:
        return JudgeResult(pull_requests=[]) if only_find else judge_group(client, run)
    try:
        numbers = [number] if number else _woken_by(client, payload)
        verdicts = (
            [] if only_find else [judge(client, each, is_wake=run is not None, is_retry=is_retry) for each in numbers]
        )
    except Refusal as refusal:
        _void_old_status(client, payload, refusal)
        raise
    worst = max(verdicts, key=lambda verdict: verdict.outcome.severity, default=JudgeResult())
    return replace(worst, pull_requests=numbers)


def _void_old_status(client: Client, payload: Payload, refusal: Refusal) -> None:
    """When not even the pull request can be read, the event may still say where an old success stands."""
    run = payload.workflow_run
    for pull in run.pull_requests or () if run else ():
        with suppress(Refusal):
            status.post_failure(client, pull.head.sha, pull.status_context, refusal)


def _woken_by(client: Client, payload: Payload) -> list[int]:
    """Find the pull requests of a run.

    A fork's run lists none, so they are found by its branch, or else by its commit.
    """
    if run := payload.workflow_run:
        name = run.head_repository.full_name if run.head_repository else ""
        # A run also lists other repositories' pull requests that come from this branch, as a fork's update does.
        listed = [pull.number for pull in run.pull_requests or () if _is_within_one_repository(pull)]
        if listed and name.lower() == client.access.name.lower():
            return listed
        found = pulls_from(client, name, run.head_branch) if name and run.head_branch else []
        found = [pull for pull in found if pull.head.repo and pull.head.repo.full_name == name]
        if not found and run.event.startswith("pull_request"):
            found = [pull for pull in open_pulls(client) if pull.head.sha == run.head_sha]
        return [pull.number for pull in found]
    if payload.after and not payload.pull_request:
        # A push to the default branch makes a release PR stale. A release's own frees those that waited for it.
        return [pull.number for pull in open_pulls(client) if is_on_release_branch(pull) or is_opted_in(pull)]
    if payload.issue and payload.issue.pull_request is not None:
        return [payload.issue.number]
    return [payload.pull_request.number] if payload.pull_request else []


def _is_within_one_repository(pull: PullRequest) -> bool:
    """A run names the repositories of its pull requests by id alone."""
    return bool(pull.base.repo and pull.head.repo and pull.base.repo.id == pull.head.repo.id)
