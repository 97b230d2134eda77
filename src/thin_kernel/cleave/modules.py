"""The modules of a repository that a directive names."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from thin_kernel.findings import Refusal
from thin_kernel.git.repository import Repository
from thin_kernel.languages import layout

_NO_CODE = re.compile(
    r"(?i)\A[^.]*\Z|\.(?:json|ya?ml|toml|xml|txt|csv|ini|lock|po|html?|s?css|svg|png|jpe?g|gif|ico)\Z"
)
# Most projects have files with these names, and most directives use such words for something else.
_COMMON = re.compile(r"(?:src|lib|pkg|internal|cmd|app|main|mod|index|init|base|common|test|code|new|all|type)s?")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*")
_LEFT_ALONE = re.compile(r"(?i)\b(?:without|not|except|don't)\b[^,;.]*")
_FILE_NAME = re.compile(r"(?<!\S)`?([\w/-]+)\.[a-z]{1,5}\b")
_IN_A_LIST = (",", "&", "and", "or")
_BEFORE_A_NAME = ("the", "our", "its", "both", "in", "into", "of", "from", "to", "with", "for", "between", "across")
_LONGEST_NAME = 4


def modules_named(directive: str, folder: Path) -> list[str]:
    """List the modules that a directive names, of the repository around a folder. Outside one, there are none."""
    try:
        paths = Repository.open(folder).records("ls-files", "-z")
    except Refusal:
        return []
    text = _FILE_NAME.sub(r", \1,", _LEFT_ALONE.sub("", directive[:10_000]))
    found = list(dict.fromkeys(_named(re.findall(rf"{_WORD.pattern}|[,;&.]", text), _modules(paths))))
    return [one for one in found if not any(other.startswith(f"{one}/") for other in found)]


def _modules(paths: Iterable[str]) -> dict[tuple[str, ...], list[str]]:
    """List the source files and their folders by the stems of their names, the shallowest first."""
    modules: dict[tuple[str, ...], list[str]] = {}
    others = (layout.is_test, layout.is_document, layout.is_setting, layout.is_leftover)
    files = [PurePosixPath(path) for path in paths if not any(is_other(path) for is_other in others)]
    files = [file for file in files if not _NO_CODE.search(file.name)]
    for path in sorted(
        {*files, *(folder for file in files for folder in file.parents)}, key=lambda each: (len(each.parts), each)
    ):
        words = _WORD.findall(path.name.partition(".")[0])
        if words and not _COMMON.fullmatch("".join(words).lower()):
            modules.setdefault(tuple(map(_stem, words)), []).append(str(path))
    return modules


def _named(words: list[str], modules: dict[tuple[str, ...], list[str]]) -> Iterator[str]:
    """Find the modules among a directive's words and marks. Names side by side mean one thing: the last."""
    stems, at, outer = tuple(map(_stem, words)), 0, None
    while at < len(words):
        ends = range(min(at + _LONGEST_NAME, len(words)), at, -1)
        end = next((end for end in ends if stems[at:end] in modules), None)
        if end is None:
            at, outer = at + 1, None
            continue
        paths = modules[stems[at:end]]
        inner = next((path for path in paths if outer and path.startswith(f"{outer}/")), None)
        outer = inner or paths[0]
        if stems[end : end + 1] not in modules and (inner or _stands_alone(words, at, end)):
            yield outer
        at = end


def _stands_alone(words: list[str], start: int, end: int) -> bool:
    """Tell a name from the same word as a verb, or in `a merge` or `the help text`. A list's item is always a name."""
    before, after = words[start - 1].lower() if start else "", words[end].lower() if end < len(words) else ""
    if before in ("a", "an"):
        return False
    return after in _IN_A_LIST or start == 1 or before in (*_IN_A_LIST, *_BEFORE_A_NAME)


def _stem(word: str) -> str:
    """Give what the forms of a word share, so that `encoder` finds `encoding.py`."""
    return re.sub(r"(?<=\w{4})(?:ings?|[eo]rs?|ations?|ions?|ies|es|[ey])\Z|(?<=\w{2}[^s])s\Z", "", word.lower())
