"""The hourly limit on requests, which every workflow of a repository shares."""

import time

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import ThrottledError

RESERVE = 50  # enough for each pull request that is woken meanwhile to be told that it waits


def require_spare_requests(client: Client) -> None:
    """Stop while there are still requests left with which to say so."""
    for quota in rest.quotas(client):
        if quota.remaining < RESERVE:
            message = f"Only {quota.remaining} of this hour's requests to GitHub are left."
            raise ThrottledError(message, 429, max(quota.reset - time.time(), 1))
