"""An organisation's teams, which a workflow's own token cannot read."""

import os
from dataclasses import replace
from functools import lru_cache
from urllib.parse import quote

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import User

TEAM_TOKEN = "KERNEL_TEAM_TOKEN"


@lru_cache(maxsize=64)
def members_of(client: Client, team: str) -> frozenset[str] | None:
    """Give the lower-case logins in `org/team` and its child teams, or None if the token cannot see that team."""
    organisation, _, slug = map(quote, team.partition("/"))
    token = os.environ.get(TEAM_TOKEN, "").strip()
    reader = Client(replace(client.access, token=token)) if token else client
    try:
        return frozenset(
            each.login.lower() for each in rest.every(reader, User, f"/orgs/{organisation}/teams/{slug}/members")
        )
    except GitHubError as error:
        if not error.is_denial:
            raise
        return None
