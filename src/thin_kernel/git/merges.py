"""Questions about merges, answered without a working tree."""

import os
from collections.abc import Iterator

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.git.history import Commit, log
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree, diff

_MOST_MERGES = 50


def is_ancestor(repo: Repository, older: str, newer: str) -> bool:
    return repo.answer("merge-base", "--is-ancestor", older, newer) is not None


def same_but_for_clean_merges(repo: Repository, head: str, tip: str) -> Iterator[str]:
    """Give head, then each earlier commit that differs from head only by unedited merges of the base."""
    for _ in range(_MOST_MERGES):
        yield head
        [commit] = log(repo, "--max-count=1", head)
        if len(commit.parents) != 2 or not is_ancestor(repo, commit.parents[1], tip):
            return
        if repo.answer("merge-tree", "--write-tree", *commit.parents) != commit.tree:
            return
        head = commit.parents[0]


def bridge(repo: Repository, branch_head: str, squash: str, message: str) -> str:
    """Make a commit which tells git that a branch is what a squash or a rebase brought to the base.

    Merging it takes in the base as it was then, with no conflict over the lines that the branch wrote.
    """
    return repo.text("commit-tree", "-p", branch_head, "-p", squash, "-m", message, f"{squash}^{{tree}}")


def own_commits(repo: Repository, base: str, head: str) -> list[Commit]:
    """List a branch's commits, oldest first, less its merges and all that a `bridge` shows to have landed."""
    merges = (commit for commit in log(repo, "--merges", f"{base}..{head}") if len(commit.parents) == 2)
    bridges = [each for each in merges if each.tree == repo.peel(each.parents[1], "tree")]
    landed = [f"^{each.sha}" for each in bridges if is_ancestor(repo, each.parents[1], base)]
    return log(repo, "--reverse", "--no-merges", f"{base}..{head}", *landed)


def trial_merge(repo: Repository, ours: str, theirs: str) -> tuple[str, list[str]]:
    """Give the tree that a merge would give, and the paths that conflict in it."""
    done = repo.attempt("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
    if done.returncode > 1 or not done.stdout:
        raise cannot_judge(
            catalogue.GIT_FAILED, "git merge-tree failed.", "Mend what it reports.", output=done.stderr.decode()
        )
    tree, *paths = os.fsdecode(done.stdout).rstrip("\0").split("\0")
    return tree, list(dict.fromkeys(paths))


def changed_on_both_sides(repo: Repository, merge_base: str, tip: str, head: str) -> list[str]:
    start = Tree.of(repo, merge_base)
    theirs = {path for path, _, _ in diff(start, Tree.of(repo, tip))}
    return [path for path, _, _ in diff(start, Tree.of(repo, head)) if path in theirs]
