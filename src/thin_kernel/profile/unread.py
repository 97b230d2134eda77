"""Find the data files that no code reads, such as a YAML file for an outside service."""

import posixpath
import re
from collections.abc import Collection

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.sources import has_grammar

_DATA = re.compile(r"\.(?:ya?ml|json[c5]?|toml|ini|cfg|xml|[ct]sv|txt)\Z")
# Frameworks and platforms load these by custom, with no word about them in the project's code.
_READ_BY_CUSTOM = re.compile(
    r"(?:^|/)(?:src|lib|app|conf|configs?|resources|public|static|assets|locales?|i18n|db|migrations)/"
    r"|(?:^|/)(?:action|app\w*|config|settings|manifest|plugin|index)(?:[.-][^/]*)?\.\w+\Z",
    re.IGNORECASE,
)
_MOST_FILES = 30


def unread_data(trees: Collection[Tree], paths: Collection[str]) -> set[str]:
    """Keep the data files that nothing in either tree names: by name, by stem, by folder or by suffix."""
    candidates = [path for path in paths if _DATA.search(path) and not _READ_BY_CUSTOM.search(path)]
    unread = set(candidates) if len(candidates) <= _MOST_FILES else set()
    for tree in trees:
        if not unread:
            break
        with_code = {path.partition("/")[0] for path in tree.entries if "/" in path and has_grammar(path)}
        mentions = {path: _mention_of(path) for path in unread if path.partition("/")[0] not in with_code}
        words = {word for path in mentions for word in re.findall(r"\w+", path)}
        readers = [path for path in tree.may_hold(words, [""]) if path not in candidates] if words else []
        for _, data in tree.read_each([path for path in readers if _may_read(path)]):
            mentions = {path: pattern for path, pattern in mentions.items() if not pattern.search(data)}
            if not mentions:
                break
        unread = set(mentions)
    return unread


def _may_read(path: str) -> bool:
    """A manifest may ship a file. Documents, lock files and the settings of tools do not run."""
    if layout.is_manifest(path):
        return "lock" not in posixpath.basename(path)
    return not layout.is_document(path) and not layout.is_setting(path)


def _mention_of(path: str) -> re.Pattern[bytes]:
    *folders, name = path.split("/")
    stem, suffix = posixpath.splitext(name)
    in_a_path = "|".join(map(re.escape, [stem, *folders]))
    # Code that reads a file in a folder must name that folder, or else search with a wildcard.
    computed = rf"\*{re.escape(suffix)}\b" + ("" if folders else rf"""|(?:[}}"'`]|%s){re.escape(suffix)}["'`]""")
    pattern = rf"""{re.escape(name)}|["'`/](?:{in_a_path})["'`/]|\b(?:{in_a_path})/|{computed}"""
    return re.compile(pattern.encode(errors="replace"))
