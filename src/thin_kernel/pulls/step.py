"""The gate as one step of a workflow. The workspace lends its installed dependencies, and nothing else."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from thin_kernel.findings import Refusal, cannot_judge
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.check import Subject
from thin_kernel.git import mirror, refs
from thin_kernel.git.repository import Repository
from thin_kernel.github.event import WorkflowRun

_COMMIT_ID = re.compile(r"[0-9a-f]{40}")


@contextmanager
def subject_of(
    run: WorkflowRun, workspace: Path, *, base: str | None, head: str | None, branch: str | None
) -> Iterator[Subject]:
    """The change that the event is about, unless the inputs name another, fetched into a private repository."""
    pull, queue = run.payload.pull_request, run.payload.merge_group
    default = run.payload.repository.default_branch
    checkout = _checkout(workspace)
    base_branch = pull.base.ref if pull else queue.base_ref.removeprefix("refs/heads/") if queue else default
    if not (base or base_branch):
        raise cannot_judge("unknown-base", "The event names no base branch.", "Give the action a `base` input.")
    event_head = pull.head.sha if pull else run.sha
    # The base's tip is read now: the payload's own may be stale, and a re-run replays it.
    wanted = ["+refs/tags/*:refs/tags/*", f"+refs/heads/{base_branch}:refs/remotes/origin/{base_branch}"]
    if base or head:
        wanted[1] = "+refs/heads/*:refs/remotes/origin/*"
    if not head or head.startswith("HEAD") or (base or "").startswith("HEAD"):
        wanted.append(f"+{event_head}:refs/heads/kernel/head")
    wanted += [name for name in (base, head) if name and _COMMIT_ID.fullmatch(name)]
    wanted += [f"+{name}:{name}" for name in (base, head) if name and name.startswith("refs/pull/")]
    with mirror.private_repository(os.environ.get("RUNNER_TEMP")) as repo:
        places = [run.clone_url, *_origin(checkout)]
        mirror.fetch(mirror.authorised(repo, run.server, run.token), places, wanted)
        repo.run("symbolic-ref", "HEAD", "refs/heads/kernel/head")
        name = branch or _branch_name(run, repo, head)
        from_fork = bool(pull and pull.from_fork)
        by_bot = bool(pull and pull.user and pull.user.type == "Bot" and name == pull.head.ref)
        yield Subject(
            repo,
            tip=refs.resolve(repo, base or f"refs/remotes/origin/{base_branch}"),
            head=refs.resolve(repo, head or event_head),
            branch=Branch(name, is_default=name in (default, base_branch), from_fork=from_fork, by_bot=by_bot),
            checkout=checkout,
            labels=tuple(label.name for label in pull.labels) if pull else (),
        )


def _branch_name(run: WorkflowRun, repo: Repository, head: str | None) -> str | None:
    if head and not head.startswith("HEAD") and (named := refs.branch_of(repo, head)):
        return named
    if run.payload.pull_request:
        return run.payload.pull_request.head.ref
    own = head in (None, "HEAD", run.sha) and run.ref.startswith("refs/heads/")
    return run.ref.removeprefix("refs/heads/") if own else None


def _checkout(workspace: Path) -> Repository | None:
    with suppress(Refusal):
        return Repository.open(workspace)
    return None


def _origin(checkout: Repository | None) -> list[str]:
    """Where the workspace came from, for a runner that reaches the repository through a mirror."""
    url = checkout.answer("config", "remote.origin.url") if checkout else None
    return [url] if url else []
