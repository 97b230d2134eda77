"""A repository's OpenSpec changes, and the scenarios of one."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from thin_kernel.findings import cannot_judge, catalogue, listed
from thin_kernel.openspec.documents import Document, read_text

FOLDER, TASKS = "openspec/changes", "tasks.md"
_FILLER = "a all apply build change cleave do finish for implement in of on open openspec please run tasks the to work"


class Scenario(NamedTuple):
    domain: str
    requirement: str
    name: str
    text: str


def open_changes(root: Path) -> list[Path]:
    return sorted(path for path in (root / FOLDER).glob("[!.]*") if path.is_dir() and path.name != "archive")


def matching(root: Path, directive: str) -> Path | None:
    """Find the change that the directive names, or whose name's words the directive holds with little else."""
    changes, words = open_changes(root), _words(directive)
    if exact := [change for change in changes if _words(change.name) == words]:
        return exact[0]
    found = [change for change in changes if _is_meant(change.name, directive)]
    found = [change for change in found if len(_words(change.name)) == max(len(_words(each.name)) for each in found)]
    if len(found) > 1:
        raise cannot_judge(
            catalogue.PLAN_NOT_FOUND, f"It could mean {listed(each.name for each in found)}.", "Name one."
        )
    return next(iter(found), None)


def scenarios_of(change: Path) -> Iterator[Scenario]:
    """List a change's scenarios, without those of the requirements that the change removes."""
    for path in sorted((change / "specs").rglob("*.md")):
        document, domain = Document.of(read_text(path)), path.relative_to(change / "specs").with_suffix("").as_posix()
        section = requirement = ""
        for heading in document.headings:
            kind, _, name = (part.strip("* ") for part in heading.text.partition(":"))
            section = heading.text if heading.level <= 2 else section
            requirement = name if kind.lower() == "requirement" else requirement
            if kind.lower() == "scenario" and not section.upper().startswith("REMOVED"):
                text = "".join(document.lines[heading.line + 1 : document.end_of(heading)]).strip()
                yield Scenario(domain.removesuffix("/spec"), requirement, name, text.replace("\r\n", "\n"))


def _is_meant(name: str, directive: str) -> bool:
    own, given = {*_words(name)}, {*_words(directive)}
    is_spelled = len(own) > 1 and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", directive)
    return bool(is_spelled or (own and own <= given and len(given - own - {*_FILLER.split()}) <= 1))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
