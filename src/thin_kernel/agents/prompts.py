"""The skills, commands and roles, each written once in `texts/`. `{{name}}` takes in one of the shared parts."""

import re
from pathlib import Path

from thin_kernel.hosts.model import Prompt

_TEXTS = Path(__file__).parent / "texts"
STAGES = ("setup", "requirements", "design", "tasks", "code", "review", "release")


def prompts(kind: str) -> list[Prompt]:
    """Give every prompt of one kind: `skills`, `roles` or `commands`."""
    found = [_read(path) for path in sorted((_TEXTS / kind).glob("*.md"))]
    return [*map(_stage_command, STAGES), *found] if kind == "commands" else found


def role_text(name: str) -> str:
    return _read(_TEXTS / "roles" / f"{name}.md").body


def _read(path: Path) -> Prompt:
    """Read a prompt's file, whose first paragraph is the description."""
    description, _, body = _with_shared_parts(path).replace("{role}", path.stem).partition("\n\n")
    return Prompt(path.stem, " ".join(description.split()), body)


def _with_shared_parts(path: Path) -> str:
    text = path.read_text(encoding="utf-8").strip()
    return re.sub(r"\{\{(\w+)\}\}", lambda found: _with_shared_parts(_TEXTS / "shared" / f"{found[1]}.md"), text)


def _stage_command(stage: str) -> Prompt:
    skill = _read(_TEXTS / "skills" / f"flow-{stage}.md")
    body = _with_shared_parts(_TEXTS / "shared/stage.md").replace("{skill}", skill.name)
    return Prompt(stage, skill.description.partition(" Use ")[0], body)
