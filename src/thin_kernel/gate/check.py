"""The gate: slug, risk and the TDD proof of one change, as one verdict."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

from thin_kernel.findings import Finding, Refusal
from thin_kernel.gate import PARTS
from thin_kernel.gate.branch import Branch, check_branch
from thin_kernel.gate.policy import Policy, read_policy
from thin_kernel.gate.release import check_release
from thin_kernel.gate.risk import Risk, rate
from thin_kernel.gate.risk.workflows import OwnsRef
from thin_kernel.git.refs import merge_base
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import ProfileBlock
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.kinds import Kinds
from thin_kernel.results.gate import CheckResult, GateSummary
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.decision import Proof
from thin_kernel.tdd.evidence import Evidence

Prover = Callable[[Change, Policy], Proof]
"""Gets the proof: by running the tests, or from the evidence of a run."""


@dataclass(frozen=True)
class Subject:
    """This is what is judged. `tip` and `head` are commit ids. `owns_ref` is None where GitHub is not asked."""

    repo: Repository
    tip: str
    head: str
    branch: Branch
    labels: tuple[str, ...] = ()
    owns_ref: OwnsRef | None = None


@dataclass(frozen=True)
class Checked:
    """This holds the verdict, and as much of what it rests on as could be had."""

    verdict: CheckResult
    profile: Profile
    change: Change | None
    proof: Proof | None
    risk: Risk | None


def check(
    subject: Subject, prove: Prover, *, parts: Collection[str] = PARTS, trial: Path | ProfileBlock | None = None
) -> Checked:
    """Judge a change. `trial` holds a Profile that stands in for the base's."""
    gate = GateSummary(base=None, head=subject.head)
    findings: list[Finding] = []
    profile, change, proof, risk = Profile(), None, None, None
    try:
        repo = subject.repo
        base = merge_base(repo, subject.tip, subject.head)
        gate = replace(gate, base=base)
        policy = read_policy(Tree.of(repo, subject.tip), Tree.of(repo, base), Tree.of(repo, subject.head), trial)
        findings += policy.findings
        profile = policy.trusted
        change = Change.between(repo, base, subject.head, Kinds(policy.settings.profile))
        if "slug" in parts:
            messages = [commit.message for commit in reversed(change.commits)]
            findings += check_branch(subject.branch, policy.settings.profile.branch_patterns, messages)
        release = check_release(subject.branch, change, subject.tip, profile)
        if "risk" in parts:
            risk = rate(change, policy, subject.labels, subject.owns_ref)
            gate = replace(gate, risk=risk.summary)
            findings += [*risk.findings, *(release.findings if release else ())]
        if "tdd" in parts:
            proof = _no_proof(change, profile) if release and not release.needs_proof else prove(change, policy)
            gate = replace(gate, tdd=proof.summary)
            findings += proof.findings
    except Refusal as refusal:
        findings.append(refusal.finding)
    return Checked(CheckResult(tuple(findings), gate), profile, change, proof, risk)


def _no_proof(change: Change, profile: Profile) -> Proof:
    evidence = Evidence(base_tree=change.base.id, head_tree=change.head.id, profile_digest=profile.digest)
    return Proof("not-applicable", reason="a release changes only the version and its notes", evidence=evidence)
