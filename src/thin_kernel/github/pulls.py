"""Pull requests, and what people have done on them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from pydantic import BaseModel

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.issues import comments_on
from thin_kernel.github.model import (
    Comment,
    GitObject,
    IssueEvent,
    Permissions,
    PullRequest,
    PullRequestReview,
    User,
)
from thin_kernel.github.repository import get_repository, raise_unless_absent

_GITHUBS_COMMITTER = "web-flow"


@dataclass(frozen=True)
class Activity:
    """This holds what people have done on a pull request. Each list is oldest first."""

    pull: PullRequest
    reviews: list[PullRequestReview]
    comments: list[Comment]
    events: list[IssueEvent]


class _Collaborator(User):
    permissions: Permissions = Permissions()


class _Verification(BaseModel):
    verified: bool = False


class _GitCommit(BaseModel):
    verification: _Verification = _Verification()


class _Commit(GitObject):
    commit: _GitCommit
    author: User | None = None
    committer: User | None = None


class _Permission(BaseModel):
    permission: str


def get_pull(client: Client, number: int) -> PullRequest:
    return rest.get(client, PullRequest, f"pulls/{number}")


def get_activity(client: Client, pull: PullRequest) -> Activity:
    return Activity(pull, get_reviews(client, pull), comments_on(client, pull.number), get_events(client, pull))


def get_reviews(client: Client, pull: PullRequest) -> list[PullRequestReview]:
    return list(rest.every(client, PullRequestReview, f"pulls/{pull.number}/reviews"))


def get_events(client: Client, pull: PullRequest) -> list[IssueEvent]:
    return list(rest.every(client, IssueEvent, f"issues/{pull.number}/events"))


def siblings_of(client: Client, pull: PullRequest, sharing: Iterable[int], *, is_alone: bool) -> list[PullRequest]:
    """List the other pull requests from the same branch, open or not, and those with the numbers `sharing`."""
    home = pull.head.repo
    found = pulls_from(client, home.full_name, pull.head.ref, "all") if home and not is_alone else []
    known = {other.number: other for other in found}
    known |= {number: get_pull(client, number) for number in sharing if number != pull.number and number not in known}
    return [other for number, other in known.items() if number != pull.number]


def is_all_verified_as(client: Client, pull: PullRequest, login: str, commits: Collection[str]) -> bool:
    """Say whether GitHub has verified each of these commits as this account's.

    A signature vouches for the committer, who may name any author. GitHub's own committer names the true one.
    """
    listed = rest.every(client, _Commit, f"pulls/{pull.number}/commits")
    return set(commits) <= {
        each.sha
        for each in listed
        if each.commit.verification.verified
        and each.author
        and each.author.is_called(login)
        and each.committer
        and each.committer.login in (each.author.login, _GITHUBS_COMMITTER)
    }


def open_pulls(client: Client) -> list[PullRequest]:
    return list(rest.every(client, PullRequest, "pulls", state="open"))


def pulls_into(client: Client, branch: str) -> list[PullRequest]:
    return list(rest.every(client, PullRequest, "pulls", state="open", base=branch))


def pulls_holding(client: Client, commit: str) -> list[PullRequest]:
    """List the open and the merged pull requests that hold a commit. One that was never pushed is in none."""
    try:
        return list(rest.every(client, PullRequest, f"commits/{commit}/pulls"))
    except GitHubError as error:
        if error.status != 422:
            raise
        return []


def pulls_from(client: Client, repository: str, branch: str, state: str = "open") -> list[PullRequest]:
    """List the pull requests from a branch, newest first."""
    owner = repository.partition("/")[0]
    found = list(rest.every(client, PullRequest, "pulls", head=f"{owner}:{branch}", state=state))
    if not found and repository == client.access.name:
        # GitHub redirects the former name of a transferred repository, but this filter knows only its present owner.
        present_name = get_repository(client).full_name
        if present_name.lower() != repository.lower():
            return pulls_from(client, present_name, branch, state)
    return found


def open_pull(client: Client, branch: str, base: str, *, title: str, body: str, draft: bool = False) -> PullRequest:
    return rest.send(client, PullRequest, "POST", "pulls", head=branch, base=base, title=title, body=body, draft=draft)


def edit_pull_title(client: Client, pull: PullRequest, title: str) -> None:
    rest.write(client, "PATCH", f"pulls/{pull.number}", title=title)


def edit_pull_body(client: Client, pull: PullRequest, body: str) -> None:
    rest.write(client, "PATCH", f"pulls/{pull.number}", body=body)


def retarget_pull(client: Client, pull: PullRequest, base: str) -> None:
    rest.write(client, "PATCH", f"pulls/{pull.number}", base=base)


def close_pull(client: Client, pull: PullRequest, *, body: str | None = None) -> None:
    """Close a pull request and leave its branch. `body` replaces its description in the same request."""
    if pull.state == "open":
        edit = {} if body is None else {"body": body}
        rest.write(client, "PATCH", f"pulls/{pull.number}", state="closed", **edit)


def recent_pulls(client: Client, count: int, state: str = "all") -> list[PullRequest]:
    return rest.get(client, list[PullRequest], "pulls", state=state, sort="updated", direction="desc", per_page=count)


def may_write(client: Client, user: User) -> bool:
    return user.login in client.known_writers or _permission(client, user.login) in ("admin", "write")


def is_admin(client: Client, user: User) -> bool:
    return _permission(client, user.login) == "admin"


def writers(client: Client) -> list[User]:
    return [user for user in rest.every(client, _Collaborator, "collaborators") if user.permissions.push]


@lru_cache(maxsize=256)
def _permission(client: Client, login: str) -> str | None:
    try:
        return rest.get(client, _Permission, f"collaborators/{quote(login)}/permission").permission
    except GitHubError as error:
        raise_unless_absent(client, error)
        return None  # as for Copilot, which is no account
