"""The repository itself: its settings, its branches and its tags."""

from functools import lru_cache
from urllib.parse import quote

from pydantic import BaseModel

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import GitObject, Identity, RepoDetails


class _WorkflowPermissions(BaseModel):
    default_workflow_permissions: str
    can_approve_pull_request_reviews: bool


@lru_cache(maxsize=16)
def get_repository(client: Client) -> RepoDetails:
    """Read the repository, once for each client."""
    return rest.get(client, RepoDetails, "")


def raise_unless_absent(client: Client, error: GitHubError) -> None:
    """Raise a 404 again if the token has lost sight of the repository, which is read afresh to find that out."""
    if error.status != 404:
        raise error
    rest.get(client, RepoDetails, "")


def actions_may_open_pulls(client: Client) -> bool | None:
    """Say whether workflows may open pull requests. The result is None unless the token is an admin's."""
    settings = _workflow_permissions(client)
    return settings.can_approve_pull_request_reviews if settings else None


def default_token_may_write(client: Client) -> bool | None:
    """Say whether a job with no `permissions` may write. The result is None unless the token is an admin's."""
    settings = _workflow_permissions(client)
    return settings.default_workflow_permissions == "write" if settings else None


def _workflow_permissions(client: Client) -> _WorkflowPermissions | None:
    try:
        return rest.get(client, _WorkflowPermissions, "actions/permissions/workflow")
    except GitHubError as error:
        if not error.is_denial:
            raise
        return None


def commit_of(client: Client, repository: str, ref: str) -> str:
    """Return the commit that a ref names in any repository on the same server."""
    return rest.get(client, GitObject, f"/repos/{repository}/commits/{quote(ref)}").sha


def create_tag(client: Client, name: str, commit: str, message: str, tagger: Identity | None) -> None:
    """Make an annotated tag. With no tagger, GitHub names the token's owner."""
    who = {"tagger": tagger.model_dump()} if tagger else {}
    tag = rest.send(
        client, GitObject, "POST", "git/tags", tag=name, message=message, object=commit, type="commit", **who
    )
    rest.write(client, "POST", "git/refs", ref=f"refs/tags/{name}", sha=tag.sha)


def delete_branch(client: Client, branch: str) -> None:
    rest.write(client, "DELETE", f"git/refs/heads/{quote(branch)}")
