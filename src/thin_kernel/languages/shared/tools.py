"""What a language's tools are called, what they print, and how CI installs them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from thin_kernel.languages.shared.paths import Patterns

if TYPE_CHECKING:
    from semver import Version

    from thin_kernel.findings import Finding
    from thin_kernel.git.trees import Tree


class FailureMessages(NamedTuple):
    """These messages show why a test failed or did not load. Any runner's report is searched for all of them."""

    network: Patterns = ()
    timeout: Patterns = ()
    module: Patterns = ()
    name: Patterns = ()
    compile: Patterns = ()
    syntax: Patterns = ()
    runner_missing: Patterns = ()


class Skill(NamedTuple):
    """A cleave child needs this skill, and this model tier, when its scope has a path that ends in `files`."""

    name: str
    files: str
    tier: str = "standard"


class ToolConventions:
    """A language overrides what applies to it."""

    failures = FailureMessages()
    skills: tuple[Skill, ...] = ()
    run_variables: tuple[str, ...] = ()  # that its runner sets, and that must not leak from an outer run into ours
    search_paths: tuple[str, ...] = ()  # variables that list folders, of which the first holds the kernel's hooks
    release_subjects: Patterns = ()  # of the commits that its release tools make
    runtimes: tuple[str, ...] = ()  # the names under which a manifest asks for a version of the language itself
    script_manifest: str | None = None  # a file at the root that holds named scripts

    def manifest_scripts(self, tree: Tree, command: str) -> Mapping[str, str]:
        """Find the scripts of `script_manifest` that a shell command reaches, by name."""
        return {}

    def only_gains_steps(self, old: Tree, new: Tree, command: str) -> bool:
        """Say whether the scripts that a command reaches still do all that they did, and merely do more."""
        return False

    def tests_alone(self, tree: Tree, command: str) -> str | None:
        """Give the step of a command that runs the tests, if the command also has others, such as a linter."""
        return None

    def files_run_by(self, previous: str, word: str) -> Iterable[str]:
        """Name the files that a word of a shell command may stand for, as `make` does for a Makefile."""
        return ()

    def is_script(self, word: str) -> bool:
        """Say whether a word of a shell command looks like the path of a script in this language."""
        return False

    def release_doubts(self, tree: Tree, folder: str, version: Version) -> Iterable[Finding]:
        """Give a note if its tools would refuse this version of the project in a folder."""
        return ()

    def ci_steps(self, tree: Tree, words: Collection[str]) -> Iterable[str]:
        """Give the workflow steps, as YAML, that install the tools among these words of the Profile's commands."""
        return ()
