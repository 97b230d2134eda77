"""Globs as the Profile writes them."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence

from wcmatch import glob

_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.EXTGLOB | glob.NEGATE | glob.NEGATEALL | glob.FORCEUNIX
_EXCLUSION = re.compile(r"!(?!\()")


def path_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Match paths as .gitignore does: a glob with no slash matches at any depth, and a folder takes all in it.

    Exclusions alone mean every other path.
    """
    if not patterns:
        return lambda _: False
    spellings = dict.fromkeys(spelling for pattern in patterns for spelling in _spellings(pattern))
    return glob.compile(list(spellings), flags=_FLAGS).match


def name_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Match branch names, where a glob must match the whole name."""
    return glob.compile(list(patterns), flags=_FLAGS).match if patterns else lambda _: False


def only_exclude(patterns: Sequence[str]) -> bool:
    return all(map(_EXCLUSION.match, patterns))


def _spellings(pattern: str) -> Iterator[str]:
    negation = "!" if _EXCLUSION.match(pattern) else ""
    for expanded in _readings(pattern.removeprefix(negation)):
        body = expanded.rstrip("/")
        body = posixpath.normpath(body).lstrip("/") if "/" in body else f"**/{body}"
        yield negation + body
        yield negation + (body if body.endswith("*") else f"{body}/**")


def _readings(pattern: str) -> list[str]:
    """List what a glob may mean. Brackets may be a class or a folder's name, as in `app/[shop]`."""
    pattern = re.sub(r"(?<![^/])\*\*(?=[^/*])", "**/*", pattern)  # `src/**.py`
    pattern = re.sub(r"(?<![@?*+!])\((?=[^()]*\|[^()]*\))", "@(", pattern)  # `(a|b)/**`
    alternatives = re.split(r"\s*\|\s*", pattern) if "(" not in pattern else [pattern]
    return [*alternatives, *(re.sub(r"(?<!\\)[][]", r"\\\g<0>", each) for each in alternatives)]
