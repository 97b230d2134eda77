"""The repositories of the actions that workflows use."""

import re
from itertools import islice
from urllib.parse import quote

from pydantic import BaseModel

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import GitObject, RepoDetails

_MOST_LISTED = 300


class _NamedCommit(BaseModel):
    name: str
    commit: GitObject


class _Comparison(BaseModel):
    status: str


def owns_ref(client: Client, repository: str, ref: str) -> bool:
    """Say whether a ref is a repository's own tag or branch, the commit of one, or a commit of its default branch.

    That a commit can be read under the repository's name shows nothing: the same holds for a commit of any fork.
    """
    home = f"/repos/{repository}"
    try:
        for kind in ("tags", "branches"):
            listed = islice(rest.every(client, _NamedCommit, f"{home}/{kind}"), _MOST_LISTED)
            if any(ref in (each.name, each.commit.sha) for each in listed):
                return True
        if not re.fullmatch("[0-9a-f]{40}", ref):
            return False
        trunk = quote(rest.get(client, RepoDetails, home).default_branch)
        comparison = rest.get(client, _Comparison, f"{home}/compare/{trunk}...{ref}", per_page=1)
    except GitHubError as error:
        if not error.is_denial:
            raise
        return False
    return comparison.status in ("behind", "identical")
