"""A private repository that holds commits fetched as data, with their whole history."""

import base64
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.git import fresh
from thin_kernel.git.remote import attempt_read
from thin_kernel.git.repository import Repository
from thin_kernel.process.scratch import scratch_folder


@contextmanager
def private_repository() -> Iterator[Repository]:
    parent = os.environ.get("RUNNER_TEMP")
    with scratch_folder(parent) as folder:
        yield fresh.create(folder, "--bare")


def authorised(repo: Repository, server: str, token: str) -> Repository:
    """Have git send the token to this server, and wherever it redirects. It is in no file and no argument list."""
    if not token:
        return repo
    credential = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    position = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(position + 2)}
    # The empty value drops any header that other configuration would send too; GitHub refuses two.
    for offset, value in enumerate(("", f"Authorization: Basic {credential}")):
        variables[f"GIT_CONFIG_KEY_{position + offset}"] = f"http.{server}/.extraHeader"
        variables[f"GIT_CONFIG_VALUE_{position + offset}"] = value
    return replace(repo, variables={**repo.variables, **variables})


def fetch(repo: Repository, urls: Sequence[str], refspecs: Sequence[str]) -> None:
    """Fetch commits from the first of these places that has them all."""
    complaints = []
    for url in urls:
        done = attempt_read(
            repo, "fetch", "--quiet", "--no-recurse-submodules", "--update-shallow", "--", url, *refspecs
        )
        if not done.returncode:
            return
        complaints.append(done.stderr.decode(errors="replace"))
    remedy = (
        "Check that the job's token has `contents: read` and that both branches still exist, then run the job again."
    )
    raise cannot_judge(
        catalogue.FETCH_FAILED, f"The commits cannot be fetched from {urls[0]}.", remedy, output=complaints[0]
    )


def pull_heads(repo: Repository, url: str) -> dict[int, str]:
    """Give every pull request's head, by number. GitHub's API lists no closed pull request by its commit."""
    found = re.findall(r"(\w+)\trefs/pull/(\d+)/head$", _listing(repo, url, "refs/pull/*/head"), re.M)
    return {int(number): sha for sha, number in found}


def branch_names(repo: Repository, url: str) -> list[str]:
    return re.findall(r"\trefs/heads/(.+)", _listing(repo, url, "refs/heads/*"))


def _listing(repo: Repository, url: str, pattern: str) -> str:
    done = attempt_read(repo, "ls-remote", "--", url, pattern)
    if done.returncode:
        said = done.stderr.decode(errors="replace")
        raise cannot_judge(
            catalogue.FETCH_FAILED, f"{pattern} cannot be listed at {url}.", "Run this again.", output=said
        )
    return done.stdout.decode(errors="replace")
