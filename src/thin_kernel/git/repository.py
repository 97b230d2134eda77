"""A repository, and git run in it whatever the user's configuration says."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from thin_kernel import process
from thin_kernel.findings import cannot_judge, catalogue

# A git hook exports these, and they would point every call at the repository that ran the hook.
LOCATING_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in (
        "ALTERNATE_OBJECT_DIRECTORIES",
        "COMMON_DIR",
        "DIR",
        "GRAFT_FILE",
        "INDEX_FILE",
        "NAMESPACE",
        "OBJECT_DIRECTORY",
        "PREFIX",
        "SHALLOW_FILE",
        "WORK_TREE",
    )
)
_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "log.showSignature=false",
    "i18n.logOutputEncoding=UTF-8",
)
_GIT = ["git", *(word for setting in _SETTINGS for word in ("-c", setting))]
_VARIABLES = {
    "GIT_FLUSH": "0",  # Into a pipe, git would otherwise write each commit of a log by itself.
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_FULL_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


@dataclass(frozen=True)
class Repository:
    """`root` is the top of the working tree, or the git directory of a bare repository."""

    root: Path
    bare: bool = False
    variables: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    _peeled: dict[tuple[str, str], str] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def open(cls, folder: Path) -> Self:
        remedy = "Run this inside a git repository, or name one with --repo."
        if not folder.is_dir():
            raise cannot_judge(catalogue.NOT_A_REPOSITORY, f"{folder} is not a folder.", remedy)
        inside = cls(folder.resolve())
        found = inside.answer("rev-parse", "--is-inside-work-tree", "--show-toplevel") or ""
        if found.startswith("true\n"):
            return cls(Path(found.removeprefix("true\n")))
        probe = inside.attempt("rev-parse", "--absolute-git-dir")
        if probe.returncode:
            message = f"{inside.root} is not a git repository that can be read."
            raise cannot_judge(
                catalogue.NOT_A_REPOSITORY, message, remedy, output=probe.stderr.decode(errors="replace")
            )
        return cls(Path(os.fsdecode(probe.stdout).removesuffix("\n")), bare=True)

    @cached_property
    def git_folder(self) -> Path:
        """This worktree's own git directory, which holds its HEAD and its index."""
        return Path(self.text("rev-parse", "--absolute-git-dir"))

    @property
    def common_folder(self) -> Path:
        """The git directory that all worktrees share."""
        link = self.git_folder / "commondir"
        return (
            (self.git_folder / os.fsdecode(link.read_bytes()).strip()).resolve() if link.exists() else self.git_folder
        )

    def peel(self, name: str, kind: Literal["commit", "tree"]) -> str | None:
        """Find the commit or the tree that a name leads to. A ref may move, so only a full id's answer is kept."""
        if (name, kind) in self._peeled:
            return self._peeled[name, kind]
        found = self.answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{{kind}}}")
        if found:
            self._peeled[found, kind] = found
        if found and len(name) == len(found) and _FULL_ID.fullmatch(name):
            self._peeled[name, kind] = found
        return found

    def attempt(self, *args: str, stdin: bytes = b"", hooks: bool = False) -> subprocess.CompletedProcess[bytes]:
        """Run git, which may fail. Set `hooks` for work in the user's name: Git LFS, for one, uploads from a hook."""
        try:
            return process.capture(
                [*(["git"] if hooks else _GIT), *args], cwd=self.root, env=self._environment(), stdin=stdin
            )
        except FileNotFoundError:
            raise cannot_judge(catalogue.GIT_MISSING, "git is not on PATH.", "Install git 2.38 or later.") from None

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        done = self.attempt(*args, stdin=stdin)
        if done.returncode:
            remedy = "Mend what git reports, then run this again."
            raise cannot_judge(
                catalogue.GIT_FAILED, f"git {args[0]} failed.", remedy, output=done.stderr.decode(errors="replace")
            )
        return done.stdout

    def text(self, *args: str, stdin: bytes = b"") -> str:
        return os.fsdecode(self.run(*args, stdin=stdin)).removesuffix("\n")

    def answer(self, *args: str) -> str | None:
        """Give the output of a question to which git may have no answer."""
        done = self.attempt(*args)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def records(self, *args: str) -> list[str]:
        """Split the output of a command that was given -z."""
        return os.fsdecode(self.run(*args)).split("\0")[:-1]

    def git_path(self, name: str) -> Path:
        return self.root / self.text("rev-parse", "--git-path", name)

    def blobs(self, ids: Iterable[str]) -> Iterator[bytes]:
        """Yield the content of each blob in turn, from one process."""
        wanted = list(ids)
        if not wanted:
            return
        requests = "".join(f"{id}\n" for id in wanted).encode()
        command = [*_GIT, "cat-file", "--batch", "--buffer"]
        with process.stream(command, cwd=self.root, env=self._environment(), stdin=requests) as replies:
            for id in wanted:
                header = replies.readline().split()
                if len(header) != 3:
                    remedy = "Run `git fetch`, or `git fsck` if that does not bring it."
                    raise cannot_judge(catalogue.GIT_FAILED, f"The repository lacks object {id}.", remedy)
                yield replies.read(int(header[2]))
                replies.read(1)

    def _environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if name not in LOCATING_VARIABLES}
        return {**inherited, **_VARIABLES, **self.variables}
