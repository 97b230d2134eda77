"""What a judgement is made from. Each part is fetched once, when it is first needed."""

import hashlib
import posixpath
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from thin_kernel.findings import Refusal
from thin_kernel.git import mirror, refs
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.github import runs
from thin_kernel.github.client import Client
from thin_kernel.github.issues import open_if_visible
from thin_kernel.github.model import Issue, PullRequest, WorkflowRun
from thin_kernel.github.pulls import Activity, siblings_of
from thin_kernel.github.snapshot import Snapshot, take_snapshot
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.maintenance import maintenance_branch
from thin_kernel.profile.tags import BRANCH_PREFIX
from thin_kernel.pulls.stack import Stack, stack_under
from thin_kernel.records.task import TASK_LABEL
from thin_kernel.stack.workflows import EVIDENCE_WORKFLOW


@dataclass(frozen=True)
class JudgeInputs:
    """`repo` is a private repository, into which the commits are fetched as data."""

    client: Client
    repo: Repository
    snapshot: Snapshot

    @classmethod
    def read(cls, client: Client, repo: Repository, number: int, *, with_tasks: bool = False) -> Self:
        """Read a pull request. `with_tasks` saves the request that `open_tasks` would make."""
        return cls(client, repo, take_snapshot(client, number, TASK_LABEL if with_tasks else None))

    @cached_property
    def open_tasks(self) -> list[Issue]:
        known = self.snapshot.issues
        return open_if_visible(self.client, TASK_LABEL) if known is None else known

    @property
    def pull(self) -> PullRequest:
        return self.snapshot.pull

    @cached_property
    def tip(self) -> str:
        return self.fetch_tip()

    def fetch_tip(self) -> str:
        """Fetch the head and the base's tip, since the pull request's own `base.sha` may be stale."""
        wanted = [f"+refs/heads/{self.pull.base.ref}:refs/heads/base", self.pull.head.sha]
        mirror.fetch(self.repo, [self.client.access.clone_url], wanted)
        return refs.resolve(self.repo, "refs/heads/base")

    @cached_property
    def profile(self) -> Profile:
        """Give the base's Profile, or the default one if that cannot be read. The gate then says why."""
        tip = Tree.of(self.repo, self.tip)
        with suppress(Refusal):
            return block_in_tree(tip).profile
        return Profile()

    @cached_property
    def approval_rules(self) -> Tree | None:
        """Give the default branch's tree if the base is a maintenance branch, since that says who approves there."""
        base = self.pull.base
        if self.pull.is_for_default_branch or not base.repo:
            return None
        wanted = [f"+refs/heads/{base.repo.default_branch}:refs/heads/default"]
        mirror.fetch(self.repo, [self.client.access.clone_url], wanted)
        tree = Tree.of(self.repo, "refs/heads/default")
        return tree if maintenance_branch(base.ref, tree) else None

    @property
    def evidence_workflow(self) -> str:
        return posixpath.basename(self.profile.evidence_workflow or EVIDENCE_WORKFLOW)

    @cached_property
    def evidence_runs(self) -> list[WorkflowRun]:
        return runs.runs_of(self.client, self.evidence_workflow, event="pull_request", head_sha=self.pull.head.sha)

    @cached_property
    def siblings(self) -> list[PullRequest]:
        """List the other pull requests that come from the same branch, or whose head this one contains."""
        head = self.pull.head.sha
        commits = {head, *self.repo.text("rev-list", f"{self.tip}..{head}").split()}
        heads = mirror.pull_heads(self.repo, self.client.access.clone_url)
        sharing = (number for number, its_head in heads.items() if its_head in commits)
        return siblings_of(self.client, self.pull, sharing, is_alone=self.snapshot.is_alone)

    @cached_property
    def stack(self) -> Stack:
        return stack_under(self.client, self.pull)

    @cached_property
    def digest(self) -> str | None:
        """Sum up all that can change the verdict. There is no digest where other branches or tags have a part."""
        if not self.pull.is_for_default_branch or self.siblings or self.pull.head.ref.startswith(BRANCH_PREFIX):
            return None
        states = [(run.id, run.run_attempt, run.status, run.conclusion) for run in self.evidence_runs]
        everything = (_decisive(self.snapshot.activity), self.pull.body, self.snapshot.has_queue, self.tip, states)
        return hashlib.sha256(repr(everything).encode()).hexdigest()[:32]

    def if_changed(self) -> Self | None:
        """Read the pull request again, and give the new inputs if people have done anything that counts."""
        now = self.read(self.client, self.repo, self.pull.number)
        return None if _decisive(now.snapshot.activity) == _decisive(self.snapshot.activity) else now


def _decisive(activity: Activity) -> object:
    pull = activity.pull
    commands = [comment for comment in activity.comments if comment.body.lstrip().startswith("/kernel")]
    labelled = [event for event in activity.events if event.label or event.event.endswith(("_pushed", "_changed"))]
    people = activity.reviews, commands, labelled
    return pull.number, pull.head.sha, pull.base.ref, pull.state, pull.draft, pull.labels, people
