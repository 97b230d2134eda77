"""Issues with their comments, their prerequisites and their branches' pull requests, many in one request."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from thin_kernel.github import issues, rest
from thin_kernel.github.checks import latest_checks
from thin_kernel.github.client import Client
from thin_kernel.github.graphql import (
    COMMENTS,
    PULL_FIELDS,
    REVIEWS,
    STATUS_FIELDS,
    CommentNode,
    Connection,
    Node,
    PullNode,
    ReviewNode,
    StatusNode,
)
from thin_kernel.github.model import Comment, Issue, PullRequest, PullRequestReview, Status
from thin_kernel.github.pulls import get_reviews, pulls_from
from thin_kernel.github.reviews import reviews_in

_AT_ONCE = 25  # GitHub stops a query that takes ten seconds
_FRAGMENTS = f"""
fragment issue on Issue {{
  {COMMENTS}
  blockedBy(first: 50) {{ pageInfo {{ hasNextPage }} nodes {{ fullDatabaseId number title url state stateReason }} }}
}}
fragment pulls on PullRequestConnection {{
  pageInfo {{ hasNextPage }}
  nodes {{
    {PULL_FIELDS}
    {REVIEWS}
    isInMergeQueue
    statusCheckRollup {{ contexts(first: 100) {{
      pageInfo {{ hasNextPage }}
      nodes {{ ... on CheckRun {{ databaseId name conclusion }} ... on StatusContext {{ {STATUS_FIELDS} }} }}
    }} }}
  }}
}}"""


@dataclass(frozen=True)
class OpenPull:
    """An open pull request has these latest checks, and these reviews."""

    checks: list[Status]
    reviews: list[PullRequestReview]
    is_queued: bool


@dataclass(frozen=True)
class Overview:
    """`pulls` come from the issue's branch. `open_pulls` says more of each open one, by its number."""

    comments: list[Comment]
    blockers: list[Issue]
    pulls: list[PullRequest]
    open_pulls: dict[int, OpenPull]


class _Blocker(Node):
    full_database_id: int
    number: int
    title: str
    url: str
    state: str
    state_reason: str | None

    def as_issue(self) -> Issue:
        state = {"state": self.state.lower(), "state_reason": self.state_reason and self.state_reason.lower()}
        return Issue.model_validate(
            {"id": self.full_database_id, "number": self.number, "title": self.title, "html_url": self.url, **state}
        )


class _Issue(Node):
    comments: Connection[CommentNode]
    blocked_by: Connection[_Blocker]


class _CheckRun(Node):
    database_id: int
    name: str
    conclusion: str | None

    def as_status(self) -> Status:
        return Status(context=self.name, state=(self.conclusion or "pending").lower(), check_run=self.database_id)


class _Rollup(Node):
    contexts: Connection[_CheckRun | StatusNode]


class _Pull(PullNode):
    status_check_rollup: _Rollup | None
    reviews: Connection[ReviewNode]
    is_in_merge_queue: bool


class _Reply(Node):
    repository: dict[str, _Issue | Connection[_Pull]]


def overviews(client: Client, wanted: Sequence[tuple[Issue, str]]) -> Iterator[Overview]:
    """Give an overview of each issue, which is named together with its branch."""
    for start in range(0, len(wanted), _AT_ONCE):
        batch = dict(enumerate(wanted[start : start + _AT_ONCE]))
        numbers = {f"number{at}": issue.number for at, (issue, _) in batch.items()}
        branches = {f"branch{at}": branch for at, (_, branch) in batch.items()}
        found = rest.query(client, _Reply, _query(len(batch)), **numbers, **branches).repository
        for at, (issue, branch) in batch.items():
            node, pulls = found[f"issue{at}"], found[f"pulls{at}"]
            assert isinstance(node, _Issue)
            assert isinstance(pulls, Connection)
            yield Overview(*_of_issue(client, issue, node), *_of_branch(client, branch, pulls))


def _query(count: int) -> str:
    declared = "".join(f", $number{at}: Int!, $branch{at}: String!" for at in range(count))
    fields = " ".join(
        f"issue{at}: issue(number: $number{at}) {{ ...issue }} "
        f"pulls{at}: pullRequests(headRefName: $branch{at}, first: 3) {{ ...pulls }}"
        for at in range(count)
    )
    repository = f"repository(owner: $owner, name: $name) {{ {fields} }}"
    return f"query Overview($owner: String!, $name: String!{declared}) {{ {repository} }}{_FRAGMENTS}"


def _of_issue(client: Client, issue: Issue, node: _Issue) -> tuple[list[Comment], list[Issue]]:
    comments, blockers = node.comments, node.blocked_by
    return (
        [each.as_comment() for each in comments.nodes]
        if comments.is_whole
        else issues.comments_on(client, issue.number),
        [each.as_issue() for each in blockers.nodes] if blockers.is_whole else issues.blockers(client, issue),
    )


def _of_branch(client: Client, branch: str, listed: Connection[_Pull]) -> tuple[list[PullRequest], dict[int, OpenPull]]:
    found = [each.as_pull() for each in listed.nodes]
    found = found if listed.is_whole else pulls_from(client, client.access.name, branch, "all")
    pulls = [pull for pull in found if not pull.from_fork]
    known = {each.number: each for each in listed.nodes}
    return pulls, {pull.number: _open(client, pull, known.get(pull.number)) for pull in pulls if pull.state == "open"}


def _open(client: Client, pull: PullRequest, node: _Pull | None) -> OpenPull:
    checks = _checks(node.status_check_rollup) if node else None
    return OpenPull(
        latest_checks(client, pull.head.sha) if checks is None else checks,
        reviews_in(client, pull, node.reviews) if node else get_reviews(client, pull),
        is_queued=bool(node and node.is_in_merge_queue),
    )


def _checks(rollup: _Rollup | None) -> list[Status] | None:
    """Give what `latest_checks` would, or None if the list is not whole."""
    contexts = rollup.contexts.nodes if rollup else []
    runs = sorted((each for each in contexts if isinstance(each, _CheckRun)), key=lambda run: run.database_id)
    checks = [run.as_status() for run in {run.name: run for run in runs if run.conclusion != "SKIPPED"}.values()]
    checks += [each.as_status() for each in contexts if isinstance(each, StatusNode)]
    return None if rollup and not rollup.contexts.is_whole else checks
