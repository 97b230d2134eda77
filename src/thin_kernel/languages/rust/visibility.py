"""Which `pub` items a crate's users can reach: those in public modules, and those that something public names."""

import re
from functools import lru_cache

from thin_kernel.git.trees import Tree

_PUBLIC_HEADER = re.compile(r"\bpub\s+(?:(?:enum|trait)\b[^}]*|(?!mod\b|use\b)[^;{]*)|\btype \w+ = [^;]*")
_RE_EXPORT = re.compile(r"\bpub\s+use\b[^;]*")


def is_importable(tree: Tree, path: str, name: str) -> bool:
    folder, found, inner = path.rpartition("src/")
    source = folder + found
    if not found or name.endswith("!"):
        return True
    if f"{source}lib.rs" not in tree:
        return f"{source}main.rs" not in tree or "[lib]" in tree.text(f"{folder}Cargo.toml")
    modules = inner.removesuffix(".rs").removesuffix("/mod").split("/")
    if inner == "lib.rs" or _is_public_module(tree, source, modules):
        return True
    offered, in_headers = _named_in_public(tree, source)
    owner, _, member = name.partition(".")
    if not offered.isdisjoint([owner, *modules]):
        return True
    # A type that nobody can name still has its methods, if a public function returns it.
    return bool(member) and bool(in_headers.get(owner, set()) - {path})


def _is_public_module(tree: Tree, source: str, modules: list[str]) -> bool:
    """A module whose declaration cannot be found, as in a macro, is taken to be public."""
    for depth, module in enumerate(modules):
        parent = source + "/".join(modules[:depth])
        text = tree.text(f"{parent}.rs") + tree.text(f"{parent}/mod.rs") if depth else tree.text(f"{source}lib.rs")
        declared = re.findall(rf"(?m)^\s*(pub\s+|pub\([^)]*\)\s*)?mod {re.escape(module)}\s*;", text)
        if declared and not any(visibility.strip() == "pub" for visibility in declared):
            return False
    return True


@lru_cache(maxsize=8)
def _named_in_public(tree: Tree, source: str) -> tuple[set[str], dict[str, set[str]]]:
    """Give the names that `pub use` offers, and by word the files whose public signatures hold it.

    A module is offered when a `pub use` ends in its name, or takes all that is in it.
    """
    offered: set[str] = set()
    in_headers: dict[str, set[str]] = {}
    for path, data in tree.read_each(
        [each for each in tree.entries if each.startswith(source) and each.endswith(".rs")]
    ):
        text = data.decode(errors="replace")
        for statement in _RE_EXPORT.findall(text):
            takes_all = re.search(r"\*|\bself\b(?!::)", statement)
            offered.update(re.findall(r"\w+" if takes_all else r"\w++(?!\s*::)", statement))
        for word in re.findall(r"\w+", " ".join(_PUBLIC_HEADER.findall(text))):
            in_headers.setdefault(word, set()).add(path)
    return offered, in_headers
