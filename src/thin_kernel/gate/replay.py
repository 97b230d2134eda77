"""The gate over past commits, each judged as if it had been a pull request against its first parent."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.check import Subject, check
from thin_kernel.gate.proving import by_running
from thin_kernel.git import refs
from thin_kernel.git.history import Commit, log
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import ProfileBlock, block_in_file, block_in_tree
from thin_kernel.results.gate import ReplayedCommit, ReplayResult
from thin_kernel.tdd.progress import Progress


def replay(repo: Repository, *, head: str | None, count: int, trial: Path | None, progress: Progress) -> ReplayResult:
    """Judge past commits under today's Profile, which is the one about to be turned on.

    The replay itself passes, whatever the commits would have got.
    """
    tip = refs.resolve(repo, head or "HEAD")
    block = block_in_file(trial) if trial else block_in_tree(Tree.of(repo, tip))
    commits = [commit for commit in log(repo, "--first-parent", f"--max-count={count}", tip) if commit.parents]
    rows = []
    for position, commit in enumerate(commits, 1):
        progress(f"{position} of {len(commits)}: {commit.sha[:12]} {commit.message.subject}")
        rows.append(_judge(repo, commit, block))
    notes = list(block.notes)
    if len(commits) < count and refs.is_shallow(repo):
        message = f"This clone is shallow, so only {len(commits)} of {count} commits could be replayed."
        notes.append(
            Finding(catalogue.REPLAY_SHALLOW, Outcome.NOTE, message, "Run `git fetch --unshallow` for the rest.")
        )
    counts = Counter(row.outcome for row in rows)
    totals = {outcome.value: counts[outcome] for outcome in Outcome if outcome is not Outcome.NOTE}
    return ReplayResult(tuple(notes), rows, totals)


def _judge(repo: Repository, commit: Commit, block: ProfileBlock) -> ReplayedCommit:
    subject = Subject(repo, commit.parents[0], commit.sha, Branch(None))
    quietly = by_running(repo, lambda _: None)
    verdict = check(subject, quietly, parts=("risk", "tdd"), trial=replace(block, notes=())).verdict
    return ReplayedCommit(verdict.findings, verdict.gate, sha=commit.sha, subject=commit.message.subject)
