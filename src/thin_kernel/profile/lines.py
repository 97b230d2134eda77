"""The lines of a `Project Profile` block, as they were typed. Reading them needs no slow import."""

import difflib
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue
from thin_kernel.git.trees import Tree
from thin_kernel.syntax.markdown import Item, Section, find_section

PROFILE_PATH = "AGENTS.md"
MAX_BYTES = 512 * 1024
MAX_LINES = 20_000
TITLE = "Project Profile"
_SHORTEN = "Move the long parts to other files."
_SETTING = re.compile(
    r"(?P<mark>\*\*|__|\*|`|)(?P<key>[A-Za-z][\w -]{0,40}?)\s*(?:(?P=mark)\s*[:=\uff1a]|:(?P=mark))(?P<value>.*)"
)


class ProfileLine(NamedTuple):
    key: str
    value: str
    line: int


def document_in_tree(tree: Tree) -> bytes:
    _check_size(PROFILE_PATH, tree.size(PROFILE_PATH))
    return tree.read(PROFILE_PATH)


def document_in_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        remedy = "Check the path after --profile."
        raise invalid(f"{path} cannot be read: {error.strerror}.", remedy, str(path)) from None
    _check_size(str(path), len(data))
    return data


@lru_cache(maxsize=4)
def section_in(data: bytes, path: str) -> Section | None:
    """Find the Profile block of a document. A document that never uses the word is not parsed."""
    if b"\0" in data:
        raise invalid(f"{path} is not UTF-8 text; it may have been saved as UTF-16.", "Save it as UTF-8.", path)
    text = data.decode("utf-8-sig", errors="replace").replace("\u00a0", " ").replace("\u200b", "")
    if "profile" not in text.lower():
        return None
    if len(data.splitlines()) > MAX_LINES:
        raise invalid(f"{path} is longer than the limit of {MAX_LINES:,} lines.", _SHORTEN, path)
    text = re.sub(rf"(?im)^(#+)(?={TITLE})", r"\1 ", re.sub(r"(?m)^([ \t]*)[\u2022\u2013\u2014](?=\s)", r"\1-", text))
    return find_section(text, TITLE)


def settings_in(items: list[Item], keys: tuple[str, ...]) -> Iterator[ProfileLine]:
    """List the lines that have one of these keys, and any other line that looks meant for a setting."""
    for item in items:
        found = _SETTING.match(item.text if item.listed else item.text.lstrip("-+"))
        key = " ".join(re.split(r"[\s_-]+", found["key"].lower())) if found else ""
        value = found["value"].strip() if found else ""
        if key in keys and not value:
            yield ProfileLine(key, "\n".join(child.text for child in item.children), item.line)
            continue
        if key in keys or (value and (item.listed or difflib.get_close_matches(key, keys, cutoff=0.8))):
            yield ProfileLine(key, value, item.line)
        elif item.listed and item.text.lower().lstrip("*_`").startswith(keys):
            yield ProfileLine(item.text, "", item.line)
        yield from settings_in(item.children, keys)


def by_key(settings: list[ProfileLine], keys: tuple[str, ...], path: str) -> dict[str, ProfileLine]:
    """Index the lines by key, for those of these keys that have a value."""
    first: dict[str, ProfileLine] = {}
    for setting in (setting for setting in settings if setting.key in keys and setting.value):
        earlier = first.setdefault(setting.key, setting)
        if earlier.value != setting.value:
            raise bad_value(setting, f"line {earlier.line} gives it another value", path)
        if "\ufffd" in setting.value:
            raise bad_value(setting, "it is not UTF-8 text", path)
    return first


def bad_value(setting: ProfileLine, reason: str, path: str) -> Refusal:
    message = (
        f"Line {setting.line} of {path} sets '{setting.key}' to {setting.value[:200]!r}, which is not valid: {reason}."
    )
    remedy = "Correct that line; `kernel profile --profile FILE` shows how it reads."
    return invalid(message, remedy, path, setting.line)


def invalid(message: str, next: str, path: str, line: int | None = None) -> Refusal:
    return Refusal(Finding(catalogue.PROFILE_INVALID, Outcome.ERROR, message, next, path, line))


def _check_size(path: str, size: int) -> None:
    if size > MAX_BYTES:
        message = f"{path} is larger than the limit of {MAX_BYTES // 1024} KiB."
        raise invalid(message, _SHORTEN, path)
