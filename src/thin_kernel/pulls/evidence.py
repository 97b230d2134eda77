"""The proof from a pull request's evidence run, for a judge that may run no code."""

from dataclasses import dataclass, replace
from functools import cached_property

from thin_kernel.findings import ASK_A_PERSON, Finding, Outcome, Refusal, cannot_judge, catalogue, waiting
from thin_kernel.gate.check import Subject
from thin_kernel.gate.policy import Policy
from thin_kernel.gate.proving import from_evidence
from thin_kernel.gate.risk import is_exempt
from thin_kernel.gate.risk.workflows import risky_edits
from thin_kernel.git import mirror
from thin_kernel.git.repository import Repository
from thin_kernel.github import runs
from thin_kernel.github.client import Client
from thin_kernel.github.model import PAGE, Artifact, Job, WorkflowRun
from thin_kernel.github.pulls import Activity
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.kinds import Kind
from thin_kernel.pulls.envelope import ARTIFACT, MAX_BYTES, Envelope, open_envelope
from thin_kernel.pulls.inputs import JudgeInputs
from thin_kernel.tdd.analysis import Analysis, analyse
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.decision import Proof, decide
from thin_kernel.tdd.evidence import Evidence

WAKE_JOB = "wake"  # the id of the job that runs in place of the proof, in every release's evidence workflow
PENDING = catalogue.EVIDENCE_PENDING
_ABOUT_EVIDENCE = (
    PENDING,
    catalogue.EVIDENCE_MISSING,
    catalogue.EVIDENCE_STALE,
    catalogue.EVIDENCE_INVALID,
    catalogue.EVIDENCE_UNVERIFIED,
)


@dataclass(frozen=True)
class EvidenceProver:
    inputs: JudgeInputs
    subject: Subject

    @property
    def client(self) -> Client:
        return self.inputs.client

    @property
    def activity(self) -> Activity:
        return self.inputs.snapshot.activity

    def __call__(self, change: Change, policy: Policy) -> Proof:
        analysis = analyse(change)
        if analysis.documentation_only:
            return decide(analysis, Evidence(base_tree="", head_tree="", profile_digest=""), Profile())
        unstarted: list[WorkflowRun] = []
        try:
            return self._proof(change, analysis, policy, *self._find(unstarted))
        except Refusal as refusal:
            if unstarted and refusal.finding.id in _ABOUT_EVIDENCE:
                raise _pending(unstarted[0]) from None
            raise

    def _proof(self, change: Change, analysis: Analysis, policy: Policy, run: WorkflowRun, envelope: Envelope) -> Proof:
        evidence = envelope.evidence
        matches = {
            "base branch": envelope.base_branch == self.activity.pull.base.ref,
            "merge base": (envelope.merge_base, evidence.base_tree) == (change.base_commit, change.base.id),
            "head": (envelope.head, evidence.head_tree) == (self.subject.head, change.head.id),
        }
        proof = from_evidence(analysis, policy, evidence) if all(matches.values()) else None
        if proof is None:
            other = next((name for name, same in matches.items() if not same), "Profile")
            raise cannot_judge(catalogue.EVIDENCE_STALE, f"The evidence is for another {other}.", _re_run(run))
        if doubt := self._doubt(analysis, policy.trusted):
            message = f"The evidence is unverified: {doubt}."
            unverified = Finding(catalogue.EVIDENCE_UNVERIFIED, Outcome.WAITING, message, ASK_A_PERSON)
            return replace(proof, findings=(*proof.findings, unverified))
        return proof

    def _find(self, unstarted: list[WorkflowRun]) -> tuple[WorkflowRun, Envelope]:
        """Return the evidence of the newest run for this head whose proof was not skipped.

        A run that has no jobs yet may be there only to wake the judge, so it is added to `unstarted` and passed over.
        """
        workflow = self.inputs.evidence_workflow
        for run in filter(self._may_prove, self.inputs.evidence_runs):
            is_unfinished = run.status != "completed" or run.is_held
            # A run that succeeded shows by its artifacts whether it proved anything.
            jobs = runs.jobs_of(self.client, run) if run.conclusion != "success" else []
            if _only_wakes(jobs):
                continue
            if is_unfinished and not jobs:
                unstarted.append(run)
                continue
            if is_unfinished:
                raise _pending(run)
            if run.conclusion == "cancelled":
                raise cannot_judge(catalogue.EVIDENCE_MISSING, "The evidence run was cancelled.", _re_run(run))
            artifact = self._artifact(run)
            if artifact and (envelope := self._open(run, artifact)).pull_request == self.activity.pull.number:
                return run, envelope
        remedy = (
            f"Check that {workflow} runs the proof and uploads it, then push a commit or reopen the pull request. "
            "GitHub starts no run while there is a conflict: `kernel sync` mends that."
        )
        raise cannot_judge(catalogue.EVIDENCE_MISSING, f"No run of {workflow} has left evidence for this head.", remedy)

    @cached_property
    def _first_attempts(self) -> list[Artifact]:
        return runs.recent_artifacts(self.client, f"{ARTIFACT}1")

    def _artifacts_of(self, run: WorkflowRun) -> list[Artifact]:
        """Each label and each edit adds a run that leaves nothing, so several runs are looked up in one list."""
        if run.run_attempt == 1 and len(self.inputs.evidence_runs) > 1:
            listed = self._first_attempts
            own = [each for each in listed if each.workflow_run and each.workflow_run.id == run.id]
            oldest = listed[-1].created_at if len(listed) == PAGE else run.created_at
            if own or (oldest and run.created_at and oldest <= run.created_at):
                return own
        return runs.artifacts_of(self.client, run)

    def _may_prove(self, run: WorkflowRun) -> bool:
        head = self.activity.pull.head
        # A run from before a change of base ran a workflow that the old base had a hand in.
        retargeted = [event.created_at for event in self.activity.events if event.event == "base_ref_changed"]
        return (
            run.head_branch == head.ref
            and (run.head_repository and run.head_repository.full_name) == (head.repo and head.repo.full_name)
            and all(run.created_at and run.created_at >= time for time in retargeted)
            and run.conclusion != "skipped"
        )

    def _artifact(self, run: WorkflowRun) -> Artifact | None:
        """Find a run's evidence.

        A run that succeeded with no evidence skipped the proof, or took it over from an earlier attempt.
        """
        by_name = {artifact.name: artifact for artifact in self._artifacts_of(run)}
        attempts = range(run.run_attempt, 0, -1) if run.conclusion == "success" else [run.run_attempt]
        artifact = next(filter(None, (by_name.get(f"{ARTIFACT}{attempt}") for attempt in attempts)), None)
        if artifact is None and run.conclusion != "success":
            raise cannot_judge(catalogue.EVIDENCE_MISSING, "The evidence run failed before it left any.", _re_run(run))
        if artifact and artifact.expired:
            raise cannot_judge(catalogue.EVIDENCE_MISSING, "The evidence has expired.", _re_run(run))
        return artifact

    def _open(self, run: WorkflowRun, artifact: Artifact) -> Envelope:
        try:
            return open_envelope(runs.download(self.client, artifact, MAX_BYTES))
        except ValueError as error:
            raise cannot_judge(
                catalogue.EVIDENCE_INVALID, f"The evidence cannot be used: {error}.", _re_run(run)
            ) from None

    def _doubt(self, analysis: Analysis, profile: Profile) -> str | None:
        """Say why the workflow that gathered the evidence may not have been the base's own.

        Beside an exempted edit no evidence is trusted, but a change to nothing else rests on none.
        """
        hazards = list(risky_edits(analysis.change, profile, self.subject.owns_ref))
        has_more = any(not edit.path.startswith(".github/") or edit.kind is not Kind.SETTING for edit in analysis.edits)
        if any(has_more or not is_exempt(hazard, profile) for hazard in hazards):
            return "this pull request edits what runs on GitHub"
        pull, repo = self.activity.pull, self.subject.repo
        for other in self.inputs.siblings:
            if other.head.sha == self.subject.head and other.base.ref != pull.base.ref:
                try:
                    mirror.fetch(repo, [self.client.access.clone_url], [other.base.sha])
                except Refusal:
                    return f"this head was also offered to {other.base.ref}, which cannot be fetched"
                if _github_folder(repo, other.base.sha) != _github_folder(repo, self.subject.tip):
                    return f"this head was also offered to {other.base.ref}, whose .github folder differs"
        return None


def _only_wakes(jobs: list[Job]) -> bool:
    """Say whether a run is for a review, a label or an edit: only the job that wakes the judge has run."""
    return {job.name for job in jobs if job.conclusion != "skipped"} == {WAKE_JOB}


def _pending(run: WorkflowRun) -> Refusal:
    if run.is_held:
        remedy = f"Tell a person: a writer must allow {run.html_url} to run."
        return waiting(PENDING, "The evidence run is held.", remedy)
    return waiting(PENDING, "The evidence run has not finished.", "Wait for it.")


def _github_folder(repo: Repository, commit: str) -> str | None:
    return repo.answer("rev-parse", "--verify", "--quiet", f"{commit}:.github")


def _re_run(run: WorkflowRun) -> str:
    return f"Choose 'Re-run all jobs' at {run.html_url}, or push a commit."
