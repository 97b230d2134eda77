"""What a language's conventions say about a path."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from thin_kernel.git.trees import Tree

Patterns = tuple[str, ...]
"""Regular expressions, of which any one may match."""


class PathConventions:
    """A language overrides what applies to it. Each pattern must match a whole file or folder name, at any depth."""

    source_suffixes: tuple[str, ...] = ()  # of the files that its `syntax` reads
    test_names: Patterns = ()
    test_folders: Patterns = ()  # whatever their case
    harness_names: Patterns = ()  # files that a runner loads before the tests
    manifests: Patterns = ()  # lock files too
    dependency_lists: Patterns = ()  # the manifests that hold nothing but dependencies, such as lock files
    ci_settings: Patterns = ()  # the tool settings that only say how to run the checks
    tool_settings: Patterns = ()
    tool_folders: Patterns = ()  # at the root only
    leftovers: Patterns = ()  # caches and installed dependencies
    root_leftovers: Patterns = ()  # the same, at the root only
    build_caches: Patterns = ()  # a folder's ends in a slash
    disposable_markers: tuple[str, ...] = ()  # a folder that holds such a file is nobody's work
    embed_directives: tuple[str, ...] = ()  # words with which code loads files that it does not name in full
    imported_suffixes: Patterns = ()  # that an import may write out, or leave out
    names_without_imports = False  # whether code may name another module's item by its whole path, with no import

    def overrules_test(self, path: str, in_test_folder: Callable[[str], bool]) -> bool | None:
        """Say whether a path is a test, where the language's own rule outranks every name. Otherwise give None."""
        return None

    def test_argument(self, path: str) -> str | None:
        """Give the word that names a test file on a runner's command line, if that is not its path."""
        return None

    def is_imported_by_folder(self, path: str) -> bool:
        """Say whether an import names this source file's folder, and not the file."""
        return False

    def is_package(self, tree: Tree, folder: str) -> bool:
        """Say whether a folder is installed whole, with any data that lies in it."""
        return False

    def is_mistaken_for_a_manifest(self, tree: Tree, path: str) -> bool:
        """Say whether a source file is ordinary code that merely has a manifest's name."""
        return False

    def shipped_data(self, tree: Tree) -> Callable[[str], bool]:
        """Give a test for the documents and settings that a project ships beside its code."""
        return lambda _: False

    def is_importable(self, tree: Tree, path: str, name: str) -> bool:
        """Say whether the project's users can reach a name that this source file exports. When in doubt, they can."""
        return True

    def is_promised(self, released: Tree, head: Tree, path: str, name: str) -> bool:
        """Say whether a release should warn that an export broke. This asks for more than that users can reach it."""
        return True

    def entry_points(self, tree: Tree, manifest: str) -> frozenset[str] | None:
        """List what a manifest lets users import. The result is None where it sets no such limit."""
        return None

    def stand_in(self, path: str) -> bytes | None:
        """Give what replaces a changed example in RED, where the runner would stop because it does not build."""
        return None

    def names_a_third_party(self, module: str) -> bool | None:
        """Say whether an import can only be a third party's, where its spelling shows that. Otherwise give None."""
        return None
