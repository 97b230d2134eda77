"""Draft pull requests, whose state only GraphQL can change."""

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.model import PullRequest

_READY = """
mutation Ready($id: ID!) {
  markPullRequestReadyForReview(input: {pullRequestId: $id}) { pullRequest { isDraft } }
}"""


def mark_ready(client: Client, pull: PullRequest) -> None:
    """Make a draft ready for review. An App's token needs to write both contents and pull requests for this."""
    rest.mutate(client, _READY, id=pull.node_id)
