"""The judge: it posts a pull request's required status, and keeps its one comment."""

from contextlib import suppress
from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, Refusal, cannot_judge, catalogue
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.repository import Repository
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError, ThrottledError
from thin_kernel.github.event import own_run_url
from thin_kernel.github.limits import require_spare_requests
from thin_kernel.github.model import Issue, status_context
from thin_kernel.github.pulls import pulls_into
from thin_kernel.pulls import status
from thin_kernel.pulls.approvals import with_override
from thin_kernel.pulls.comment import keep_comment
from thin_kernel.pulls.inputs import JudgeInputs
from thin_kernel.pulls.judgement import Judgement, commits_of, judge_pull
from thin_kernel.pulls.plan_contents import missing_parts
from thin_kernel.pulls.tasks import note_judgement, own_task, record_of, status_holds
from thin_kernel.results.pulls import CheckWithConsent, JudgeResult

MOST_ROUNDS = 3


def judge(client: Client, number: int, *, is_wake: bool, is_retry: bool = False) -> JudgeResult:
    """Judge a pull request. `is_wake` says that only the end of some run asked for it, and nothing may have changed.

    `is_retry` says that an earlier try may have stopped among the layers above it.
    """
    with commits_of(client) as repo:
        return _judge(client, repo, number, is_wake=is_wake, under=(number,) if is_retry else ())


def keeps_changing() -> Refusal:
    message = "The pull request or its base changed each time that it was judged."
    return cannot_judge(catalogue.PULL_REQUEST_CHANGING, message, "Run this again once it is still.")


def _judge(client: Client, repo: Repository, number: int, *, is_wake: bool, under: tuple[int, ...] = ()) -> JudgeResult:
    """`under` holds the layers of its stack whose new verdict has led here."""
    first = inputs = JudgeInputs.read(client, repo, number, with_tasks=True)
    for _ in range(MOST_ROUNDS):
        if inputs.pull.state != "open":
            message = f"Pull request {number} is closed."
            note = Finding(catalogue.PULL_REQUEST_CLOSED, Outcome.NOTE, message, "Nothing to do.")
            return JudgeResult((note,), pull_request=number)
        outcome = _guarded_round(inputs, is_wake=is_wake)
        if isinstance(outcome, JudgeResult):
            break
        inputs = outcome
    else:
        raise keeps_changing()
    pull = inputs.pull
    has_turned = (outcome.outcome is Outcome.PASS) != status.may_be_a_success(first.snapshot, pull.status_context)
    if (has_turned or under) and not pull.from_fork:
        _judge_layers_above(client, repo, pull.head.ref, (*under, number))
    return outcome


def _judge_layers_above(client: Client, repo: Repository, branch: str, under: tuple[int, ...]) -> None:
    try:
        for layer in pulls_into(client, branch):
            if layer.number not in under:
                _judge(client, repo, layer.number, is_wake=False, under=under)
    except ThrottledError:
        raise
    except Refusal:
        return  # that layer's own status says what went wrong


def _guarded_round(inputs: JudgeInputs, *, is_wake: bool) -> JudgeResult | JudgeInputs:
    """Judge once, and let no old success outlive a failure to judge."""
    client, pull = inputs.client, inputs.pull
    contexts = dict.fromkeys([pull.status_context])
    try:
        contexts[status_context(inputs.stack.trunk)] = None
        if is_wake and (standing := status.still_standing(inputs.snapshot, inputs.digest)):
            return JudgeResult((standing,), pull_request=pull.number, auto_merge=inputs.profile.auto_merge)
        for context in contexts:
            if status.may_be_a_success(inputs.snapshot, context):
                status.post(client, pull.head.sha, context, Outcome.WAITING, status.JUDGING)
        digest = inputs.digest if own_run_url(client.access) else None
        require_spare_requests(client)
        return _round(inputs, digest)
    except BaseException as error:
        for context in contexts:
            with suppress(Refusal):
                status.post_failure(client, pull.head.sha, context, error)
        raise


def _round(inputs: JudgeInputs, digest: str | None) -> JudgeResult | JudgeInputs:
    """Give the posted verdict. If the pull request changed under a pass, give its new inputs instead."""
    client, pull, of_the_change = inputs.client, inputs.pull, judge_pull(inputs)
    task = own_task(inputs)
    verdict = _within_its_flow(inputs, of_the_change, task)
    judgement = replace(of_the_change, verdict=verdict)
    notes = _comment(client, judgement, inputs.snapshot.own_login, task)
    said = verdict.outcome, status.summary(verdict)
    for_trunk = _unready_layer(inputs) if inputs.stack.layers and verdict.outcome is Outcome.PASS else None
    if verdict.outcome is Outcome.PASS and (now := inputs.if_changed()):
        return now
    status.post(client, pull.head.sha, pull.status_context, *said, None if notes else digest)
    if inputs.stack.layers:
        status.post(client, pull.head.sha, status_context(inputs.stack.trunk), *(for_trunk or said))
    if task:
        note_judgement(client, of_the_change, task)
    result = JudgeResult(**vars(verdict), pull_request=pull.number, auto_merge=judgement.checked.profile.auto_merge)
    return result.with_findings(*notes)


def _within_its_flow(inputs: JudgeInputs, judgement: Judgement, task: Issue | None) -> CheckWithConsent:
    """Hold a Task's passing change until its review passes, unless an admin has overridden that. Note a plan's gaps."""
    verdict, change, record = judgement.verdict, judgement.checked.change, record_of(inputs.pull)
    if change and record and record.task is None:
        verdict = verdict.with_findings(*missing_parts(change))
    if verdict.outcome is not Outcome.PASS or verdict.override:
        return verdict
    held = verdict.with_findings(*status_holds(inputs, task))
    return with_override(held, judgement.activity, judgement.checked.profile.solo_maintainer, inputs.client)


def _unready_layer(inputs: JudgeInputs) -> tuple[Outcome, str] | None:
    """Say which layer keeps a head from the status that its trunk requires.

    That status vouches for all that the head would bring to the trunk, so each layer under it is judged as well.
    """
    head = inputs.pull.head.sha
    for layer in inputs.stack.layers:
        lower = JudgeInputs.read(inputs.client, inputs.repo, layer.number)
        if judge_pull(lower).verdict.outcome is not Outcome.PASS:
            return Outcome.WAITING, f"#{layer.number}, which is under it, has not passed."
        if not is_ancestor(inputs.repo, lower.pull.head.sha, head):
            return Outcome.WAITING, f"It lacks the latest commits of #{layer.number}. Run `kernel sync`."
        head = lower.pull.head.sha
    return None


def _comment(client: Client, judgement: Judgement, own_login: str, task: Issue | None) -> list[Finding]:
    """Write the judge's comment. The comment only explains the status, so a failure to write it is a note."""
    try:
        keep_comment(client, judgement, own_login, task)
    except GitHubError as error:
        message = f"The comment could not be written, so any earlier one is out of date. {error.finding.message}"
        remedy = "Go by the status. For a comment, unlock the conversation or give the job `pull-requests: write`."
        return [Finding(catalogue.COMMENT_FAILED, Outcome.NOTE, message, remedy)]
    return []
