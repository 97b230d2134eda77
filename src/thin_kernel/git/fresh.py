"""Fresh trees: throwaway repositories that borrow a repository's objects and never write to it."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from thin_kernel.git.refs import find_commit
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import SUBMODULE, Entry, Tree
from thin_kernel.process.scratch import scratch_folder

Edits = Mapping[str, Entry | tuple[str, bytes] | None]
"""By path: an entry that exists already, a mode with new content, or None to delete."""

IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Thin Kernel"), ("EMAIL", "kernel@example.invalid"))
}
_CONFIG = """\
[core]
\tautocrlf = false
\tsparseCheckout = false
\tattributesFile = /dev/null
[commit]
\tgpgSign = false
[tag]
\tgpgSign = false
"""


def create(folder: Path, *options: str) -> Repository:
    """Create an empty repository that needs nothing from the user's git configuration."""
    folder.mkdir(parents=True, exist_ok=True)
    repo = Repository(folder, bare="--bare" in options, variables=IDENTITY)
    repo.run("init", "--quiet", "--template=", *options)
    with (folder / ("config" if repo.bare else ".git/config")).open("a") as config:
        config.write(_CONFIG)
    return repo


def borrow(source: Repository, folder: Path) -> Repository:
    """Create an empty repository that can read every object and tag of `source`."""
    repo = create(folder, f"--object-format={source.text('rev-parse', '--show-object-format')}")
    objects = source.common_folder / "objects"
    (folder / ".git/objects/info/alternates").write_bytes(os.fsencode(objects) + b"\n")
    # Versions that come from `git describe` need the tags, and need to know where a shallow history ends.
    (folder / ".git/packed-refs").write_bytes(
        source.run("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
    )
    if (shallow := objects.parent / "shallow").exists():
        shutil.copyfile(shallow, folder / ".git/shallow")
    if (large_files := objects.parent / "lfs").is_dir():
        repo.run("config", "lfs.storage", str(large_files))
    return repo


def check_out(tree: Tree, edits: Edits, folder: Path, *, commit: str, checkouts: Sequence[Path]) -> str:
    """Write a tree, with edits, into a new folder whose history ends at `commit`. Return the written tree's id.

    Submodules come from the first of `checkouts` that has them.
    """
    _fetch_promised_blobs(tree)
    repo = borrow(tree.repo, folder)
    repo.run("read-tree", tree.id)
    _edit_index(repo, edits, null_id="0" * len(tree.id))
    written = repo.text("write-tree")
    if written != Tree.of(tree.repo, commit).id:
        commit = repo.text("commit-tree", "--no-gpg-sign", "-p", commit, "-m", "Tree under test", written)
    repo.run("update-ref", "--no-deref", "HEAD", commit)
    repo.run("checkout-index", "--all", "--force", "--index")
    for path, entry in {**tree.entries, **edits}.items():
        if isinstance(entry, Entry) and entry.mode == SUBMODULE:
            places = [checkout / path for checkout in checkouts if (checkout / path / ".git").exists()]
            if module := next((each for each in map(Repository, places) if find_commit(each, entry.id)), None):
                check_out(Tree.of(module, entry.id), {}, folder / path, commit=entry.id, checkouts=places)
    return written


def edited_tree(tree: Tree, edits: Edits) -> str:
    """Add a tree with edits to its own repository, through an index that is not the user's."""
    with scratch_folder() as folder:
        repo = replace(tree.repo, variables={**tree.repo.variables, "GIT_INDEX_FILE": f"{folder}/index"})
        repo.run("read-tree", tree.id)
        _edit_index(repo, edits, null_id="0" * len(tree.id))
        return repo.text("write-tree")


def _edit_index(repo: Repository, edits: Edits, *, null_id: str) -> None:
    lines = []
    # Deletions go first, so that a file can take the place of a folder.
    for path, edit in sorted(edits.items(), key=lambda item: item[1] is not None):
        mode, content = edit or ("0", null_id)
        id = content if isinstance(content, str) else repo.text("hash-object", "-w", "--stdin", stdin=content)
        lines.append(os.fsencode(f"{mode} {id}\t{path}\0"))
    if lines:
        repo.run("update-index", "--add", "--replace", "-z", "--index-info", stdin=b"".join(lines))


def _fetch_promised_blobs(tree: Tree) -> None:
    """Fetch the blobs that a partial clone lacks, since a repository that borrows from the clone cannot."""
    if tree.repo.answer("config", "--get-regexp", r"^remote\..*\.promisor$"):
        tree.repo.run("diff-tree", "-r", "--shortstat", tree.repo.text("hash-object", "-t", "tree", "--stdin"), tree.id)
