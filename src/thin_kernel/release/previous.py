"""Which tag is the last release."""

from collections.abc import Mapping

from semver import Version

from thin_kernel.findings import cannot_judge
from thin_kernel.git.history import log
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.repository import Repository
from thin_kernel.profile.tags import tag_names
from thin_kernel.release.changes import is_release_commit


def last_release(repo: Repository, head: str, held: Mapping[str, Version]) -> str | None:
    """The highest final version that head descends from. `held` is by tag."""
    final = {tag: version.to_tuple()[:3] for tag, version in held.items() if not version.prerelease}
    highest = max(final, key=final.__getitem__, default=None)
    # Asking that of every tag walks all of history, so the highest is tried first.
    if highest is None or is_ancestor(repo, f"refs/tags/{highest}", head) or _was_rebased(repo, highest, head):
        return highest
    return max(final.keys() & tag_names(repo, f"--merged={head}"), key=final.__getitem__, default=None)


def named_release(repo: Repository, head: str, held: Mapping[str, Version], tag: str) -> str:
    """A person may name a tag that lies beside the branch."""
    if tag not in held:
        remedy = "Check its spelling and the Profile's `tag format`, or run `git fetch --tags`."
        raise cannot_judge("unknown-ref", f"No release tag is called '{tag}'.", remedy)
    if repo.answer("merge-base", f"refs/tags/{tag}", head) is None:
        remedy = "Name a tag of this history. If the clone is shallow, run `git fetch --unshallow`."
        raise cannot_judge("no-merge-base", f"{tag} and {head[:12]} share no history.", remedy)
    return tag


def _was_rebased(repo: Repository, tag: str, head: str) -> bool:
    """Some tools tag a release commit and then rebase it to push it, which leaves the tag one step off the branch."""
    aside = log(repo, "--max-count=2", f"{head}..refs/tags/{tag}")
    if len(aside) != 1 or not is_release_commit(aside[0].message):
        return False
    return any(commit.message.text == aside[0].message.text for commit in log(repo, f"refs/tags/{tag}..{head}"))
