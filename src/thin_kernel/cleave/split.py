"""From a child for each group to a few children, with their scenarios. No task is dropped, and no cycle is made."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from thin_kernel.cleave.model import AssignedScenario, Child
from thin_kernel.cleave.sources import paths_in
from thin_kernel.cleave.tiers import strongest
from thin_kernel.cleave.words import words_of
from thin_kernel.openspec.changes import Scenario
from thin_kernel.profile.globs import path_matcher
from thin_kernel.results.cleave import AssignmentRule

_FEWEST_SHARED_WORDS = 2


def merged(children: Sequence[Child], most: int) -> list[Child]:
    """Merge groups into fewer children.

    Only neighbours in an order that respects every dependency are merged, so no cycle can come of it.
    """
    order = _in_order(children)
    while len(order) > most:
        at, (first, second) = min(enumerate(pairwise(order)), key=lambda pair: _cost(*pair[1]))
        order[at : at + 2] = [_as_one(first, second)]
        for child in order:
            needs = (first.id if id == second.id else id for id in child.depends_on)
            child.depends_on = [id for id in dict.fromkeys(needs) if id != child.id]
    return order


def assign(scenarios: Iterable[Scenario], children: Sequence[Child]) -> None:
    for scenario in scenarios if children else ():
        child, by = owner_of(scenario, children)
        child.scenarios.append(AssignedScenario(**scenario._asdict(), by=by))


def owner_of(scenario: Scenario, children: Sequence[Child]) -> tuple[Child, AssignmentRule]:
    """Choose the child that owns a scenario.

    Where a rule leaves several, the child with the most words in common owns it.
    """
    words = words_of(" ".join(scenario))
    shared = {child.id: len(words & words_of(" ".join([child.title, child.notes, *child.tasks]))) for child in children}
    rules: dict[AssignmentRule, list[Child]] = {
        "annotation": [child for child in children if any(_is_in(scenario.domain, spec) for spec in child.specs)],
        "scope": [child for child in children if _touches(scenario, child)],
        "words": [child for child in children if shared[child.id] >= _FEWEST_SHARED_WORDS],
        "cross-cutting": list(reversed(children)),  # the last has the most to build on
    }
    by, candidates = next((by, found) for by, found in rules.items() if found)
    return max(candidates, key=lambda child: shared[child.id]), by


def _is_in(domain: str, spec: str) -> bool:
    return f"{domain}/".startswith(f"{spec.removeprefix('specs/').removesuffix('/spec.md').strip('/')}/")


def _touches(scenario: Scenario, child: Child) -> bool:
    """Say whether a scenario names a path in a child's scope, or has a file or folder there as its subject."""
    if any(map(path_matcher(child.scope), paths_in([scenario.requirement, scenario.text]))):
        return True
    subject = words_of(f"{scenario.domain.rpartition('/')[2]} {scenario.requirement} {scenario.name}")
    names = (words_of(path.rstrip("/*").rpartition("/")[2].partition(".")[0]) for path in child.scope)
    return any(name and name <= subject for name in names)


def _in_order(children: Sequence[Child]) -> list[Child]:
    """Sort the children as near to the file's order as the dependencies allow."""
    order: dict[str, Child] = {}
    while ready := next((each for each in children if each.id not in order and {*each.depends_on} <= {*order}), None):
        order[ready.id] = ready.model_copy(deep=True)
    return list(order.values())


def _cost(first: Child, second: Child) -> float:
    """Give the cost of merging two children. It is lower when they could not have run side by side anyway."""
    is_tied = first.id in second.depends_on or {*first.scope} & {*second.scope}
    return (len(first.tasks) + len(second.tasks)) * (0.5 if is_tied else 1)


def _as_one(first: Child, second: Child) -> Child:
    def both(name: str) -> list[str]:
        return list(dict.fromkeys([*getattr(first, name), *getattr(second, name)]))

    return Child(
        id=first.id,
        title=f"{first.title}; {second.title}",
        groups=sorted([*first.groups, *second.groups]),
        tasks=[*first.tasks, *second.tasks],
        depends_on=both("depends_on"),
        scope=both("scope") if first.scope and second.scope else [],
        specs=both("specs"),
        skills=both("skills"),
        tier=strongest([first.tier, second.tier]),
        notes=f"{first.notes}\n\n{second.notes}".strip(),
    )
