"""The workflow run that the kernel is a step of, from its variables and its event payload."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.github.access import Access, environment_token
from thin_kernel.github.model import Issue, PullRequest, Repo, WorkflowRun


class MergeGroup(BaseModel):
    base_ref: str


class Payload(BaseModel):
    pull_request: PullRequest | None = None
    merge_group: MergeGroup | None = None
    workflow_run: WorkflowRun | None = None
    issue: Issue | None = None
    after: str | None = None  # of a push
    repository: Repo = Repo()


@dataclass(frozen=True)
class ActionContext:
    payload: Payload
    access: Access
    sha: str
    ref: str

    @classmethod
    def from_environment(cls, remedy: str) -> Self:
        """Read the workflow run from its variables. `remedy` says what to do outside GitHub Actions."""
        try:
            payload = Payload.model_validate_json(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
            repository = os.environ["GITHUB_REPOSITORY"]
        except KeyError as name:
            raise cannot_judge(catalogue.NO_EVENT, f"The variable {name} is not set.", remedy) from None
        except (OSError, ValidationError) as error:
            raise cannot_judge(
                catalogue.NO_EVENT, "The event payload cannot be read.", remedy, output=str(error)
            ) from None
        server = os.environ.get("GITHUB_SERVER_URL", "https://github.com").rstrip("/")
        access = Access(server, repository, environment_token())
        return cls(payload, access, os.environ.get("GITHUB_SHA", ""), os.environ.get("GITHUB_REF", ""))


def own_run_url(access: Access) -> str | None:
    id = os.environ.get("GITHUB_RUN_ID")
    return f"{access.clone_url}/actions/runs/{id}" if id else None
