"""A working tree as it stands, as a commit that no ref holds."""

import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace

from thin_kernel.git.fresh import IDENTITY
from thin_kernel.git.repository import Repository


def snapshot(repo: Repository, is_litter: Callable[[str], bool]) -> str:
    """HEAD itself when nothing differs. Untracked litter is left out, and the user's index is left alone."""
    with tempfile.TemporaryDirectory(prefix="thin-kernel-") as folder:
        index = shutil.copy2(repo.git_path("index"), folder)
        private = replace(repo, variables={**repo.variables, **IDENTITY, "GIT_INDEX_FILE": str(index)})
        private.run("add", "--update")
        untracked = private.records("ls-files", "-z", "--others", "--exclude-standard")
        wanted = b"".join(os.fsencode(path) + b"\0" for path in untracked if not is_litter(path))
        private.run("update-index", "--add", "--replace", "-z", "--stdin", stdin=wanted)
        tree = private.text("write-tree")
    if tree == repo.text("rev-parse", "HEAD^{tree}"):
        return repo.text("rev-parse", "HEAD")
    return private.text("commit-tree", "--no-gpg-sign", "-p", "HEAD", "-m", "Working tree", tree)
