"""Stacks: a pull request whose base is the branch of another pull request."""

import shlex
from dataclasses import dataclass

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.gate.branch import is_named_as_work
from thin_kernel.github.checks import protection
from thin_kernel.github.client import Client
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import pulls_from

MOST_LAYERS = 20


@dataclass(frozen=True)
class Stack:
    """`layers` are the open pull requests under one, the nearest first. They end in the branch `trunk`.

    If `ended` is set, that branch is no trunk: it is that of this closed pull request.
    """

    trunk: str
    layers: tuple[PullRequest, ...] = ()
    ended: PullRequest | None = None

    @property
    def merged_parent(self) -> PullRequest | None:
        """Give the pull request as which the base has merged, if that surely was the end of the base."""
        parent = None if self.layers else self.ended
        return parent if parent and parent.merged_at and is_named_as_work(self.trunk) else None

    def dead_end(self, tip: str) -> Finding | None:
        """Say that a merge into the base, which is at `tip`, would arrive nowhere.

        A branch of another name may live on, as `develop` does. If nothing has been added since, a person decides.
        """
        parent = None if self.layers else self.ended
        if parent is None:
            return None
        fate = f"has merged already as #{parent.number}" if parent.merged_at else f"was given up in #{parent.number}"
        message = f"Its base, {self.trunk}, {fate}, so this change would not reach {parent.base.ref}."
        move = f"`kernel sync --base {shlex.quote(parent.base.ref)}`"
        if self.merged_parent:
            remedy = (
                "Run `kernel sync` where its branch is checked out, which also gives the pull request its new base."
            )
        elif is_named_as_work(self.trunk):
            remedy = f"Reopen #{parent.number}, or take its commits along with {move}."
        elif parent.merged_at and parent.head.sha == tip:
            remedy = f"Run {move}. If {self.trunk} is meant to live on, have a person approve this."
            return Finding(catalogue.BASE_MERGED, Outcome.WAITING, message, remedy)
        else:
            return None
        return Finding(catalogue.BASE_MERGED, Outcome.BLOCKED, message, remedy)


def stack_under(client: Client, pull: PullRequest) -> Stack:
    return Stack(pull.base.ref) if pull.is_for_default_branch else stack_from(client, pull.base.ref)


def stack_from(client: Client, branch: str) -> Stack:
    """Follow a branch's pull requests down. One that requires checks is a trunk."""
    layers: list[PullRequest] = []
    while len(layers) < MOST_LAYERS:
        own = [each for each in pulls_from(client, client.access.name, branch, "all") if not each.from_fork]
        below = next((each for each in own if each.state == "open"), None)
        is_reused = sum(bool(each.merged_at) for each in own) > 1 and not is_named_as_work(branch)
        if not own or below in layers or (is_reused and not below) or protection(client, branch).required:
            break
        if below is None:
            return Stack(branch, tuple(layers), own[0])
        layers.append(below)
        branch = below.base.ref
        if below.is_for_default_branch:
            break
    return Stack(branch, tuple(layers))
