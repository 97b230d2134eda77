"""The kernel's commit status: what it says, and what it remembers of the judgement that posted it."""

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue
from thin_kernel.github.checks import post_status
from thin_kernel.github.client import Client
from thin_kernel.github.errors import ThrottledError
from thin_kernel.github.event import own_run_url
from thin_kernel.github.model import Status
from thin_kernel.github.snapshot import Snapshot
from thin_kernel.render.gate import risk_and_tdd_facts
from thin_kernel.results.pulls import CheckWithConsent

JUDGING = "Judging"
_STATES = {Outcome.PASS: "success", Outcome.BLOCKED: "failure", Outcome.ERROR: "error", Outcome.WAITING: "pending"}
_MADE_FROM = "?inputs="


def post(client: Client, sha: str, context: str, outcome: Outcome, description: str, digest: str | None = None) -> None:
    """Post a status that links to this run. The link also carries the `digest` of what was judged."""
    url = own_run_url(client.access)
    post_status(
        client, sha, context, _STATES[outcome], description, url and url + (_MADE_FROM + digest if digest else "")
    )


def post_failure(client: Client, sha: str, context: str, error: BaseException) -> None:
    """Say that there is no verdict. A lack of requests passes by itself, so it leaves the status pending."""
    if isinstance(error, ThrottledError):
        post(client, sha, context, Outcome.WAITING, f"{error.finding.id}: It will be judged once GitHub allows.")
    else:
        said = error.finding.message if isinstance(error, Refusal) else "The judge stopped. See its run."
        post(client, sha, context, Outcome.ERROR, said)


def posted(snapshot: Snapshot, context: str) -> Status | None:
    return next((status for status in snapshot.statuses or () if status.context == context), None)


def may_be_a_success(snapshot: Snapshot, context: str) -> bool:
    status = posted(snapshot, context)
    return snapshot.statuses is None or bool(status and status.state == "success")


def still_standing(snapshot: Snapshot, digest: str | None) -> Finding | None:
    """Give the verdict that this token has posted already for the same inputs. An error is always tried again."""
    status = posted(snapshot, snapshot.pull.status_context)
    if not (digest and status and status.creator and status.creator.is_called(snapshot.own_login)):
        return None
    outcome = {"success": Outcome.NOTE, "failure": Outcome.BLOCKED, "pending": Outcome.WAITING}.get(status.state)
    if outcome is None or not (status.target_url or "").endswith(_MADE_FROM + digest):
        return None
    message = f"Nothing has changed since it was judged, so the status stands: {status.description}"
    return Finding(catalogue.VERDICT_UNCHANGED, outcome, message, "See the comment on the pull request.")


def summary(verdict: CheckWithConsent) -> str:
    if deciding := [finding for finding in verdict.findings if finding.outcome is verdict.outcome]:
        return f"{deciding[0].id}: {deciding[0].message}"
    approval = [f"Approved by {verdict.approver}"] if verdict.approver else []
    approval += [f"Overridden by {verdict.override.admin}"] if verdict.override else []
    return "; ".join([*approval, *(f"{label} {text}" for label, text in risk_and_tdd_facts(verdict.gate))])
