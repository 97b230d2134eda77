"""An assessment, a plan and a run's report, as lines of text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from thin_kernel.findings import listed

Fields = Mapping[str, Any]


def assessment_lines(fields: Fields) -> Iterator[str]:
    yield f"Decision    {fields['decision']}"
    sum = f"{fields['systems']:g} systems x (1 + 0.5 x {len(fields['modifiers'])} modifiers) = {fields['complexity']:g}"
    yield f"Complexity  {sum}; effective {fields['effective']:g}, against {fields['threshold']:g}"
    for name, words in fields["words"].items():
        yield f"{'Pattern' if name == fields['pattern'] else 'Modifier':<11} {name}: {', '.join(words)}"


def plan_lines(fields: Fields) -> Iterator[str]:
    tasks, waves = fields["tasks"], {id: at for at, wave in enumerate(fields["waves"], 1) for id in wave}
    yield f"{fields['name']}: {tasks['done']} of {tasks['total']} tasks done"
    rows = [
        [
            *(str(waves[child["id"]]), child["id"], ", ".join(map(str, child["groups"])), str(len(child["tasks"]))),
            *(", ".join(child["depends_on"]), str(len(child["scenarios"])), ", ".join(child["skills"])),
            child["tier"] + (f" ({child['model']})" if child["model"] else ""),
        ]
        for child in sorted(fields["children"], key=lambda child: waves[child["id"]])
    ]
    yield from _table(["Wave", "Child", "Groups", "Open", "After", "Scenarios", "Skills", "Tier"], rows)
    if fields["cross_cutting"]:
        yield f"CROSS-CUTTING scenarios, which match no child: {fields['cross_cutting']}"


def part_lines(parts: Sequence[Fields]) -> Iterator[str]:
    def review(part: Fields) -> str:
        kept = part["review"]
        return f"{kept['decision']} after {kept['rounds']}: {kept['reason']}" if kept["rounds"] else ""

    rows = [
        [
            part["id"],
            part["state"],
            part["tdd"] or "",
            f"{part['seconds']:g}",
            listed(part["outside_scope"], 2),
            review(part),
        ]
        for part in parts
    ]
    return _table(["Child", "State", "TDD", "Seconds", "Outside its scope", "Review"], rows)


def _table(titles: list[str], rows: list[list[str]]) -> Iterator[str]:
    """A column that is empty is left out."""
    columns = [column for column in zip(titles, *rows, strict=True) if any(column[1:])]
    for row in zip(*columns, strict=True):
        yield "  ".join(cell.ljust(max(map(len, column))) for cell, column in zip(row, columns, strict=True)).rstrip()
