"""The proof under the right Profile: the base's, or the change's own when the base's cannot run it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from thin_kernel.gate.check import Prover
from thin_kernel.gate.policy import Policy, read_policy, under_heads_profile
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.kinds import Kinds
from thin_kernel.profile.resolve import Settings
from thin_kernel.tdd.analysis import Analysis, analyse
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.decision import Proof, decide
from thin_kernel.tdd.evidence import Evidence
from thin_kernel.tdd.progress import Progress
from thin_kernel.tdd.runs import Runs, gather_evidence
from thin_kernel.tdd.workspace import open_workspace


def by_running(checkout: Repository | None, progress: Progress) -> Prover:
    """`checkout` is where dependencies are installed."""

    def prove(change: Change, policy: Policy) -> Proof:
        settings, analysis = policy.settings, analyse(change)
        evidence = gather_evidence(analysis, settings, checkout, progress)
        ran = evidence.green is None or (not evidence.green.problem and evidence.green.having("passed"))
        if not ran and policy.proposed and policy.proposed.profile != settings.profile:
            progress("The base's Profile cannot run this change, so trying the Profile that it brings")
            settings = policy.proposed
            analysis = analyse(change.sorted_by(Kinds(settings.profile)))
            evidence = gather_evidence(analysis, settings, checkout, progress)
        return _decide(analysis, evidence, settings, policy)

    return prove


def from_evidence(analysis: Analysis, policy: Policy, evidence: Evidence) -> Proof | None:
    """None when the evidence was gathered under a Profile that is neither the base's nor the change's."""
    if evidence.profile_digest == policy.settings.profile.digest_in(evidence.version):
        return _decide(analysis, evidence, policy.settings, policy)
    if policy.proposed and evidence.profile_digest == policy.proposed.profile.digest_in(evidence.version):
        analysis = analyse(analysis.change.sorted_by(Kinds(policy.proposed.profile)))
        return _decide(analysis, evidence, policy.proposed, policy)
    return None


def _decide(analysis: Analysis, evidence: Evidence, settings: Settings, policy: Policy) -> Proof:
    proof = decide(analysis, evidence, settings.profile)
    own = () if settings is policy.settings else (under_heads_profile("cannot run its tests"),)
    return replace(proof, findings=(*proof.findings, *own), evidence=evidence)


@contextmanager
def open_runs(repo: Repository, tip: str, base: str, head: str, progress: Progress) -> Iterator[Runs]:
    """For work in progress, under its own Profile: the gate makes a change to that wait for a person."""
    policy = read_policy(Tree.of(repo, tip), Tree.of(repo, base), Tree.of(repo, head), None)
    settings = policy.proposed or policy.settings
    analysis = analyse(Change.between(repo, base, head, Kinds(settings.profile)))
    with open_workspace(analysis.change, settings, repo, progress) as workspace:
        yield Runs(analysis, workspace)
