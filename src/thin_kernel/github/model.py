"""The parts of GitHub's objects that the kernel reads, in event payloads and in replies alike."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

PAGE = 100  # the most items that one page of a list holds
WORKFLOW_LOGIN = "github-actions[bot]"  # the account of a workflow's own token
MergeMethod = Literal["squash", "merge", "rebase"]
MERGE_METHODS: tuple[MergeMethod, ...] = ("squash", "merge", "rebase")  # the kernel's first choice first


class User(BaseModel):
    login: str = ""
    type: str = "User"

    @property
    def is_person(self) -> bool:
        return self.type == "User"

    def is_called(self, login: str | None) -> bool:
        return login is not None and self.login.lower() == login.lower()


class Repo(BaseModel):
    id: int = 0
    full_name: str = ""
    default_branch: str | None = None


class Permissions(BaseModel):
    pull: bool | None = None
    push: bool | None = None


class RepoDetails(BaseModel):
    """These details come when a repository is read by itself. `permissions` are the token's; an App's has none."""

    full_name: str
    default_branch: str
    permissions: Permissions = Permissions()
    allow_squash_merge: bool = True  # These three are left out for a token that cannot merge.
    allow_merge_commit: bool = True
    allow_rebase_merge: bool = True

    @property
    def merge_methods(self) -> list[MergeMethod]:
        allowed = (self.allow_squash_merge, self.allow_merge_commit, self.allow_rebase_merge)
        return [method for method, is_allowed in zip(MERGE_METHODS, allowed, strict=True) if is_allowed]


class GitObject(BaseModel):
    sha: str


class Identity(BaseModel):
    name: str
    email: str


class Label(BaseModel):
    name: str


class PullRequestBranch(BaseModel):
    ref: str
    sha: str = ""
    repo: Repo | None = None  # null when the fork is gone


class StackPlace(BaseModel):
    """A pull request has this place in one of GitHub's own stacks, whose bottom layer is 1."""

    position: int | None = None


class PullRequest(BaseModel):
    node_id: str = ""
    number: int = 0
    title: str = ""
    body: str | None = None
    html_url: str = ""
    state: str = "open"
    draft: bool = False
    head: PullRequestBranch
    base: PullRequestBranch
    user: User | None = None
    labels: list[Label] = []
    mergeable: bool | None = None  # null while GitHub works it out
    merged_at: datetime | None = None
    merged_by: User | None = None  # not in a list
    merge_commit_sha: str | None = None  # a test merge, until it has merged
    stack: StackPlace | None = None  # only REST says

    @property
    def from_fork(self) -> bool:
        return (self.head.repo and self.head.repo.full_name) != (self.base.repo and self.base.repo.full_name)

    @property
    def is_for_default_branch(self) -> bool:
        return self.base.repo is None or self.base.ref == self.base.repo.default_branch

    @property
    def author(self) -> str | None:
        return self.user.login if self.user else None

    @property
    def status_context(self) -> str:
        return status_context(self.base.ref)


class Dependencies(BaseModel):
    total_blocked_by: int


class PullRequestLink(BaseModel):
    html_url: str | None = None


class Issue(BaseModel):
    id: int = 0
    number: int
    title: str = ""
    body: str | None = None
    html_url: str = ""
    state: str = "open"
    state_reason: str | None = None
    labels: list[Label] = []
    updated_at: datetime | None = None
    closed_at: datetime | None = None
    issue_dependencies_summary: Dependencies | None = None
    pull_request: PullRequestLink | None = None  # GitHub lists a pull request as an issue too

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def is_completed(self) -> bool:
        return not self.is_open and self.state_reason in (None, "completed")


class PullRequestReview(BaseModel):
    user: User | None = None  # null when the account is gone
    state: str
    commit_id: str | None = None
    submitted_at: datetime | None = None


class Comment(BaseModel):
    id: int
    user: User | None = None
    body: str = ""
    html_url: str = ""
    created_at: datetime
    updated_at: datetime


class IssueEvent(BaseModel):
    event: str
    actor: User | None = None
    label: Label | None = None
    created_at: datetime


class WorkflowRun(BaseModel):
    """This is the latest attempt of a workflow run."""

    id: int = 0
    run_attempt: int = 1
    event: str = ""
    path: str = ""
    html_url: str = ""
    status: str | None = None
    conclusion: str | None = None
    head_sha: str
    head_branch: str | None = None
    head_repository: Repo | None = None
    created_at: datetime | None = None
    pull_requests: list[PullRequest] | None = None  # none for a fork
    check_suite_id: int | None = None

    @property
    def is_held(self) -> bool:
        """Say whether the run waits for a person's click."""
        return self.conclusion == "action_required" or self.status in ("waiting", "action_required")

    @property
    def is_the_kernels(self) -> bool:
        return self.path.startswith(".github/workflows/kernel-")


class Job(BaseModel):
    id: int
    name: str
    conclusion: str | None = None
    check_run_url: str = ""


class RunId(BaseModel):
    id: int = 0


class Artifact(BaseModel):
    id: int
    name: str
    expired: bool
    created_at: datetime | None = None
    workflow_run: RunId | None = None


class Status(BaseModel):
    context: str
    state: str
    description: str | None = None
    target_url: str | None = None
    creator: User | None = None
    check_run: int | None = None  # its id, where a check run is read as a status; an Actions job has the same id


def status_context(base_branch: str) -> str:
    """Name the kernel's status. A status belongs to a commit, so the name says which base it was judged against."""
    return f"kernel/{base_branch}"
