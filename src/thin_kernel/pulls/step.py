"""The gate as one step of a workflow. The workspace lends its installed dependencies, and nothing else."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from thin_kernel.findings import Finding, Outcome, Refusal, cannot_judge, catalogue
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.check import Checked, Subject, check
from thin_kernel.gate.proving import by_running
from thin_kernel.gate.suite import run_suite
from thin_kernel.git import mirror, refs
from thin_kernel.git.remote import origin_url
from thin_kernel.git.repository import Repository
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.event import ActionContext
from thin_kernel.github.pulls import Activity, get_activity, get_pull, may_write
from thin_kernel.pulls.approvals import needs_consent, with_consent
from thin_kernel.pulls.consent import labels_in_force
from thin_kernel.pulls.envelope import Envelope
from thin_kernel.pulls.judgement import branch_of
from thin_kernel.results.gate import SuiteResult
from thin_kernel.results.pulls import CheckStepResult, CheckStepWithConsent, CheckWithConsent
from thin_kernel.tdd.progress import Progress

_COMMIT_ID = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True)
class Inputs:
    """Each of the action's inputs stands in for what the event says."""

    base: str | None
    head: str | None
    branch: str | None


def check_step(
    workspace: Path, inputs: Inputs, *, parts: Collection[str], trial: Path | None, progress: Progress
) -> CheckStepResult:
    run = ActionContext.from_environment("Use --pull-request only in GitHub Actions.")
    checkout = _checkout_in(workspace)
    pull = run.payload.pull_request
    client = Client(run.access) if pull and pull.number and run.access.token else None
    with mirror.private_repository() as repo:
        progress("Fetching the change")
        subject = _fetch_subject(run, repo, checkout, inputs)
        if client and pull and "risk" in parts and isinstance(live := _activity(client, pull.number), Activity):
            subject = replace(subject, labels=labels_in_force(live, partial(may_write, client)))
        checked = check(subject, by_running(checkout, progress), parts=parts, trial=trial)
        verdict = checked.verdict
        # The tests may have taken long, so approvals are read now.
        if client and pull and needs_consent(verdict):
            if isinstance(live := _activity(client, pull.number), Activity):
                verdict = with_consent(checked, subject, live, client)
            elif verdict.outcome is Outcome.WAITING:
                verdict = verdict.with_findings(live)
    result = CheckStepWithConsent if isinstance(verdict, CheckWithConsent) else CheckStepResult
    return result(**vars(verdict), evidence_path=_save_evidence(run, checked))


def suite_step(workspace: Path, progress: Progress) -> SuiteResult:
    """Run the suite on a merge queue's group or, for any other event, on the default branch as it is now."""
    run = ActionContext.from_environment("Use --step only in GitHub Actions.")
    queue, checkout = run.payload.merge_group, _checkout_in(workspace)
    with mirror.private_repository() as repo:
        progress("Fetching the commit")
        head = None if queue else f"origin/{run.payload.repository.default_branch}"
        subject = _fetch_subject(run, repo, checkout, Inputs(None, head, None))
        base = refs.merge_base(repo, subject.tip, subject.head) if queue else None
        return run_suite(repo, base, subject.head, checkout, progress)


def _checkout_in(workspace: Path) -> Repository | None:
    with suppress(Refusal):
        return Repository.open(workspace)
    return None


def _activity(client: Client, number: int) -> Activity | Finding:
    """Read what people did on the pull request.

    A job with no way to the API still gets the gate, on the event's labels and with no approvals.
    """
    try:
        return get_activity(client, get_pull(client, number))
    except GitHubError as error:
        if not (error.is_denial or error.is_unreachable or error.status == 401):
            raise
        message = f"Approvals could not be read. {error.finding.message}"
        return Finding(catalogue.APPROVALS_UNREAD, Outcome.NOTE, message, "Give the job `pull-requests: read`.")


def _save_evidence(run: ActionContext, checked: Checked) -> str | None:
    pull, change, proof = run.payload.pull_request, checked.change, checked.proof
    if not (pull and change and proof and proof.evidence):
        return None
    envelope = Envelope(
        pull_request=pull.number,
        base_branch=pull.base.ref,
        merge_base=change.base_commit,
        head=change.head_commit,
        evidence=proof.evidence,
    )
    return str(envelope.save())


def _fetch_subject(run: ActionContext, repo: Repository, checkout: Repository | None, inputs: Inputs) -> Subject:
    pull, queue, base, head = run.payload.pull_request, run.payload.merge_group, inputs.base, inputs.head
    base_branch = default = run.payload.repository.default_branch
    if pull:
        base_branch = pull.base.ref
    elif queue:
        base_branch = queue.base_ref.removeprefix("refs/heads/")
    if not (base or base_branch):
        raise cannot_judge(catalogue.UNKNOWN_BASE, "The event names no base branch.", "Give the action a `base` input.")
    event_head = pull.head.sha if pull else run.sha
    # The base's tip is read now: the payload's own may be stale, and a re-run replays it.
    wanted = ["+refs/tags/*:refs/tags/*", f"+refs/heads/{base_branch}:refs/remotes/origin/{base_branch}"]
    if base or head:
        wanted[1] = "+refs/heads/*:refs/remotes/origin/*"
    if not head or head.startswith("HEAD") or (base or "").startswith("HEAD"):
        wanted.append(f"+{event_head}:refs/heads/kernel/head")
    wanted += [name for name in (base, head) if name and _COMMIT_ID.fullmatch(name)]
    wanted += [f"+{name}:{name}" for name in (base, head) if name and name.startswith("refs/pull/")]
    # The workspace's own origin serves a runner that reaches the repository through a mirror.
    places = [run.access.clone_url, *filter(None, [origin_url(checkout) if checkout else None])]
    mirror.fetch(mirror.authorised(repo, run.access.server, run.access.token), places, wanted)
    repo.run("symbolic-ref", "HEAD", "refs/heads/kernel/head")
    name = inputs.branch or _branch_name(run, repo, head)
    own = branch_of(pull) if pull and name == pull.head.ref else Branch(name, from_fork=bool(pull and pull.from_fork))
    return Subject(
        repo,
        tip=refs.resolve(repo, base or f"refs/remotes/origin/{base_branch}"),
        head=refs.resolve(repo, head or event_head),
        branch=replace(own, is_default=name in (default, base_branch)),
        labels=tuple(label.name for label in pull.labels) if pull else (),
    )


def _branch_name(run: ActionContext, repo: Repository, head: str | None) -> str | None:
    if head and not head.startswith("HEAD") and (named := refs.branch_of(repo, head)):
        return named
    if run.payload.pull_request:
        return run.payload.pull_request.head.ref
    own = head in (None, "HEAD", run.sha) and run.ref.startswith("refs/heads/")
    return run.ref.removeprefix("refs/heads/") if own else None
