"""The gate in a user's own clone: which commits are meant, and what is not committed yet."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue, listed
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.check import Checked, Subject, check
from thin_kernel.gate.proving import by_running
from thin_kernel.git import refs
from thin_kernel.git.checkout import uncommitted
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.tdd.progress import Progress


def check_clone(
    repo: Repository,
    *,
    base: str | None,
    head: str | None,
    branch: str | None,
    parts: Collection[str],
    trial: Path | None,
    progress: Progress,
) -> Checked:
    """Judge a change in a clone, and give the verdict with what it rests on."""
    head_commit = refs.resolve(repo, head or "HEAD")
    tip = refs.resolve(repo, base or refs.default_branch(repo))
    name = branch.removeprefix("refs/heads/") if branch else refs.branch_of(repo, head or "HEAD")
    subject = Subject(repo, tip, head_commit, Branch(name, is_default=_is_default(repo, name, base)))
    checked = check(subject, by_running(repo, progress), parts=parts, trial=trial)
    verdict = checked.verdict
    merge_base = verdict.gate.base if verdict.gate else None
    if merge_base is None or head_commit != refs.find_commit(repo, "HEAD"):
        return checked
    paths = [
        path for path in uncommitted(repo) if not layout.is_leftover(path) and not _is_file(repo.root / path, trial)
    ]
    if not paths:
        return checked
    empty = Tree.of(repo, merge_base) == Tree.of(repo, head_commit)
    return replace(checked, verdict=verdict.with_findings(_uncommitted(paths, all_there_is=empty)))


def _is_default(repo: Repository, name: str | None, base: str | None) -> bool:
    with suppress(Refusal):
        return name == refs.short_name(refs.default_branch(repo))
    return base is not None and name == refs.branch_of(repo, base)


def _is_file(path: Path, other: Path | None) -> bool:
    return other is not None and path.resolve() == other.resolve()


def _uncommitted(paths: list[str], *, all_there_is: bool) -> Finding:
    remedy = "Commit what belongs to this change, then run `kernel check`."
    if all_there_is:
        message = f"Only commits are judged, and this change has none yet. Not committed: {listed(paths)}."
        return Finding(catalogue.NOTHING_COMMITTED, Outcome.BLOCKED, message, remedy)
    return Finding(
        catalogue.UNCOMMITTED_CHANGES, Outcome.NOTE, f"Not committed, so not judged: {listed(paths)}.", remedy
    )
