"""Workflow runs and their artifacts."""

import posixpath
from urllib.parse import quote

from thin_kernel.github.client import Client, GitHubError
from thin_kernel.github.model import Artifact, Run


def runs_of(client: Client, workflow: str, **filters: str) -> list[Run]:
    """Newest first; none when GitHub knows no such workflow."""
    path = f"actions/workflows/{quote(posixpath.basename(workflow))}/runs"
    try:
        return sorted((Run(**each) for each in client.every(path, "workflow_runs", **filters)), key=lambda run: -run.id)
    except GitHubError as error:
        if error.status == 404:
            return []
        raise


def get_run(client: Client, id: int) -> Run:
    return Run(**client.get(f"actions/runs/{id}"))


def artifacts_of(client: Client, run: Run) -> list[Artifact]:
    return [Artifact(**each) for each in client.every(f"actions/runs/{run.id}/artifacts", "artifacts")]


def download(client: Client, artifact: Artifact, most_bytes: int) -> bytes:
    return client.download(f"actions/artifacts/{artifact.id}/zip", most_bytes)
