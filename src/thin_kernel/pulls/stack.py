"""Stacks: a pull request whose base is the branch of another pull request."""

from dataclasses import dataclass

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.github.checks import protection
from thin_kernel.github.client import Client
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import pulls_from

MOST_LAYERS = 20


@dataclass(frozen=True)
class Stack:
    """`layers` are the open pull requests under one, the nearest first. They end in the branch `trunk`.

    If `merged` is set, that branch is no trunk: it has merged already, and what goes into it arrives nowhere.
    """

    trunk: str
    layers: tuple[PullRequest, ...] = ()
    merged: PullRequest | None = None

    @property
    def dead_end(self) -> Finding | None:
        if self.merged is None or self.layers:
            return None
        message = (
            f"Its base, {self.trunk}, has merged already as #{self.merged.number}, "
            f"so this change would never reach {self.merged.base.ref}."
        )
        remedy = "Run `kernel sync` where its branch is checked out, which also gives the pull request its new base."
        return Finding(catalogue.BASE_MERGED, Outcome.BLOCKED, message, remedy)


def stack_under(client: Client, pull: PullRequest) -> Stack:
    layers: list[PullRequest] = []
    while not pull.is_for_default_branch and len(layers) < MOST_LAYERS:
        branch = pull.base.ref
        own = [each for each in pulls_from(client, client.access.name, branch, "all") if not each.from_fork]
        below = next((each for each in own if each.state == "open"), None)
        # A branch such as `develop` or `2.x` lives on after it has merged, and so does one that requires checks.
        merged = next((each for each in own if each.merged_at and "/" in branch), None)
        if not (below or merged) or below in layers or protection(client, branch).required:
            break
        if below is None:
            return Stack(branch, tuple(layers), merged)
        layers.append(pull := below)
    return Stack(pull.base.ref, tuple(layers))
