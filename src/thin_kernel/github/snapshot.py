"""All that the judge needs to know of a pull request, in one request."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.graphql import (
    ACTOR_FIELDS,
    COMMENTS,
    PULL_FIELDS,
    REVIEWS,
    STATUS_FIELDS,
    Actor,
    CommentNode,
    CommitId,
    Connection,
    Node,
    PullNode,
    ReviewNode,
    StatusNode,
    as_user,
)
from thin_kernel.github.issues import comments_on
from thin_kernel.github.model import Issue, IssueEvent, Label, PullRequest, Status, User
from thin_kernel.github.pulls import Activity, get_events
from thin_kernel.github.reviews import reviews_in

_EVENTS = {
    "LabeledEvent": "labeled",
    "UnlabeledEvent": "unlabeled",
    "HeadRefForcePushedEvent": "head_ref_force_pushed",
    "BaseRefChangedEvent": "base_ref_changed",
    "AutomaticBaseChangeSucceededEvent": "base_ref_changed",
    "RemovedFromMergeQueueEvent": "removed_from_merge_queue",
}
_EVENT_FIELDS = " ".join(
    f"... on {kind} {{ actor {ACTOR_FIELDS} createdAt {'label { name }' if name.endswith('labeled') else ''} }}"
    for kind, name in _EVENTS.items()
)
_QUERY = f"""
query Snapshot($owner: String!, $name: String!, $number: Int!, $labels: [String!], $withIssues: Boolean!) {{
  viewer {{ login }}
  repository(owner: $owner, name: $name) {{
    issues(labels: $labels, states: OPEN, first: 100) @include(if: $withIssues) {{
      pageInfo {{ hasNextPage }}
      nodes {{ number title body url }}
    }}
    pullRequest(number: $number) {{
      {PULL_FIELDS}
      isMergeQueueEnabled isInMergeQueue
      headRef {{ associatedPullRequests(first: 2) {{ nodes {{ number }} }} }}
      commits(last: 1) {{ nodes {{ commit {{ oid status {{ contexts {{ {STATUS_FIELDS} }} }} }} }} }}
      {COMMENTS}
      {REVIEWS}
      timelineItems(first: 100, itemTypes: [
        LABELED_EVENT UNLABELED_EVENT HEAD_REF_FORCE_PUSHED_EVENT BASE_REF_CHANGED_EVENT
        AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT REMOVED_FROM_MERGE_QUEUE_EVENT
      ]) {{ pageInfo {{ hasNextPage }} nodes {{ __typename {_EVENT_FIELDS} }} }}
    }}
  }}
}}"""


@dataclass(frozen=True)
class Snapshot:
    """This is a pull request at one moment. `own_login` is the account that the token belongs to.

    `statuses` are the head's latest of each context, or None if GitHub has not caught up with a push.
    `is_alone` says that no other pull request, open or not, comes from the same branch.
    `issues` are the open ones with the label that was asked for, or None if they were not all read.
    """

    activity: Activity
    own_login: str
    statuses: list[Status] | None
    is_alone: bool
    has_queue: bool
    is_queued: bool
    issues: list[Issue] | None

    @property
    def pull(self) -> PullRequest:
        return self.activity.pull


class _Event(Node):
    kind: str = Field(alias="__typename")
    actor: Actor | None
    label: Label | None = None
    created_at: datetime

    def as_event(self) -> IssueEvent:
        actor = as_user(self.actor)
        return IssueEvent(event=_EVENTS[self.kind], actor=actor, label=self.label, created_at=self.created_at)


class _Statuses(Node):
    contexts: list[StatusNode]


class _Commit(CommitId):
    status: _Statuses | None


class _PullCommit(Node):
    commit: _Commit


class _Numbered(Node):
    number: int


class _HeadRef(Node):
    associated_pull_requests: Connection[_Numbered]


class _Pull(PullNode):
    is_merge_queue_enabled: bool
    is_in_merge_queue: bool
    head_ref: _HeadRef | None
    commits: Connection[_PullCommit]
    comments: Connection[CommentNode]
    reviews: Connection[ReviewNode]
    timeline_items: Connection[_Event]


class _Issue(_Numbered):
    title: str
    body: str
    url: str

    def as_issue(self) -> Issue:
        return Issue(number=self.number, title=self.title, body=self.body, html_url=self.url)


class _Repository(Node):
    pull_request: _Pull
    issues: Connection[_Issue] | None = None


class _Reply(Node):
    viewer: User
    repository: _Repository


def take_snapshot(client: Client, number: int, issue_label: str | None = None) -> Snapshot:
    try:
        labels = [issue_label] if issue_label else []
        reply = rest.query(client, _Reply, _QUERY, number=number, labels=labels, withIssues=bool(labels))
    except GitHubError as error:
        if not (issue_label and error.lacks_right):
            raise
        return take_snapshot(client, number)
    node, issues = reply.repository.pull_request, reply.repository.issues
    head = next((each.commit for each in node.commits.nodes if each.commit.oid == node.head_ref_oid), None)
    statuses = [each.as_status() for each in head.status.contexts] if head and head.status else []
    from_its_branch = node.head_ref.associated_pull_requests.nodes if node.head_ref else []
    return Snapshot(
        _activity(client, node),
        reply.viewer.login,
        statuses if head else None,
        is_alone=[each.number for each in from_its_branch] == [number],
        has_queue=node.is_merge_queue_enabled,
        is_queued=node.is_in_merge_queue,
        issues=[each.as_issue() for each in issues.nodes] if issues and issues.is_whole else None,
    )


def _activity(client: Client, node: _Pull) -> Activity:
    pull, reviews, comments, events = node.as_pull(), node.reviews, node.comments, node.timeline_items
    return Activity(
        pull,
        reviews_in(client, pull, reviews),
        [each.as_comment() for each in comments.nodes] if comments.is_whole else comments_on(client, pull.number),
        [each.as_event() for each in events.nodes] if events.is_whole else get_events(client, pull),
    )
