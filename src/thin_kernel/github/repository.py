"""The repository itself: its settings, its branches and its tags."""

from functools import lru_cache
from urllib.parse import quote

from pydantic import BaseModel

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import GitObject, Identity, RepoDetails


class _WorkflowPermissions(BaseModel):
    can_approve_pull_request_reviews: bool


@lru_cache(maxsize=16)
def get_repository(client: Client) -> RepoDetails:
    """Reads the repository, once for each client."""
    return rest.get(client, RepoDetails, "")


def raise_unless_absent(client: Client, error: GitHubError) -> None:
    """GitHub also says 404 when a token has lost sight of the repository, so the repository is read afresh."""
    if error.status != 404:
        raise error
    rest.get(client, RepoDetails, "")


def actions_may_open_pulls(client: Client) -> bool | None:
    """Returns None for a token that may not read the setting, which only an admin's may."""
    try:
        return rest.get(client, _WorkflowPermissions, "actions/permissions/workflow").can_approve_pull_request_reviews
    except GitHubError as error:
        if not error.is_denial:
            raise
        return None


def commit_of(client: Client, repository: str, ref: str) -> str:
    """Returns the commit that a ref names in any repository on the same server."""
    return rest.get(client, GitObject, f"/repos/{repository}/commits/{quote(ref)}").sha


def create_tag(client: Client, name: str, commit: str, message: str, tagger: Identity | None) -> None:
    """Makes an annotated tag. With no tagger, GitHub names the token's owner."""
    who = {"tagger": tagger.model_dump()} if tagger else {}
    tag = rest.send(
        client, GitObject, "POST", "git/tags", tag=name, message=message, object=commit, type="commit", **who
    )
    rest.write(client, "POST", "git/refs", ref=f"refs/tags/{name}", sha=tag.sha)


def delete_branch(client: Client, branch: str) -> None:
    rest.write(client, "DELETE", f"git/refs/heads/{quote(branch)}")
