"""The judge: it posts a pull request's one required status, and keeps its one comment."""

from contextlib import suppress
from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, Refusal, cannot_judge, catalogue
from thin_kernel.git.repository import Repository
from thin_kernel.github.checks import post_status
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.event import Payload, own_run_url
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import get_pull, open_pulls, pulls_from
from thin_kernel.pulls.comment import keep_comment
from thin_kernel.pulls.judgement import Judgement, commits_of, judge_pull, what_changed
from thin_kernel.pulls.readiness import is_opted_in
from thin_kernel.pulls.releases import is_on_release_branch
from thin_kernel.pulls.tasks import note_judgement
from thin_kernel.render.gate import risk_and_tdd_facts
from thin_kernel.results.pulls import CheckWithConsent, JudgeResult

MOST_ROUNDS = 3
JUDGING = "Judging"
_STATES = {Outcome.PASS: "success", Outcome.BLOCKED: "failure", Outcome.ERROR: "error", Outcome.WAITING: "pending"}


def judge_event(client: Client, payload: Payload, number: int | None, *, only_find: bool) -> JudgeResult:
    """Judge the named pull request, or each that an event is about, and give the worst verdict."""
    try:
        numbers = [number] if number else _woken_by(client, payload)
        verdicts = [] if only_find else [judge(client, each) for each in numbers]
    except Refusal as refusal:
        _void_old_status(client, payload, refusal)
        raise
    worst = max(verdicts, key=lambda verdict: verdict.outcome.severity, default=JudgeResult())
    return replace(worst, pull_requests=numbers)


def _void_old_status(client: Client, payload: Payload, refusal: Refusal) -> None:
    """Replace an old status with the error.

    When not even the pull request can be read, the event may still say where an old success stands.
    """
    run = payload.workflow_run
    for pull in run.pull_requests or () if run else ():
        with suppress(Refusal):
            post_status(client, pull.head.sha, pull.status_context, "error", refusal.finding.message, None)


def _woken_by(client: Client, payload: Payload) -> list[int]:
    """Find the pull requests of a run.

    A fork's run lists none, so they are found by its branch, or else by its commit.
    """
    if run := payload.workflow_run:
        name = run.head_repository.full_name if run.head_repository else ""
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


def judge(client: Client, number: int) -> JudgeResult:
    pull = get_pull(client, number)
    with commits_of(client) as repo:
        for _ in range(MOST_ROUNDS):
            if pull.state != "open":
                note = Finding(
                    catalogue.PULL_REQUEST_CLOSED, Outcome.NOTE, f"Pull request {number} is closed.", "Nothing to do."
                )
                return JudgeResult((note,), pull_request=number)
            outcome = _round(client, repo, pull)
            if isinstance(outcome, JudgeResult):
                return outcome
            pull = outcome
    raise keeps_changing()


def keeps_changing() -> Refusal:
    message = "The pull request or its base changed each time that it was judged."
    return cannot_judge(catalogue.PULL_REQUEST_CHANGING, message, "Run this again once it is still.")


def _round(client: Client, repo: Repository, pull: PullRequest) -> JudgeResult | PullRequest:
    """Judge once and give the posted verdict.

    If the pull request changed under a pass, give the pull request as it now is.
    """

    def post(state: str, description: str) -> str:
        status = post_status(client, pull.head.sha, pull.status_context, state, description, own_run_url(client.access))
        return status.creator.login if status.creator else ""

    try:
        # First, so that an old success never outlives a failure. The reply also says whose comments are ours.
        own_login = post("pending", JUDGING)
        judgement = judge_pull(client, repo, pull)
        verdict = judgement.verdict
        notes = _comment(client, judgement, own_login)
        if verdict.outcome is Outcome.PASS and (now := what_changed(client, judgement)):
            return now
        post(_STATES[verdict.outcome], _summary(verdict))
    except BaseException as error:
        with suppress(Refusal):
            post("error", error.finding.message if isinstance(error, Refusal) else "The judge stopped. See its run.")
        raise
    note_judgement(client, judgement)
    result = JudgeResult(**vars(verdict), pull_request=pull.number, auto_merge=judgement.checked.profile.auto_merge)
    return result.with_findings(*notes)


def _comment(client: Client, judgement: Judgement, own_login: str) -> list[Finding]:
    """Write the judge's comment. The comment only explains the status, so a failure to write it is a note."""
    try:
        keep_comment(client, judgement, own_login)
    except GitHubError as error:
        message = f"The comment could not be written, so any earlier one is out of date. {error.finding.message}"
        remedy = "Go by the status. For a comment, unlock the conversation or give the job `pull-requests: write`."
        return [Finding(catalogue.COMMENT_FAILED, Outcome.NOTE, message, remedy)]
    return []


def _summary(verdict: CheckWithConsent) -> str:
    if deciding := [finding for finding in verdict.findings if finding.outcome is verdict.outcome]:
        return f"{deciding[0].id}: {deciding[0].message}"
    approval = [f"Approved by {verdict.approver}"] if verdict.approver else []
    approval += [f"Overridden by {verdict.override.admin}"] if verdict.override else []
    return "; ".join([*approval, *(f"{label} {text}" for label, text in risk_and_tdd_facts(verdict.gate))])
