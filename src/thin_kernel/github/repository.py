"""The repository itself."""

from functools import lru_cache

from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import Repo


@lru_cache(maxsize=16)
def get_repository(client: Client) -> Repo:
    """Reads the repository, once for each client."""
    return Repo(**client.get(""))


def raise_unless_absent(client: Client, error: GitHubError) -> None:
    """GitHub also says 404 when a token has lost sight of the repository, so the repository is read afresh."""
    if error.status != 404:
        raise error
    client.get("")
