"""The shapes that GraphQL replies share, and how each becomes the kernel's model."""

from datetime import datetime
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from thin_kernel.github.model import (
    Comment,
    Label,
    PullRequest,
    PullRequestBranch,
    PullRequestReview,
    Repo,
    Status,
    User,
)

Item = TypeVar("Item")

ACTOR_FIELDS = "{ __typename login }"
COMMENTS = (
    "comments(first: 100) { pageInfo { hasNextPage } "
    f"nodes {{ fullDatabaseId author {ACTOR_FIELDS} body url createdAt lastEditedAt }} }}"
)
REVIEWS = (
    "reviews(first: 100) { pageInfo { hasNextPage } "
    f"nodes {{ author {ACTOR_FIELDS} authorCanPushToRepository state commit {{ oid }} submittedAt }} }}"
)
PULL_FIELDS = f"""
    id number title body url state isDraft mergedAt mergeCommit {{ oid }} author {ACTOR_FIELDS}
    headRefName headRefOid headRepository {{ nameWithOwner }} baseRefName baseRefOid
    baseRepository {{ nameWithOwner defaultBranchRef {{ name }} }}
    labels(first: 100) {{ nodes {{ name }} }}
"""
STATUS_FIELDS = f"context state description targetUrl creator {ACTOR_FIELDS}"


class Node(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _PageInfo(Node):
    has_next_page: bool = False


class Connection(Node, Generic[Item]):
    """This is the first page of a list. What is not whole must be read again through REST, which follows every page."""

    nodes: list[Item] = Field(default_factory=list)
    page_info: _PageInfo = _PageInfo()

    @property
    def is_whole(self) -> bool:
        return not self.page_info.has_next_page


class Actor(Node):
    kind: str = Field(alias="__typename")
    login: str


def as_user(actor: Actor | None) -> User | None:
    """Name an account as REST does. GraphQL leaves `[bot]` out of a bot's login."""
    if actor is None:
        return None
    login = f"{actor.login.removesuffix('[bot]')}[bot]" if actor.kind == "Bot" else actor.login
    return User(login=login, type=actor.kind)


class CommitId(Node):
    oid: str


class CommentNode(Node):
    full_database_id: int
    author: Actor | None
    body: str
    url: str
    created_at: datetime
    last_edited_at: datetime | None  # `updatedAt` also moves without an edit

    def as_comment(self) -> Comment:
        times = {"created_at": self.created_at, "updated_at": self.last_edited_at or self.created_at}
        return Comment(id=self.full_database_id, user=as_user(self.author), body=self.body, html_url=self.url, **times)


class ReviewNode(Node):
    author: Actor | None
    author_can_push_to_repository: bool
    state: str
    commit: CommitId | None
    submitted_at: datetime | None

    def as_review(self) -> PullRequestReview:
        commit = self.commit.oid if self.commit else None
        return PullRequestReview(
            user=as_user(self.author), state=self.state, commit_id=commit, submitted_at=self.submitted_at
        )


class StatusNode(Node):
    context: str
    state: str
    description: str | None
    target_url: str | None
    creator: Actor | None

    def as_status(self) -> Status:
        state = "pending" if self.state == "EXPECTED" else self.state.lower()
        said = self.model_dump(include={"context", "description", "target_url"})
        return Status(state=state, creator=as_user(self.creator), **said)


class _RepositoryNode(Node):
    name_with_owner: str
    default_branch_ref: Label | None = None


def _as_repo(node: _RepositoryNode | None) -> Repo | None:
    if node is None:
        return None
    default_branch = node.default_branch_ref.name if node.default_branch_ref else None
    return Repo(full_name=node.name_with_owner, default_branch=default_branch)


class PullNode(Node):
    id: str
    number: int
    title: str
    body: str
    url: str
    state: str
    is_draft: bool
    merged_at: datetime | None
    merge_commit: CommitId | None
    author: Actor | None
    head_ref_name: str
    head_ref_oid: str
    head_repository: _RepositoryNode | None
    base_ref_name: str
    base_ref_oid: str
    base_repository: _RepositoryNode | None
    labels: Connection[Label]

    def as_pull(self) -> PullRequest:
        return PullRequest(
            node_id=self.id,
            number=self.number,
            title=self.title,
            body=self.body,
            html_url=self.url,
            state="open" if self.state == "OPEN" else "closed",
            draft=self.is_draft,
            head=PullRequestBranch(ref=self.head_ref_name, sha=self.head_ref_oid, repo=_as_repo(self.head_repository)),
            base=PullRequestBranch(ref=self.base_ref_name, sha=self.base_ref_oid, repo=_as_repo(self.base_repository)),
            user=as_user(self.author),
            labels=self.labels.nodes,
            merged_at=self.merged_at,
            merge_commit_sha=self.merge_commit.oid if self.merge_commit else None,
        )
