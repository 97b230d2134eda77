"""The gate over past commits, each judged as if it had been a pull request against its first parent."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from thin_kernel.findings import Finding, Outcome, cannot_judge, catalogue
from thin_kernel.gate.replay.advice import suggest_profile
from thin_kernel.gate.replay.rows import Row, judge_commit
from thin_kernel.gate.replay.saved import SavedRows
from thin_kernel.git import refs
from thin_kernel.git.history import Commit, log
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import ProfileBlock, block_in_file, block_in_tree
from thin_kernel.results.gate import ReplayedCommit, ReplayResult, StopCause, SuggestedProfile
from thin_kernel.tdd.progress import Progress

FAILURES_BEFORE_STOPPING = 3


@dataclass(frozen=True)
class ReplayOptions:
    head: str | None
    count: int
    trial: Path | None
    parts: Collection[str]
    keeps_going: bool


def replay(
    repo: Repository, options: ReplayOptions, progress: Progress, show: Callable[[ReplayedCommit], None]
) -> ReplayResult:
    """Judge past commits under today's Profile, which is the one about to be turned on. `show` gets each row.

    The replay itself passes, whatever the commits would have got.
    """
    tip = refs.resolve(repo, options.head or "HEAD")
    block = block_in_file(options.trial) if options.trial else block_in_tree(Tree.of(repo, tip))
    commits = _commits(repo, tip, options.count)
    saved = SavedRows(repo, block.profile, options.parts)
    notes, rows = list(block.notes), list[Row]()
    if resumed := sum(commit.sha in saved.rows for commit in commits):
        progress(f"Resuming: {resumed} of {len(commits)} commits were judged before")
    spent: list[float] = []
    for position, commit in enumerate(commits, 1):
        if (row := saved.rows.get(commit.sha)) is None:
            left = _time_left(spent, len(commits) - resumed - len(spent))
            progress(f"{position} of {len(commits)}{left}: {commit.sha[:12]} {commit.message.subject}")
            started = time.monotonic()
            try:
                row = judge_commit(repo, commit, block, options.parts)
            except KeyboardInterrupt:
                message = f"Interrupted after {len(rows)} of {len(commits)} commits."
                raise cannot_judge(catalogue.INTERRUPTED, message, "Run the same command again to resume.") from None
            spent.append(time.monotonic() - started)
            saved.add(row)
        rows.append(row)
        show(row.verdict)
        if position < len(commits) and not options.keeps_going and (stop := _one_cause(rows)):
            notes.append(stop)
            break
    saved.discard()
    if len(commits) < options.count and refs.is_shallow(repo):
        message = f"This clone is shallow, so only {len(commits)} of {options.count} commits could be replayed."
        remedy = "Run `git fetch --unshallow` for the rest."
        notes.append(Finding(catalogue.REPLAY_SHALLOW, Outcome.NOTE, message, remedy))
    verdicts = [row.verdict for row in rows]
    counts = Counter(verdict.outcome for verdict in verdicts)
    totals = {outcome.value: counts[outcome] for outcome in Outcome if outcome is not Outcome.NOTE}
    return ReplayResult(tuple(notes), verdicts, totals, _causes(verdicts), suggest_profile(rows, block))


def profile_for_risk(repo: Repository, tip: str, block: ProfileBlock, count: int) -> SuggestedProfile | None:
    """Suggest a Profile from the risk of past commits alone, which runs none of the project's code."""
    return suggest_profile(
        [judge_commit(repo, commit, block, ("risk",)) for commit in _commits(repo, tip, count)], block
    )


def _commits(repo: Repository, tip: str, count: int) -> list[Commit]:
    return [commit for commit in log(repo, "--first-parent", f"--max-count={count}", tip) if commit.parents]


def _time_left(spent: Sequence[float], commits: int) -> str:
    if not spent:
        return ""
    seconds = sum(spent) / len(spent) * commits
    return f", about {round(seconds / 60)} min left" if seconds >= 90 else f", about {max(round(seconds), 1)} s left"


def _one_cause(rows: Sequence[Row]) -> Finding | None:
    """Explain why the replay stops, once the first few commits that ran tests have all failed in one way."""
    tested = [row for row in rows if row.has_run_tests]
    causes = {row.obstacle.cause if row.obstacle else None for row in tested}
    if len(tested) < FAILURES_BEFORE_STOPPING or len(causes) > 1 or (obstacle := tested[0].obstacle) is None:
        return None
    message = (
        f"The replay stopped, since the tests of {len(tested)} commits failed in one way. {obstacle.finding.message}"
    )
    remedy = f"Add `- {obstacle.key}: {obstacle.value}` to the Profile, or pass --keep-going."
    if obstacle.value.startswith("<"):
        remedy = f"Set `{obstacle.key}` in the Profile to {obstacle.value[1:-1]}. Or pass --keep-going."
    return replace(obstacle.finding, id=catalogue.REPLAY_STOPPED, outcome=Outcome.NOTE, message=message, next=remedy)


def _causes(verdicts: Sequence[ReplayedCommit]) -> list[StopCause]:
    stops = ({each.id for each in verdict.findings if each.outcome is not Outcome.NOTE} for verdict in verdicts)
    counts = Counter(id for ids in stops for id in sorted(ids))
    return [StopCause(id, count) for id, count in counts.most_common()]
