"""Whether an edit of a manifest changes its dependencies and nothing else, such as its entry points or its version."""

import re
from collections import Counter
from functools import lru_cache

from thin_kernel.languages.base import languages, provided
from thin_kernel.tdd.change import MAX_PARSED_BYTES

_WORD = re.compile(r"[\w@][\w.@/+-]*")
# These words come and go with a dependency, and name no package.
_SYNTAX = re.compile(r"require|indirect|version|scope|test|groupId|artifactId|\w*[dD]ependenc(?:y|ies)")
_UPDATE = re.compile(r"(?i)\b(?:bump|update|upgrade) (?P<name>\S+) from v?(?P<old>\d\S*) to v?(?P<new>\d\S*)")
# A newer runtime may shut users out, so a person classifies it.
_NO_PACKAGE = ("version", *(name for language in languages() for name in language.tools.runtimes))


def moves_only_dependencies(path: str, old: str, new: str, subject: str) -> bool:
    if max(len(old), len(new)) > MAX_PARSED_BYTES:
        return False
    before, after = _split(path, old), _split(path, new)
    if before and after and before[0] != after[0]:
        return before[1] == after[1]
    return _is_the_stated_update(old, new, subject)


@lru_cache(maxsize=8)
def _split(path: str, text: str) -> tuple[Counter[tuple[str, str]], Counter[str]] | None:
    """Give the packages that a manifest lists, and its other words. The result is None if no language can read it."""
    readers = (each.reader_of(path) for each in provided(language.package_lists() for language in languages()))
    if (read := next(filter(None, readers), None)) is None:
        return None
    try:
        packages = Counter((each.name, each.version) for each in read(text) if each.name not in _NO_PACKAGE)
    except (ValueError, RecursionError):
        return None
    words = Counter(word for word in _WORD.findall(text) if not _SYNTAX.fullmatch(word))
    return packages, words - Counter(_WORD.findall(" ".join(part for each in packages.elements() for part in each)))


def _is_the_stated_update(old: str, new: str, subject: str) -> bool:
    """Say whether the subject is like `Bump x from 1.2 to 1.3`, and the edit only replaces that number.

    This covers the manifests whose packages cannot be read, such as a build script.
    """
    stated = _UPDATE.search(subject)
    if not stated or stated["name"].lower() in _NO_PACKAGE or stated["name"].rpartition(":")[2] not in old:
        return False
    before, after = old.splitlines(), new.splitlines()
    return len(before) == len(after) > 0 and all(
        now in (was, was.replace(stated["old"], stated["new"])) for was, now in zip(before, after, strict=True)
    )
