"""What a shell command runs from the repository itself: scripts, make files and package.json scripts."""

import posixpath
import re
from collections.abc import Iterator

from thin_kernel.git.trees import Tree
from thin_kernel.stack import layout
from thin_kernel.stack.manifests import package_json, table
from thin_kernel.syntax.shell import simple_commands

_READ_BY = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "tox": ("tox.ini", "tox.toml"),
    "nox": ("noxfile.py",),
}
_PACKAGE_MANAGERS = frozenset({"npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all"})
_RUNNABLE = re.compile(r"(?:^|/)[^./]+\Z|\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|mk)\Z")


def package_scripts(tree: Tree, command: str) -> dict[str, str]:
    """The root package.json's scripts that a command reaches, through one another too."""
    scripts = {name: str(text) for name, text in table(package_json(tree), "scripts").items()}
    reached: dict[str, str] = {}
    pending = [command]
    while pending:
        for words in _commands(pending.pop()):
            if _PACKAGE_MANAGERS.isdisjoint(words):
                continue
            names = {f"{when}{'test' if word == 't' else word}" for word in words for when in ("pre", "", "post")}
            for name in sorted(names & scripts.keys() - reached.keys()):
                reached[name] = scripts[name]
                pending.append(scripts[name])
    return reached


def named_scripts(tree: Tree, command: str) -> set[str]:
    """Files that a command runs, other than the tests themselves."""
    texts = [command, *package_scripts(tree, command).values()]
    paths = {path for text in texts for path in _paths(text) if path in tree}
    return {path for path in paths if path.endswith(".sh") or not layout.is_named_as_test(path)}


def _paths(command: str) -> Iterator[str]:
    folder = ""
    for words in _commands(command):
        if words[0] == "cd" and len(words) == 2:
            folder = posixpath.join(folder, words[1])
        for before, word in zip(["", *words], words, strict=False):
            if before == "-c" and " " in word:
                yield from (posixpath.normpath(posixpath.join(folder, path)) for path in _paths(word))
            names = [*_READ_BY.get(word, ()), *([f"{word.replace('.', '/')}.py"] if before == "-m" else ())]
            names += [word] if _RUNNABLE.search(word) else []
            yield from (posixpath.normpath(posixpath.join(folder, name)) for name in names)


def _commands(command: str) -> list[list[str]]:
    try:
        return simple_commands(command)
    except ValueError:
        return [command.split()]
