"""Workflow runs, their jobs and their artifacts."""

import io
import posixpath
import re
import zipfile
from itertools import islice
from urllib.parse import quote

from pydantic import BaseModel

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import PAGE, Artifact, Job, WorkflowRun
from thin_kernel.github.repository import raise_unless_absent

_MOST_LOG_BYTES = 64 * 2**20
_LAST_LINES = 30
_LONGEST_LINE = 300


class _Dispatched(BaseModel):
    workflow_run_id: int
    html_url: str


class _Annotation(BaseModel):
    annotation_level: str | None
    message: str | None


def runs_of(client: Client, workflow: str, *, head_sha: str, event: str | None = None) -> list[WorkflowRun]:
    """List a workflow's runs, newest first. There are none when GitHub knows no such workflow."""
    path = f"actions/workflows/{quote(posixpath.basename(workflow))}/runs"
    filters = {"head_sha": head_sha, "event": event} if event else {"head_sha": head_sha}
    try:
        return sorted(rest.every(client, WorkflowRun, path, "workflow_runs", **filters), key=lambda run: -run.id)
    except GitHubError as error:
        raise_unless_absent(client, error)
        return []


def runs_at(client: Client, sha: str) -> list[WorkflowRun]:
    """List the runs at a commit, newest first."""
    found = rest.every(client, WorkflowRun, "actions/runs", "workflow_runs", head_sha=sha)
    return sorted(found, key=lambda run: -run.id)


def dispatch(client: Client, workflow: str, tag: str, sha: str) -> WorkflowRun:
    path = f"actions/workflows/{quote(posixpath.basename(workflow))}/dispatches"
    started = rest.send(client, _Dispatched, "POST", path, ref=f"refs/tags/{tag}", return_run_details=True)
    return WorkflowRun(id=started.workflow_run_id, html_url=started.html_url, head_sha=sha)


def rerun_failed_jobs(client: Client, run: WorkflowRun) -> None:
    rest.write(client, "POST", f"actions/runs/{run.id}/rerun-failed-jobs")


def jobs_of(client: Client, run: WorkflowRun) -> list[Job]:
    return list(rest.every(client, Job, f"actions/runs/{run.id}/jobs", "jobs"))


def last_words(client: Client, job: Job) -> str:
    """Give a job's annotations, and its log up to the first error. A runner that was lost leaves no log."""
    before, error, after = _end_of_log(client, job).partition("##[error]")
    # The runner repeats a step's script before it runs it.
    step = before.rpartition("##[endgroup]")[2] + error + after.partition("\n")[0]
    lines = [re.sub(r"^\S+Z ", "", line)[:_LONGEST_LINE] for line in step.splitlines()[-_LAST_LINES:]]
    return "\n".join([*lines, *_failure_annotations(client, job)])


def _end_of_log(client: Client, job: Job) -> str:
    """Give the end of a job's log. The text is empty when the log has expired, or its runner was lost."""
    try:
        log = rest.download(client, f"actions/jobs/{job.id}/logs", _MOST_LOG_BYTES, is_whole=bool)
    except GitHubError as error:
        if error.status != 410:
            raise_unless_absent(client, error)
        return ""
    return log[-(2**20) :].decode(errors="replace")


def _failure_annotations(client: Client, job: Job) -> list[str]:
    """List the annotations of a job's failures. The list is empty for a token that has no right to checks."""
    try:
        found = rest.get(client, list[_Annotation], f"check-runs/{job.check_run_url.rpartition('/')[2]}/annotations")
    except GitHubError as error:
        if not error.is_denial:
            raise
        return []
    return [each.message or "" for each in found if each.annotation_level == "failure"]


def get_run(client: Client, id: int) -> WorkflowRun:
    return rest.get(client, WorkflowRun, f"actions/runs/{id}")


def artifacts_of(client: Client, run: WorkflowRun) -> list[Artifact]:
    return list(rest.every(client, Artifact, f"actions/runs/{run.id}/artifacts", "artifacts"))


def recent_artifacts(client: Client, name: str) -> list[Artifact]:
    """List the repository's newest artifacts of one name, whichever run left them. There is at most a page of them."""
    return list(islice(rest.every(client, Artifact, "actions/artifacts", "artifacts", name=name), PAGE))


def download(client: Client, artifact: Artifact, most_bytes: int) -> bytes:
    return rest.download(client, f"actions/artifacts/{artifact.id}/zip", most_bytes, _is_zip)


def _is_zip(data: bytes) -> bool:
    return zipfile.is_zipfile(io.BytesIO(data))
