"""Pull requests, and what people have done on them."""

from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.issues import comments_on
from thin_kernel.github.model import Comment, Event, PullRequest, Review, User
from thin_kernel.github.repository import get_repository, raise_unless_absent


@dataclass(frozen=True)
class Activity:
    """Each list is oldest first."""

    pull: PullRequest
    reviews: list[Review]
    comments: list[Comment]
    events: list[Event]


def get_pull(client: Client, number: int) -> PullRequest:
    return PullRequest(**client.get(f"pulls/{number}"))


def get_activity(client: Client, pull: PullRequest) -> Activity:
    return Activity(
        pull,
        [Review(**each) for each in client.every(f"pulls/{pull.number}/reviews")],
        comments_on(client, pull.number),
        get_events(client, pull),
    )


def get_events(client: Client, pull: PullRequest) -> list[Event]:
    return [Event(**each) for each in client.every(f"issues/{pull.number}/events")]


def siblings_of(client: Client, pull: PullRequest) -> list[PullRequest]:
    """Other pull requests from the same branch or with the same head, open or not."""
    found = pulls_from(client, pull.head.repo.full_name, pull.head.ref, "all") if pull.head.repo else []
    holding = (PullRequest(**each) for each in client.every(f"commits/{pull.head.sha}/pulls"))
    found += [other for other in holding if other.head.sha == pull.head.sha]
    return list({other.number: other for other in found if other.number != pull.number}.values())


def open_pulls(client: Client) -> list[PullRequest]:
    return [PullRequest(**each) for each in client.every("pulls", state="open")]


def pulls_from(client: Client, repository: str, branch: str, state: str = "open") -> list[PullRequest]:
    """Newest first."""
    owner = repository.partition("/")[0]
    found = [PullRequest(**each) for each in client.every("pulls", head=f"{owner}:{branch}", state=state)]
    if not found and repository == client.access.name:
        # GitHub redirects the former name of a transferred repository, but this filter knows only its present owner.
        present_name = get_repository(client).full_name
        if present_name.lower() != repository.lower():
            return pulls_from(client, present_name, branch, state)
    return found


def close_pull(client: Client, pull: PullRequest) -> None:
    """Its branch stays."""
    if pull.state == "open":
        client.send("PATCH", f"pulls/{pull.number}", state="closed")


def recent_pulls(client: Client, count: int, state: str = "all") -> list[PullRequest]:
    listed = client.get("pulls", state=state, sort="updated", direction="desc", per_page=count)
    return [PullRequest(**each) for each in listed]


def may_write(client: Client, user: User) -> bool:
    return _permission(client, user.login) in ("admin", "write")


def writers(client: Client) -> list[User]:
    return [User(**each) for each in client.every("collaborators") if each.get("permissions", {}).get("push")]


@lru_cache(maxsize=256)
def _permission(client: Client, login: str) -> str | None:
    try:
        return str(client.get(f"collaborators/{quote(login)}/permission")["permission"])
    except GitHubError as error:
        raise_unless_absent(client, error)
        return None  # as for Copilot, which is no account
