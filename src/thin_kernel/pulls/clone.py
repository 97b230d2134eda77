"""A user's clone together with its repository on GitHub."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from thin_kernel.findings import blocked, cannot_judge, catalogue
from thin_kernel.git import mirror, refs
from thin_kernel.git.remote import origin_url
from thin_kernel.git.repository import Repository
from thin_kernel.github.access import Access
from thin_kernel.github.client import Client
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import open_pull, pulls_from
from thin_kernel.github.repository import get_repository


@dataclass(frozen=True)
class Clone:
    """This is a user's clone with its repository on GitHub.

    `repo` carries the token to GitHub, for an `https` remote.
    """

    repo: Repository
    client: Client

    @classmethod
    def open(cls, folder: Path) -> Self:
        repo = Repository.open(folder)
        access = Access.to(origin_url(repo))
        return cls(mirror.authorised(repo, access.server, access.token), Client(access))

    @property
    def default_branch(self) -> str:
        return get_repository(self.client).default_branch

    def require_write_access(self) -> None:
        """Refuse a token that cannot write, since GitHub would open an issue all the same and drop its labels.

        An App's token shows no rights.
        """
        rights = get_repository(self.client).permissions
        if rights.pull and not rights.push:
            message = f"This token cannot write to {self.client.access.name}."
            raise cannot_judge(catalogue.GITHUB_DENIED, message, "Use the token of someone with write access.")

    def work_branch(self) -> str:
        name = refs.branch_of(self.repo, "HEAD")
        if name is None or name == self.default_branch:
            message = f"You are on {name}, the default branch." if name else "You are on no branch."
            remedy = 'Get a name from `kernel slug "<title>"`, then run `git switch -c <branch>`.'
            raise blocked(catalogue.NO_WORK_BRANCH, message, remedy)
        return name

    def pull_of(self, branch: str, base: str | None = None, *, merged_at: str | None = None) -> PullRequest | None:
        """Find the branch's open pull request, or else the one that merged the branch at this commit."""
        found = pulls_from(self.client, self.client.access.name, branch, "all")
        found = sorted((pull for pull in found if base in (None, pull.base.ref)), key=lambda pull: pull.state != "open")
        return next(
            (pull for pull in found if pull.state == "open" or (pull.merged_at and pull.head.sha == merged_at)), None
        )

    def open_pull(self, branch: str, base: str, *, title: str, body: str, draft: bool = False) -> PullRequest:
        return open_pull(self.client, branch, base, title=title, body=body, draft=draft)

    def own_pull_number(self) -> int:
        branch, head = self.work_branch(), refs.resolve(self.repo, "HEAD")
        pull = self.pull_of(branch, merged_at=head)
        if pull is None:
            message = f"{branch} has no open pull request."
            raise blocked(catalogue.NO_PULL_REQUEST, message, "Run `kernel submit`.")
        if pull.head.sha != head:
            message = f"Your {branch} is at {head[:12]}, and its pull request at {pull.head.sha[:12]}."
            remedy = "Run `kernel submit` to push your commits, or `kernel sync` to take the others in."
            raise blocked(catalogue.NOT_PUSHED, message, remedy)
        return pull.number
