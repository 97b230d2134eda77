"""What lies in a user's working tree beyond its commits. Nothing here writes to it."""

from pathlib import Path

from thin_kernel.git.repository import Repository


def uncommitted(repo: Repository) -> list[str]:
    """List the paths that are modified, staged or untracked. An untracked folder ends in a slash."""
    if repo.bare:
        return []
    records = repo.records("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
    return [record[3:] for record in records]


def ignored(repo: Repository) -> list[str]:
    """List the paths that git ignores. A folder that is ignored whole ends in a slash."""
    if repo.bare:
        return []
    records = repo.records(
        "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored=matching"
    )
    return [record[3:] for record in records if record.startswith("!!")]


def working_trees(repo: Repository) -> list[Path]:
    """List this working tree, then the main one if that is another. Dependencies may be installed in either."""
    if repo.bare:
        return []
    common = repo.common_folder
    return list(dict.fromkeys([repo.root, common.parent if common.name == ".git" else repo.root]))
