"""From a tasks.md or a JSON plan to one child for each group that has work left."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from thin_kernel import graph
from thin_kernel.cleave.model import Child, CleavePlan, UnreadLine
from thin_kernel.findings import Refusal, cannot_judge, catalogue
from thin_kernel.gate.slug import slug_of
from thin_kernel.openspec import changes
from thin_kernel.openspec.dependencies import group_order
from thin_kernel.openspec.documents import Document, read_text
from thin_kernel.openspec.phases import phase_order
from thin_kernel.openspec.tasks import TaskGroup, Tasks
from thin_kernel.syntax.settings import JsonSettings

JOINED = "joined"
_LONGEST_ID, _MOST_GROUPS = 32, 200
_PATH = re.compile(
    r"(?<![\w/.:@~-])(?:\./)?((?:[\w.*-]+/)+(?:[\w.*-]*\.[a-z]{1,5}|\*\*|(?=[`\s]|\Z))"
    r"|[\w*-]+\.(?:py|[cm]?[jt]sx?|go|rs|java|rb|sql|md|tf|toml|ya?ml|json|sh|css|html)|Dockerfile|Containerfile)(?![\w/])"
)


class _Written(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,59}$")
    title: str | None = None
    notes: str = Field("", validation_alias="description")
    tasks: list[str] = Field(min_length=1)
    depends_on: list[str] = Field([], validation_alias=AliasChoices("depends_on", "dependsOn"))
    scope: list[str] = []
    specs: list[str] = []
    skills: list[str] = []
    tier: str | None = None


class _WrittenPlan(BaseModel):
    version: Literal[1] = 1
    name: str | None = None
    children: list[_Written] = Field(min_length=1, max_length=_MOST_GROUPS)


def find_source(root: Path, folder: Path, wanted: str) -> Path | None:
    """Find a file, a change's folder, or the change whose name matches.

    A path is looked for from `folder` and the root.
    """
    paths = (start / wanted for start in (folder, root) if len(wanted) < 250 and wanted.strip(". "))
    found = next((path for path in paths if path.is_file() or (path / changes.TASKS).is_file()), None)
    if found is None and re.fullmatch(r"\S+\.(?:md|json)", wanted):
        raise cannot_judge(catalogue.PLAN_NOT_FOUND, f"There is no file {wanted}.", "Check its path.")
    found = found or changes.matching(root, wanted)
    return found and (found / changes.TASKS if found.is_dir() else found).resolve()


def read_plan(path: Path, *, finished_too: bool = False) -> CleavePlan:
    if path.suffix.lower() == ".json":
        return from_json(read_text(path), path)
    tasks = Tasks.read(path) if path.exists() else Tasks(Document(()))
    if len(tasks.groups) > _MOST_GROUPS:
        raise cannot_judge(catalogue.PLAN_INVALID, f"{path} has over {_MOST_GROUPS} groups of tasks.", "Split it.")
    needs, unread = phase_order(tasks) if tasks.is_spec_kit else group_order(tasks)
    _refuse_a_cycle(
        {
            f"{group.position} ({group.title})": [
                f"{at} ({tasks.groups[at - 1].title})" for at in needs[group.position]
            ]
            for group in tasks.groups
        }
    )
    groups = [group for group in tasks.groups if finished_too or not all(box.done for box in group.boxes)]
    ids = _ids(groups)
    needs = {position: needs[position] & ids.keys() for position in ids}
    if tasks.is_spec_kit:  # a phase waits for most of those before it, and naming the nearest says as much
        needs = {position: own.difference(*(needs[at] for at in own)) for position, own in needs.items()}
    children = [
        _child(group, ids[group.position], [ids[at] for at in sorted(needs[group.position])]) for group in groups
    ]
    is_change = path.name == changes.TASKS and "openspec" in path.parts
    is_at_the_root = (path.parent / ".git").exists()  # whose name differs from clone to clone
    name = path.parent.name if path.name == changes.TASKS and not is_at_the_root else path.stem
    return CleavePlan(
        name=name,
        source=str(path),
        change=str(path.parent) if is_change else None,
        children=children,
        unread=[UnreadLine(number=at + 1, text=tasks.document.lines[at].strip()[:200]) for at in unread],
        **tasks.counts,
    )


def from_json(text: str, path: Path) -> CleavePlan:
    remedy = 'Write {"children": [{"id": "api", "tasks": ["…"], "depends_on": [], "scope": ["src/api/**"]}]}.'
    try:
        written = _WrittenPlan.model_validate(JsonSettings(text.encode()).get())
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise cannot_judge(catalogue.PLAN_INVALID, f"In {path.name}, {place}: {problem['msg']}.", remedy) from None
    except ValueError as error:
        raise cannot_judge(catalogue.PLAN_INVALID, f"{path.name} is not JSON: {error}.", remedy) from None
    ids = [child.id for child in written.children]
    if len({JOINED, *map(str.lower, ids)}) <= len(ids):
        raise cannot_judge(
            catalogue.PLAN_INVALID, f"Two children have one id, or one is called {JOINED}.", "Rename it."
        )
    if unknown := next((id for child in written.children for id in child.depends_on if id not in ids), None):
        raise cannot_judge(catalogue.PLAN_INVALID, f"A dependency names '{unknown}', and there is none.", "Correct it.")
    children = [
        Child(
            **{
                **dict(each),
                "title": each.title or each.id,
                "groups": [at],
                "scope": each.scope or paths_in(each.tasks),
            }
        )
        for at, each in enumerate(written.children, 1)
    ]
    total = sum(len(child.tasks) for child in children)
    plan = CleavePlan(name=written.name or path.stem, source=str(path), total=total, done=0, children=children)
    _refuse_a_cycle(plan.needs)
    return plan


def paths_in(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(path for text in texts for path, _, _ in located_paths(text)))


def located_paths(text: str) -> list[tuple[str, int, int]]:
    """List the paths in a text, each with where it starts and ends."""
    found = (each for each in _PATH.finditer(text) if not re.fullmatch(r"(?:Node|Next|Vue|React)\.js|\W+", each[1]))
    return [(each[1], *each.span()) for each in found]


def name_for(title: str, otherwise: str) -> str:
    try:
        slug = slug_of(title)
    except Refusal:
        return otherwise
    return slug if len(slug) <= _LONGEST_ID else slug[: _LONGEST_ID + 1].rpartition("-")[0] or otherwise


def _ids(groups: list[TaskGroup]) -> dict[int, str]:
    ids: dict[int, str] = {}
    for group in groups:
        name = name_for(group.title, f"group-{group.position}")
        ids[group.position] = f"{name}-{group.position}" if name in (JOINED, *ids.values()) else name
    return ids


def _child(group: TaskGroup, id: str, depends_on: list[str]) -> Child:
    return Child(
        id=id,
        title=group.title,
        groups=[group.position],
        tasks=[box.text for box in group.boxes if not box.done],
        depends_on=depends_on,
        scope=group.annotation("scope", "files") or paths_in(box.text for box in group.boxes),
        specs=group.annotation("specs", "spec"),
        skills=group.annotation("skills", "skill"),
        tier=next(iter(group.annotation("tier", "model")), None),
        notes=group.text.strip(),
    )


def _refuse_a_cycle(needs: dict[str, list[str]]) -> None:
    if cycle := graph.find_cycle(needs):
        message = f"These wait for each other: {' and '.join(dict.fromkeys(cycle))}."
        raise cannot_judge(catalogue.PLAN_INVALID, message, "Take one of their dependencies out.")
