"""The types that diffs give to commits whose messages state none."""

from collections.abc import Sequence

from thin_kernel.git.history import Commit, touched_files
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.release.stated import stated_files


def types_by_diff(repo: Repository, head: str, commits: Sequence[Commit]) -> dict[str, str]:
    """Give a type, by commit id, to each commit that touches only documents, tests, CI settings or dependencies."""
    touched = touched_files(repo, (commit.sha for commit in commits))
    if not touched:
        return {}
    # A history in which every commit has a type does not wait for these imports.
    from thin_kernel.gate.maintenance import Diff, maintenance_types
    from thin_kernel.profile.kinds import Kinds

    tree = Tree.of(repo, head)
    diffs = {each.sha: Diff(each.message.subject, touched[each.sha]) for each in commits if each.sha in touched}
    return maintenance_types(tree, Kinds(stated_files(tree)), diffs)
