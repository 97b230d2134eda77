"""A run in its repository: the record, the branches, and the joined work."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from thin_kernel.cleave import conflicts
from thin_kernel.cleave.activity import Activity, RunProgress
from thin_kernel.cleave.record import ChildProgress, CleaveRun, home_of
from thin_kernel.cleave.sources import JOINED
from thin_kernel.findings import Finding, Outcome, worst
from thin_kernel.git import refs
from thin_kernel.git.journal import journaled
from thin_kernel.git.merges import is_ancestor, trial_merge
from thin_kernel.git.repository import Repository
from thin_kernel.git.snapshot import with_identity
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.kinds import Kinds
from thin_kernel.profile.resolve import Settings, resolve
from thin_kernel.render.cleave import ChildStatus


@dataclass(frozen=True)
class CleaveContext:
    """This is a run in its repository.

    Children run in threads, and take `turn` to write the record or to make a worktree.
    """

    repo: Repository
    run: CleaveRun
    progress: RunProgress
    turn: threading.RLock = field(default_factory=threading.RLock)
    activities: dict[str, Activity] = field(default_factory=dict)
    _testing: threading.Lock = field(default_factory=threading.Lock)

    @cached_property
    def folder(self) -> Path:
        return home_of(self.repo) / self.run.id

    @cached_property
    def settings(self) -> Settings:
        tree = Tree.of(self.repo, self.run.base)
        return resolve(block_in_tree(tree), tree)

    @property
    def joined(self) -> str:
        return refs.find_commit(self.repo, f"refs/heads/{self.run.branch(JOINED)}") or self.run.base

    def worktree(self, id: str) -> Path:
        return self.folder / "worktrees" / id

    def testing(self) -> AbstractContextManager[object]:
        return nullcontext() if self.settings.profile.parallel_test_runs else self._testing

    def save(self) -> None:
        with self.turn:
            self.run.save(self.folder)

    def join(self, id: str, part: ChildProgress) -> None:
        """Merge a finished child into the joined branch, unless it conflicts."""
        assert part.head
        joined, found = self.joined, list[Finding]()
        if not is_ancestor(self.repo, part.head, joined):
            found += conflicts.with_joined(
                self.repo, id, part.start or joined, part.head, joined, Kinds(self.settings.profile)
            )
        fits = worst(found) is not Outcome.BLOCKED
        if fits:  # before the state changes, so that an interrupted run never records work that is not there
            self.take_in(part.head, f"Merge {self.run.branch(id)}")
        part.findings += found
        part.state = "joined" if fits else "conflict"
        self.progress.of_child(id, part.state)
        self.save()

    def take_in(self, commit: str, message: str) -> bool:
        """Merge a commit into the joined work, unless the two conflict."""
        repo, joined = self.repo, self.joined
        if is_ancestor(repo, commit, joined):
            return True
        if not is_ancestor(repo, joined, commit):
            tree, conflicting = trial_merge(repo, joined, commit)
            if conflicting:
                return False
            commit = with_identity(repo).text("commit-tree", "-p", joined, "-p", commit, "-m", message, tree)
        ref = f"refs/heads/{self.run.branch(JOINED)}"
        journaled(repo, ref).run("update-ref", ref, commit)
        return True

    @contextmanager
    def watching(self, id: str) -> Iterator[Activity]:
        """Show a child's activity in place of its stored state, while this block runs."""
        activity = self.activities[id] = Activity()
        try:
            yield activity
        finally:
            del self.activities[id]

    def statuses(self) -> list[ChildStatus]:
        """Say how each child stands at this moment."""
        statuses = []
        for id, part in self.run.parts.items():
            if now := self.activities.get(id):
                seconds = part.seconds + time.monotonic() - now.started
                statuses.append(ChildStatus(id, now.stage, seconds, now.review_round, now.tool))
            else:
                statuses.append(ChildStatus(id, part.state, part.seconds, part.review.rounds))
        return statuses

    def findings(self) -> Iterator[Finding]:
        parts = self.run.parts
        yield from (finding for part in parts.values() for finding in part.findings)
        yield from conflicts.between_reports({id: part.report for id, part in parts.items() if part.head})
