"""The `Project Profile` block of a Markdown file."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from thin_kernel.findings import Finding, Outcome, Refusal
from thin_kernel.git.trees import Tree
from thin_kernel.profile.keys import KEYS, Profile
from thin_kernel.syntax.markdown import Item, find_section

PROFILE_PATH = "AGENTS.md"
MAX_BYTES = 512 * 1024
TITLE = "Project Profile"
_SETTING = re.compile(
    r"(?P<mark>\*\*|__|\*|`|)(?P<key>[A-Za-z][\w -]{0,40}?)\s*(?:(?P=mark)\s*[:=\uff1a]|:(?P=mark))(?P<value>.*)"
)


class _Setting(NamedTuple):
    key: str
    value: str
    line: int


@dataclass(frozen=True)
class Block:
    """What a file states. `found` is False when it has no such block."""

    profile: Profile
    notes: tuple[Finding, ...] = ()
    found: bool = True
    typed: tuple[tuple[str, str], ...] = ()


def block_in_tree(tree: Tree) -> Block:
    _check_size(PROFILE_PATH, tree.size(PROFILE_PATH))
    return parse_block(tree.read(PROFILE_PATH), PROFILE_PATH)


def block_in_file(path: Path) -> Block:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise _invalid(
            f"{path} cannot be read: {error.strerror}.", "Check the path after --profile.", str(path)
        ) from None
    _check_size(str(path), len(data))
    block = parse_block(data, str(path))
    if not block.found:
        raise _invalid(f"{path} has no Profile block.", f"Put the settings under the heading `## {TITLE}`.", str(path))
    return block


def parse_block(data: bytes, path: str) -> Block:
    if b"\0" in data:
        raise _invalid(f"{path} is not UTF-8 text; it may have been saved as UTF-16.", "Save it as UTF-8.", path)
    text = data.decode("utf-8-sig", errors="replace").replace("\u00a0", " ").replace("\u200b", "")
    text = re.sub(rf"(?im)^(#+)(?={TITLE})", r"\1 ", re.sub(r"(?m)^([ \t]*)[\u2022\u2013\u2014](?=\s)", r"\1-", text))
    section = find_section(text, TITLE)
    if section is None:
        return Block(Profile(), found=False)
    settings = list(_settings(section.items))
    notes = [_unknown_key(setting, path) for setting in settings if setting.key not in KEYS]
    if not settings:
        remedy = "Write each setting as a list item outside any code fence, such as: - test command: `pytest`"
        notes.append(
            Finding("profile-empty", Outcome.NOTE, "The Profile block sets nothing.", remedy, path, section.line)
        )
    profile = _validate([setting for setting in settings if setting.key in KEYS and setting.value], path)
    return Block(profile, tuple(notes), typed=tuple((setting.key, setting.value) for setting in settings))


def _settings(items: list[Item]) -> Iterator[_Setting]:
    for item in items:
        found = _SETTING.match(item.text if item.listed else item.text.lstrip("-+"))
        key = " ".join(re.split(r"[\s_-]+", found["key"].lower())) if found else ""
        value = found["value"].strip() if found else ""
        if key in KEYS and not value:
            yield _Setting(key, "\n".join(child.text for child in item.children), item.line)
            continue
        if key in KEYS or (value and (item.listed or difflib.get_close_matches(key, KEYS, cutoff=0.8))):
            yield _Setting(key, value, item.line)
        elif item.listed and item.text.lower().lstrip("*_`").startswith(KEYS):
            yield _Setting(item.text, "", item.line)
        yield from _settings(item.children)


def _validate(settings: list[_Setting], path: str) -> Profile:
    first: dict[str, _Setting] = {}
    for setting in settings:
        earlier = first.setdefault(setting.key, setting)
        if earlier.value != setting.value:
            raise _bad_value(setting, f"line {earlier.line} gives it another value", path)
        if "\ufffd" in setting.value:
            raise _bad_value(setting, "it is not UTF-8 text", path)
    try:
        return Profile.model_validate({key: setting.value for key, setting in first.items()})
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise _bad_value(first[str(problem["loc"][0])], reason, path) from None


def _unknown_key(setting: _Setting, path: str) -> Finding:
    nearest = difflib.get_close_matches(setting.key, KEYS, n=1, cutoff=0)[0]
    message = f"'{setting.key}' is not a Profile key, so it has no effect. The nearest is '{nearest}'."
    remedy = f"Write `{nearest}: <value>` if you meant that."
    return Finding("profile-unknown-key", Outcome.NOTE, message, remedy, path, setting.line)


def _check_size(path: str, size: int) -> None:
    if size > MAX_BYTES:
        message = f"{path} is larger than the limit of {MAX_BYTES // 1024} KiB."
        raise _invalid(message, "Move the long parts to other files.", path)


def _bad_value(setting: _Setting, reason: str, path: str) -> Refusal:
    message = (
        f"Line {setting.line} of {path} sets '{setting.key}' to {setting.value[:200]!r}, which is not valid: {reason}."
    )
    return _invalid(
        message, "Correct that line; `kernel profile --profile FILE` shows how it reads.", path, setting.line
    )


def _invalid(message: str, next: str, path: str, line: int | None = None) -> Refusal:
    return Refusal(Finding("profile-invalid", Outcome.ERROR, message, next, path, line))
