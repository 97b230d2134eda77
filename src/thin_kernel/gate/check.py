"""The gate: slug, risk and the TDD proof of one change, as one verdict."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from thin_kernel.findings import Finding, Refusal, Verdict
from thin_kernel.gate import PARTS
from thin_kernel.gate.branch import Branch, check_branch
from thin_kernel.gate.policy import Policy, read_policy, under_heads_profile
from thin_kernel.gate.risk import rate
from thin_kernel.git.refs import merge_base
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import Block
from thin_kernel.profile.kinds import Kinds
from thin_kernel.profile.resolve import Settings
from thin_kernel.tdd.analysis import analyse
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.decision import Proof, decide
from thin_kernel.tdd.runs import Progress, gather_evidence


@dataclass(frozen=True)
class Subject:
    """What is judged. `tip` and `head` are commit ids; `checkout` is where dependencies are installed."""

    repo: Repository
    tip: str
    head: str
    branch: Branch
    checkout: Repository | None
    labels: tuple[str, ...] = ()


def check(
    subject: Subject, *, parts: Collection[str] = PARTS, trial: Path | Block | None = None, progress: Progress
) -> Verdict:
    """`trial` holds a Profile that stands in for the base's."""
    fields: dict[str, object] = {"base": None, "head": subject.head, "risk": None, "tdd": None}
    findings: list[Finding] = []
    try:
        repo = subject.repo
        fields["base"] = base = merge_base(repo, subject.tip, subject.head)
        policy = read_policy(Tree.of(repo, subject.tip), Tree.of(repo, base), Tree.of(repo, subject.head), trial)
        findings += policy.findings
        profile = policy.settings.profile
        change = Change.between(repo, base, subject.head, Kinds(profile))
        if "slug" in parts:
            messages = [commit.message for commit in reversed(change.commits)]
            findings += check_branch(subject.branch, profile.branch_patterns, messages)
        if "risk" in parts:
            risk = rate(change, policy, subject.labels)
            fields["risk"] = risk.described()
            findings += risk.findings
        if "tdd" in parts:
            proof = _prove(change, policy, subject.checkout, progress)
            fields["tdd"] = proof.described()
            findings += proof.findings
    except Refusal as refusal:
        findings.append(refusal.finding)
    return Verdict(tuple(findings), fields)


def _prove(change: Change, policy: Policy, checkout: Repository | None, progress: Progress) -> Proof:
    def under(settings: Settings) -> tuple[Proof, bool]:
        analysis = analyse(change if settings is policy.settings else change.sorted_by(Kinds(settings.profile)))
        evidence = gather_evidence(analysis, settings, checkout, progress)
        ran = evidence.green is None or bool(not evidence.green.problem and evidence.green.having("passed"))
        return decide(analysis, evidence, settings.profile.tdd_default_mode), ran

    proof, ran = under(policy.settings)
    if ran or policy.proposed is None or policy.proposed.profile == policy.settings.profile:
        return proof
    progress("The base's Profile cannot run this change, so trying the Profile that it brings")
    proof, _ = under(policy.proposed)
    return replace(proof, findings=(*proof.findings, under_heads_profile("cannot run its tests")))
