"""Judge one past commit, and keep what the advice at the end of a replay needs."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from thin_kernel.findings import catalogue
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.check import Prover, Subject, check
from thin_kernel.gate.policy import Policy
from thin_kernel.gate.proving import by_running
from thin_kernel.gate.replay.obstacles import Obstacle, obstacle_in
from thin_kernel.gate.risk.model import Hazard
from thin_kernel.git.history import Commit
from thin_kernel.git.repository import Repository
from thin_kernel.profile.block import ProfileBlock
from thin_kernel.profile.kinds import Kind
from thin_kernel.results.gate import ReplayedCommit
from thin_kernel.stack.scripts import named_scripts
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.decision import Proof

_NO_RUN_READS = (".github/", ".gitlab", ".circleci/", ".devcontainer/", ".vscode/", ".idea/", ".pre-commit-config.")


@dataclass(frozen=True)
class Row:
    """`untested` lists the implementation files of a commit that was blocked because it has no test."""

    verdict: ReplayedCommit
    hazards: tuple[Hazard, ...]
    untested: tuple[str, ...]
    has_run_tests: bool
    obstacle: Obstacle | None


def judge_commit(repo: Repository, commit: Commit, block: ProfileBlock, parts: Collection[str]) -> Row:
    subject = Subject(repo, commit.parents[0], commit.sha, Branch(None))
    checked = check(subject, _sparing(repo), parts=parts, trial=replace(block, notes=()))
    verdict, change, proof = checked.verdict, checked.change, checked.proof
    has_no_test = any(finding.id == catalogue.TDD_NO_TEST for finding in verdict.findings)
    return Row(
        ReplayedCommit(verdict.findings, verdict.gate, sha=commit.sha, subject=commit.message.subject),
        checked.risk.hazards if checked.risk else (),
        tuple(file.path for file in change.of_kind(Kind.IMPLEMENTATION)) if change and has_no_test else (),
        has_run_tests=bool(proof and proof.evidence and proof.evidence.green),
        obstacle=obstacle_in(proof, change.head, checked.profile) if proof and change else None,
    )


def _sparing(repo: Repository) -> Prover:
    """Run the proof, unless the commit edits only documents and the settings of CI and editors."""
    by_tests = by_running(repo, lambda _: None)

    def prove(change: Change, policy: Policy) -> Proof:
        others = [file for file in change.files if file.kind is not Kind.DOCUMENTATION]
        if not others or not all(file.kind is Kind.SETTING and file.path.startswith(_NO_RUN_READS) for file in others):
            return by_tests(change, policy)
        scripts = {path for command in policy.settings.profile.commands for path in named_scripts(change.head, command)}
        if any(
            file.path in scripts or file.kind is Kind.IMPLEMENTATION for file in change.unmasked(change.files).files
        ):
            return by_tests(change, policy)
        return Proof("not-applicable", reason="it cannot affect the tests, so the replay did not run them")

    return prove
