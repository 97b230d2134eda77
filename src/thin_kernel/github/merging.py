"""Merging a pull request, and a quick look at whether it is too early to try."""

import time
from dataclasses import dataclass

from pydantic import BaseModel

from thin_kernel.findings import catalogue
from thin_kernel.github import rest
from thin_kernel.github.checks import FAILED
from thin_kernel.github.client import Client
from thin_kernel.github.errors import RUN_AGAIN, GitHubError
from thin_kernel.github.graphql import PULL_FIELDS, Connection, Node, PullNode
from thin_kernel.github.model import GitObject, MergeMethod, PullRequest

BACKGROUND_WAITS = (0.5, 1, 2, 4, 8, 16, 32)
_GLANCE = f"""
query Glance($owner: String!, $name: String!, $number: Int!) {{
  repository(owner: $owner, name: $name) {{
    pullRequest(number: $number) {{
      {PULL_FIELDS}
      isInMergeQueue
      statusCheckRollup {{ contexts(first: 100) {{
        pageInfo {{ hasNextPage }}
        nodes {{
          ... on CheckRun {{ databaseId name conclusion isRequired(pullRequestNumber: $number) }}
          ... on StatusContext {{ name: context state isRequired(pullRequestNumber: $number) }}
        }}
      }} }}
    }}
  }}
}}"""


@dataclass(frozen=True)
class MergeCommit:
    """This says how a pull request is to be merged, and what its commit says."""

    method: MergeMethod
    title: str
    message: str


@dataclass(frozen=True)
class Glance:
    """`awaited` and `failed` name checks that the merge needs, and that are not green. There may be others."""

    pull: PullRequest
    is_queued: bool
    awaited: list[str]
    failed: list[str]


class _Check(Node):
    name: str
    is_required: bool
    state: str | None = None  # of a status
    conclusion: str | None = None  # of a check run, as is the id
    database_id: int = 0

    @property
    def result(self) -> str:
        return (self.state or self.conclusion or "pending").lower()


class _Rollup(Node):
    contexts: Connection[_Check]


class _Pull(PullNode):
    is_in_merge_queue: bool
    status_check_rollup: _Rollup | None


class _Repository(Node):
    pull_request: _Pull


class _Reply(Node):
    repository: _Repository


class _MergeDetails(BaseModel):
    message: str
    uuid: str = ""
    sha: str = ""


class _BackgroundMerge(BaseModel):
    status: str
    details: _MergeDetails


def glance_at(client: Client, number: int) -> Glance:
    """Read a pull request and its checks in one request.

    Where no other check is marked as required, either all are required, or a required one has not started.
    """
    node = rest.query(client, _Reply, _GLANCE, number=number).repository.pull_request
    rollup = node.status_check_rollup
    checks = rollup.contexts.nodes if rollup and rollup.contexts.is_whole else []
    latest = {each.name: each for each in sorted(checks, key=lambda check: check.database_id)}
    others = [each for name, each in latest.items() if not name.startswith("kernel/")]
    needed = [each for each in others if each.is_required] or others
    running, failed = ([each.name for each in needed if each.result in states] for states in ({"pending"}, FAILED))
    return Glance(node.as_pull(), node.is_in_merge_queue, running, failed)


def merge_head(client: Client, pull: PullRequest, commit: MergeCommit) -> str:
    """Merge a pull request only if its head has not moved, and return the new commit."""
    path = f"pulls/{pull.number}/merge"
    how = {"merge_method": commit.method, "commit_title": commit.title, "commit_message": commit.message}
    if pull.stack is None:
        return rest.send(client, GitObject, "PUT", path, sha=pull.head.sha, **how).sha
    # GitHub merges a layer of one of its own stacks only in the background.
    merge = rest.send(client, _BackgroundMerge, "PUT", f"{path}-async", sha=pull.head.sha, **how)
    for seconds in BACKGROUND_WAITS:
        if merge.status != "pending":
            break
        time.sleep(seconds)
        merge = rest.get(client, _BackgroundMerge, f"{path}-async/{merge.details.uuid}")
    if merge.status == "merged":
        return merge.details.sha
    message = f"GitHub's merge of #{pull.number} is {merge.status}: {merge.details.message}"
    status = 405 if merge.status == "failed" else None
    raise GitHubError(catalogue.GITHUB_FAILED, message, RUN_AGAIN, status, merge.details.message)
