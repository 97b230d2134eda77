"""A tool call's arguments, read whatever their shape. A model writes them, and a host may pass them on unchecked."""

import json
import re
from collections.abc import Mapping
from typing import Any

_PATH_FIELDS = ("file_path", "filePath", "path", "notebook_path")
_PATCH_FIELDS = ("command", "patchText", "patch", "input")
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)"


class OddFieldError(Exception):
    """A field that the guard must read is there, but holds no text. The argument is the field's name."""


def as_fields(given: object) -> Mapping[str, Any]:
    """Give the fields of a call. They may come as JSON in a string, and a bare value is a command or a patch."""
    if isinstance(given, str) and given.lstrip().startswith("{"):
        try:
            given = json.loads(given)
        except ValueError:
            return {"command": given}
    return given if isinstance(given, dict) else {"command": given}


def scripts_in(fields: Mapping[str, Any]) -> list[str]:
    """Give the shell text of a call. There is none in a call that only watches, such as Monitor on a WebSocket."""
    scripts = []
    for name in ("command", "cmd"):
        texts = _texts(fields, name)
        if isinstance(fields.get(name), list):
            import shlex

            texts = [shlex.join(texts)]
        scripts += texts
    return scripts


def paths_in(fields: Mapping[str, Any]) -> list[str]:
    """Give the files that a call of an editing tool names, by a field or in a patch."""
    patches = (text for name in _PATCH_FIELDS for text in _texts(fields, name))
    named = [path for name in _PATH_FIELDS for path in _texts(fields, name)]
    return [encodable(path) for path in (*named, *patched_files("\n".join(patches)))]


def patched_files(patch: str) -> list[str]:
    """Give the files that a patch in the format of `apply_patch` changes."""
    return re.findall(_PATCHED_FILE, patch)


def text_in(fields: Mapping[str, Any], name: str) -> str:
    """Give a field that may be left out. One that holds no text counts as left out."""
    value = fields.get(name)
    return encodable(value) if isinstance(value, str) else ""


def encodable(text: str) -> str:
    """Replace half a surrogate pair, which JSON can hold and a file's name cannot."""
    return text.encode(errors="replace").decode()


def _texts(fields: Mapping[str, Any], name: str) -> list[str]:
    value = fields.get(name)
    if value is None:
        return []
    if isinstance(value, str):
        return [value]
    if isinstance(value, list) and all(isinstance(each, str | int | float) for each in value):
        return [str(each) for each in value]
    raise OddFieldError(name)
