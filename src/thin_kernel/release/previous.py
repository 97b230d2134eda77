"""Which tag is the last release."""

from collections.abc import Mapping, Sequence

from semver import Version

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.git.history import Commit, log
from thin_kernel.git.repository import Repository
from thin_kernel.profile.tags import tag_names
from thin_kernel.release.changes import is_release_commit


def last_release(repo: Repository, head: str, held: Mapping[str, Version]) -> tuple[str | None, list[Commit]]:
    """Find the highest final version that head descends from, and the commits since. `held` is keyed by tag."""
    final = {tag: version.to_tuple()[:3] for tag, version in held.items() if not version.prerelease}
    highest = max(final, key=final.__getitem__, default=None)
    # Asking that of every tag walks all of history, so the highest is tried first.
    commits = commits_since(repo, head, highest)
    if highest is None or _reach(repo, head, commits, highest) or _was_rebased(repo, highest, head):
        return highest, commits
    merged = max(final.keys() & tag_names(repo, f"--merged={head}"), key=final.__getitem__, default=None)
    return merged, commits_since(repo, head, merged)


def commits_since(repo: Repository, head: str, tag: str | None) -> list[Commit]:
    return log(repo, head, *([f"^refs/tags/{tag}"] if tag else []))


def _reach(repo: Repository, head: str, since: Sequence[Commit], tag: str) -> bool:
    """Say whether head descends from the tag, told from the commits since it, which spares git a second walk."""
    tagged = repo.answer("rev-parse", "--verify", "--quiet", f"refs/tags/{tag}^{{commit}}")
    return tagged == head or any(tagged in commit.parents for commit in reversed(since))


def named_release(repo: Repository, head: str, held: Mapping[str, Version], tag: str) -> str:
    """Take the tag that a person named as the last release. It may lie beside the branch."""
    if tag not in held:
        remedy = "Check its spelling and the Profile's `tag format`, or run `git fetch --tags`."
        raise cannot_judge(catalogue.UNKNOWN_REF, f"No release tag is called '{tag}'.", remedy)
    if repo.answer("merge-base", f"refs/tags/{tag}", head) is None:
        remedy = "Name a tag of this history. If the clone is shallow, run `git fetch --unshallow`."
        raise cannot_judge(catalogue.NO_MERGE_BASE, f"{tag} and {head[:12]} share no history.", remedy)
    return tag


def _was_rebased(repo: Repository, tag: str, head: str) -> bool:
    """Say whether a tagged commit was rebased onto the branch.

    Some tools tag a release commit and then rebase it to push it, which leaves the tag one step off the branch.
    """
    aside = log(repo, "--max-count=2", f"{head}..refs/tags/{tag}")
    if len(aside) != 1 or not is_release_commit(aside[0].message):
        return False
    return any(commit.message == aside[0].message for commit in log(repo, f"refs/tags/{tag}..{head}"))
