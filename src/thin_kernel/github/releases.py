"""The releases that GitHub shows beside a repository's tags."""

from urllib.parse import quote

from pydantic import BaseModel

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.repository import raise_unless_absent


class _Release(BaseModel):
    id: int
    tag_name: str


def latest_tag(client: Client) -> str | None:
    release = _release(client, "latest")
    return release.tag_name if release else None


def make_latest(client: Client, tag: str) -> bool:
    """Mark a tag's release as the latest. The result is False if that tag has no release."""
    if release := _release(client, f"tags/{quote(tag, safe='')}"):
        rest.write(client, "PATCH", f"releases/{release.id}", make_latest="true")
    return release is not None


def _release(client: Client, which: str) -> _Release | None:
    try:
        return rest.get(client, _Release, f"releases/{which}")
    except GitHubError as error:
        raise_unless_absent(client, error)
        return None
