"""GitHub's merge queue, which only GraphQL shows."""

from dataclasses import dataclass

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.graphql import CommitId, Connection, Node
from thin_kernel.github.model import PullRequest

_QUEUE = """
query Queue($owner: String!, $name: String!, $branch: String!) {
  repository(owner: $owner, name: $name) {
    mergeQueue(branch: $branch) {
      entries(first: 100) { nodes { position headCommit { oid } pullRequest { number } } }
    }
  }
}"""
_ENQUEUE = """
mutation Enqueue($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: {pullRequestId: $id, expectedHeadOid: $head}) { mergeQueueEntry { position } }
}"""


@dataclass(frozen=True)
class QueueEntry:
    """`group` is the temporary commit that holds this pull request and all that are ahead of it, once it is built."""

    number: int
    group: str | None


class _Numbered(Node):
    number: int


class _Entry(Node):
    position: int
    head_commit: CommitId | None
    pull_request: _Numbered


class _Queue(Node):
    entries: Connection[_Entry]


class _Repository(Node):
    merge_queue: _Queue | None


class _Reply(Node):
    repository: _Repository


def queue_of(client: Client, branch: str) -> list[QueueEntry] | None:
    """List a branch's queue from its front, as far as GitHub builds groups. The result is None if it has no queue."""
    queue = rest.query(client, _Reply, _QUEUE, branch=branch).repository.merge_queue
    if queue is None:
        return None
    entries = sorted(queue.entries.nodes, key=lambda entry: entry.position)
    return [
        QueueEntry(each.pull_request.number, each.head_commit.oid if each.head_commit else None) for each in entries
    ]


def enqueue(client: Client, pull: PullRequest) -> None:
    """Add a pull request to its base's queue, only if its head has not moved."""
    rest.mutate(client, _ENQUEUE, id=pull.node_id, head=pull.head.sha)
