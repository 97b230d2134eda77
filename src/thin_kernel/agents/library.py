"""The skills, commands and roles, each written once in `texts/`. `{{name}}` takes in one of the shared parts."""

import re
from pathlib import Path
from typing import NamedTuple

_TEXTS = Path(__file__).parent / "texts"
STAGES = ("setup", "requirements", "design", "tasks", "code", "review", "release")


class Text(NamedTuple):
    """In its file, the description is the first paragraph."""

    name: str
    description: str
    body: str


def texts(kind: str) -> list[Text]:
    """`kind` is `skills`, `roles` or `commands`."""
    found = [_read(path) for path in sorted((_TEXTS / kind).glob("*.md"))]
    return [*map(_stage_command, STAGES), *found] if kind == "commands" else found


def role_text(name: str) -> str:
    return _read(_TEXTS / "roles" / f"{name}.md").body


def _read(path: Path) -> Text:
    description, _, body = _expanded(path).replace("{role}", path.stem).partition("\n\n")
    return Text(path.stem, " ".join(description.split()), body)


def _expanded(path: Path) -> str:
    text = path.read_text(encoding="utf-8").strip()
    return re.sub(r"\{\{(\w+)\}\}", lambda found: _expanded(_TEXTS / "shared" / f"{found[1]}.md"), text)


def _stage_command(stage: str) -> Text:
    skill = _read(_TEXTS / "skills" / f"flow-{stage}.md")
    contract = _expanded(_TEXTS / "shared/stage.md").replace("{skill}", skill.name)
    return Text(stage, skill.description.partition(" Use ")[0], contract)
