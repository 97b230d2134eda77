"""What every Flow command works with: the clone, GitHub, the caller, and a person if one is at the terminal."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from thin_kernel.findings import FindingId, Refusal, waiting
from thin_kernel.gate.slug import worktree_path
from thin_kernel.git import refs, remote, unfinished, worktrees
from thin_kernel.git.local import locked
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.github.client import Client
from thin_kernel.github.issues import add_comment
from thin_kernel.github.model import Issue
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.keys import Profile
from thin_kernel.pulls.clone import Clone
from thin_kernel.records.log import TaskLog, update_log
from thin_kernel.records.thread import AnswerRecord, Verb
from thin_kernel.roles import Caller
from thin_kernel.tdd.progress import Progress

Ask = Callable[[str], bool]
"""Puts a question to the person at the terminal. False when there is none."""


@dataclass(frozen=True)
class FlowContext:
    """This holds what every Flow command works with.

    `clone` is at the main working tree, so that a command outlives the worktree in which it began. `branch` is the one
    that was checked out where it began.
    """

    clone: Clone
    branch: str | None
    caller: Caller
    ask: Ask
    progress: Progress

    @classmethod
    def open(cls, folder: Path, caller: Caller, ask: Ask, progress: Progress) -> Self:
        here = Clone.open(folder)
        main = replace(here.repo, root=worktrees.worktrees(here.repo)[0].path)
        return cls(replace(here, repo=main), refs.branch_of(here.repo, "HEAD"), caller, ask, progress)

    @classmethod
    def unattended(cls, folder: Path, caller: Caller) -> Self:
        return cls.open(folder, caller, lambda _: False, lambda _: None)

    @property
    def client(self) -> Client:
        return self.clone.client

    @property
    def repo(self) -> Repository:
        return self.clone.repo

    @cached_property
    def tip(self) -> str:
        """Fetch the default branch and give its tip, since the local branch may lag."""
        unfinished.forget_broken(self.repo, self.repo.root / worktree_path(""))
        with locked(self.repo, "fetch"):
            remote.fetch_branches(self.repo, self.clone.default_branch)
        return refs.resolve(self.repo, f"refs/remotes/origin/{self.clone.default_branch}")

    @cached_property
    def profile(self) -> Profile:
        return block_in_tree(Tree.of(self.repo, self.tip)).profile

    def refreshed(self) -> Self:
        """Give a context that fetches the default branch anew, as is needed after a merge."""
        return replace(self)

    def turn(self) -> AbstractContextManager[None]:
        """Take the lock under which a command reads the state and then changes it."""
        return locked(self.repo, "flow")

    def worktree(self, slug: str) -> Path:
        return self.repo.root / worktree_path(slug)

    def has_worktree(self, slug: str, branch: str) -> bool:
        found = worktrees.find(self.repo, self.worktree(slug))
        return found is not None and (found.branch == branch or found.path.exists())

    def is_ready(self, slug: str) -> bool:
        """Say whether a worktree is there, and whole."""
        return worktrees.is_ready(self.repo, self.worktree(slug))

    def write_log(self, task: Issue, edit: Callable[[TaskLog], None]) -> TaskLog:
        with locked(self.repo, f"task-{task.number}"):
            return update_log(self.client, task, edit)

    def answered(self, issue: Issue, verb: Verb, question: str, digest: str | None = None) -> int:
        """Ask at the terminal, and record a yes on the issue. Return the id of that comment, or 0."""
        if not self.ask(question):
            return 0
        record = AnswerRecord(verb=verb, how="terminal", digest=digest)
        text = f"`{verb}` was answered at a terminal. That is weaker than a comment: GitHub did not see who answered."
        return add_comment(self.client, issue.number, f"{record.as_comment()}\n{text}").id


def needs_a_person(id: FindingId, message: str, issue: Issue) -> Refusal:
    return waiting(id, message, f"Stop and tell a person. {issue.html_url} says how they decide.")
