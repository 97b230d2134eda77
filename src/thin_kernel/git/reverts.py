"""Whether a change exactly undoes commits of its base."""

from collections.abc import Collection, Iterator, Sequence

from thin_kernel.git import fresh
from thin_kernel.git.history import Commit, log, touched_paths
from thin_kernel.git.refs import find_commit
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.process.scratch import scratch_folder

SEARCHED_COMMITS = 200
_MOST_TRIALS = 10


def undone_commits(base: str, head: Tree, paths: Collection[str], claimed: Sequence[str]) -> list[str]:
    """Find the commits whose reversal turns `base` into `head`. A claim in a message only says where to look."""
    repo = head.repo
    recent = log(repo, "--first-parent", f"--max-count={SEARCHED_COMMITS}", base)
    for position, commit in enumerate(recent):
        if commit.tree == head.id:
            return [undone.sha for undone in recent[:position]]
    for commits in _candidates(repo, base, recent, set(paths), claimed):
        if _undo(repo, base, commits) == head.id:
            return [commit.sha for commit in commits]
    return []


def _candidates(
    repo: Repository, base: str, recent: list[Commit], paths: set[str], claimed: Sequence[str]
) -> Iterator[list[Commit]]:
    named = [sha for claim in claimed if (sha := find_commit(repo, claim))]
    if named and all(repo.answer("merge-base", base, sha) == sha for sha in named):
        yield [commit for sha in named for commit in log(repo, "--max-count=1", sha) if commit.parents]
    touched = touched_paths(repo, recent)
    alike = [commit for commit in recent if touched.get(commit.sha) == paths]
    yield from ([commit] for commit in alike[:_MOST_TRIALS])


def _undo(repo: Repository, base: str, commits: list[Commit]) -> str | None:
    with scratch_folder() as folder:
        trial = fresh.borrow(repo, folder)
        trial.run("read-tree", base)
        for commit in commits:
            patch = repo.run(
                "diff-tree", "-p", "--binary", "--full-index", "--no-renames", commit.sha, commit.parents[0]
            )
            if trial.attempt("apply", "--cached", "--3way", "--whitespace=nowarn", stdin=patch).returncode:
                return None
        return trial.answer("write-tree")
