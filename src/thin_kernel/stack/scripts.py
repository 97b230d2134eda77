"""Find what a shell command runs from the repository itself: scripts, make files and a manifest's named scripts."""

import posixpath
from collections.abc import Iterator

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.base import languages
from thin_kernel.languages.shared.manifests import commands_in


def named_scripts(tree: Tree, command: str) -> set[str]:
    """List the files that a command runs, other than the tests themselves."""
    reached = (text for language in languages() for text in language.tools.manifest_scripts(tree, command).values())
    paths = {path for text in (command, *reached) for path in _paths(text) if path in tree}
    return {path for path in paths if path.endswith(".sh") or not layout.is_named_as_test(path)}


def edits_manifest_scripts(path: str, command: str, old: Tree, new: Tree) -> bool:
    """Say whether this file holds named scripts that a command reaches, and that do more than gain a step."""
    for tools in (language.tools for language in languages() if language.tools.script_manifest == path):
        before = tools.manifest_scripts(old, command)
        if before and before != tools.manifest_scripts(new, command):
            return not tools.only_gains_steps(old, new, command)
    return False


def _paths(command: str) -> Iterator[str]:
    folder = ""
    for words in commands_in(command):
        if words[0] == "cd" and len(words) == 2:
            folder = posixpath.join(folder, words[1])
        for previous, word in zip(["", *words], words, strict=False):
            for name in _files_named_by(previous, word):
                yield posixpath.normpath(posixpath.join(folder, name))


def _files_named_by(previous: str, word: str) -> Iterator[str]:
    if previous == "-c" and " " in word:
        yield from _paths(word)
    for language in languages():
        yield from language.tools.files_run_by(previous, word)
        if language.tools.is_script(word):
            yield word
