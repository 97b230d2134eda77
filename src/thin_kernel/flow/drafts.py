"""Tasks before they are made: one from a command's flags, or all of a plan's from JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from thin_kernel import graph
from thin_kernel.findings import Refusal, blocked, cannot_judge, catalogue, listed
from thin_kernel.gate.slug import branch_name, slug_of
from thin_kernel.records.brief import as_sections
from thin_kernel.syntax.commit_types import BRANCH_TYPES

MOST_BYTES = 2**20
_SHAPE = 'Write a JSON list, such as [{"title": "Round totals", "criteria": ["1.5 becomes 2"], "serves": [1]}].'


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class TaskDraft:
    """`after` holds the numbers of Tasks, or the titles of other drafts. `serves` counts the Flow's criteria from 1."""

    title: str
    criteria: Sequence[str]
    goal: str = ""
    type: str = "feat"
    after: Sequence[int | str] = field(default_factory=tuple)
    replaces: Sequence[int] = field(default_factory=tuple)
    serves: Sequence[int] = field(default_factory=tuple)

    @property
    def slug(self) -> str:
        return slug_of(self.title)

    @property
    def branch(self) -> str:
        return branch_name(self.type, self.slug)

    @property
    def prerequisites(self) -> list[int | str]:
        """List each prerequisite as a Task's number, or else as a draft's slug."""
        words = (str(each).removeprefix("#") for each in self.after)
        return [int(each) if each.isdecimal() else slug_of(each) for each in words]


def read_drafts(data: bytes) -> list[TaskDraft]:
    if len(data) > MOST_BYTES:
        raise _unreadable("it is over the limit of 1 MiB")
    try:
        drafts = TypeAdapter(list[TaskDraft]).validate_python(json.loads(data))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ", ".join(f"item {each + 1}" if isinstance(each, int) else each for each in fault["loc"][:2])
        raise _unreadable(f"{place}: {fault['msg']}".removeprefix(": ")) from None
    except (ValueError, RecursionError) as error:
        raise _unreadable(f"it is not JSON ({error})") from None
    if not drafts:
        raise _unreadable("the list is empty")
    return drafts


def in_order(drafts: Sequence[TaskDraft]) -> list[TaskDraft]:
    """Check all that can be checked without GitHub, and put each draft after its prerequisites."""
    by_slug: dict[str, TaskDraft] = {}
    for draft in drafts:
        as_sections(draft.goal, draft.criteria)
        if draft.title == "TITLE" or "TEXT" in draft.criteria:
            remedy = "Run it again, with the Task's title in place of TITLE, and a criterion in place of TEXT."
            raise cannot_judge(catalogue.USAGE, "TITLE and TEXT stand for your own words.", remedy)
        if draft.type not in BRANCH_TYPES:
            raise _unreadable(f"the type '{draft.type[:40]}' is none of {', '.join(BRANCH_TYPES)}")
        if by_slug.setdefault(draft.slug, draft) is not draft:
            raise blocked(catalogue.SLUG_TAKEN, f"Two Tasks would have the name {draft.slug}.", "Retitle one.")
    needs = {slug: [each for each in draft.prerequisites if isinstance(each, str)] for slug, draft in by_slug.items()}
    if unknown := [slug for slugs in needs.values() for slug in slugs if slug not in needs]:
        remedy = "In `after`, give the title of a Task in the list, or the number of one that exists."
        raise blocked(catalogue.TASK_BAD_LINK, f"No Task in the list has the name {listed(unknown)}.", remedy)
    if cycle := graph.find_cycle(needs):
        message = f"{' and '.join(dict.fromkeys(cycle))} would wait for each other."
        raise blocked(catalogue.TASK_BAD_LINK, message, "Leave a prerequisite out.")
    return [by_slug[slug] for wave in graph.waves(needs) for slug in wave]


def _unreadable(why: str) -> Refusal:
    return cannot_judge(catalogue.USAGE, f"The list of Tasks cannot be read: {why}.", _SHAPE)
