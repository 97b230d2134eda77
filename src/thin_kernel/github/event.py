"""The workflow run that the kernel is a step of, from its variables and its event payload."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from thin_kernel.findings import cannot_judge


class Repo(BaseModel):
    full_name: str = ""
    default_branch: str | None = None


class User(BaseModel):
    login: str = ""
    type: str = "User"


class Label(BaseModel):
    name: str


class Side(BaseModel):
    ref: str
    sha: str = ""
    repo: Repo | None = None  # null when the fork is gone


class PullRequest(BaseModel):
    number: int | None = None
    head: Side
    base: Side
    user: User | None = None
    labels: list[Label] = []

    @property
    def from_fork(self) -> bool:
        return (self.head.repo and self.head.repo.full_name) != (self.base.repo and self.base.repo.full_name)


class MergeGroup(BaseModel):
    base_ref: str


class Payload(BaseModel):
    pull_request: PullRequest | None = None
    merge_group: MergeGroup | None = None
    repository: Repo = Repo()


@dataclass(frozen=True)
class WorkflowRun:
    payload: Payload
    server: str
    repository: str
    sha: str
    ref: str
    token: str = field(repr=False)

    @classmethod
    def from_environment(cls, environ: Mapping[str, str]) -> Self:
        remedy = "Use --pull-request only in GitHub Actions. Elsewhere, run `kernel check` without it."
        try:
            payload = Payload.model_validate_json(Path(environ["GITHUB_EVENT_PATH"]).read_bytes())
            repository = environ["GITHUB_REPOSITORY"]
        except KeyError as name:
            raise cannot_judge("no-event", f"The variable {name} is not set.", remedy) from None
        except (OSError, ValidationError) as error:
            raise cannot_judge("no-event", "The event payload cannot be read.", remedy, output=str(error)) from None
        token = environ.get("KERNEL_TOKEN") or environ.get("GH_TOKEN") or environ.get("GITHUB_TOKEN") or ""
        server = environ.get("GITHUB_SERVER_URL", "https://github.com").rstrip("/")
        return cls(payload, server, repository, environ.get("GITHUB_SHA", ""), environ.get("GITHUB_REF", ""), token)

    @property
    def clone_url(self) -> str:
        return f"{self.server}/{self.repository}"
