"""Globs as the Profile writes them."""

from collections.abc import Callable, Sequence

from wcmatch import glob

_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.NEGATE | glob.FORCEUNIX


def path_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Match paths as .gitignore does: a glob with no slash matches at any depth, and a folder takes all in it."""
    if not patterns:
        return lambda _: False
    return glob.compile([spelling for pattern in patterns for spelling in _spellings(pattern)], flags=_FLAGS).match


def name_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Match branch names, where a glob must match the whole name."""
    return glob.compile(list(patterns), flags=_FLAGS).match if patterns else lambda _: False


def _spellings(pattern: str) -> tuple[str, str]:
    negation = "!" if pattern.startswith("!") else ""
    body = pattern.removeprefix("!").rstrip("/")
    body = body.removeprefix("./").lstrip("/") if "/" in body else f"**/{body}"
    below = body if body.endswith("*") else f"{body}/**"
    return negation + body, negation + below
