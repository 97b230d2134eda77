"""The fields of a Flow's, a Task's or a checkpoint's verdict, in a few words each."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

from thin_kernel.findings import listed

_PLAIN = ("stage", "state", "reason", "branch", "worktree", "head", "checks", "url", "commit")


def flow_facts(fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name in ("flow", "task"):
        if fields.get(name):
            yield name.capitalize(), f"#{fields[name]} {fields.get('title') or ''}".rstrip()
    yield from ((name.capitalize(), str(fields[name])) for name in _PLAIN if fields.get(name))
    if answer := fields.get("confirmation"):
        yield "Agreed", f"by {answer['by']}" if answer["by"] else "at a terminal, which is the weaker kind"
    if plan := fields.get("plan"):
        yield "Plan", f"#{plan['pull_request']}, {plan['state']}"
    if review := fields.get("review"):
        yield (
            "Review",
            f"specification {review['specification']}, quality {review['quality']} {review['notes']}".strip(),
        )
    if fields.get("phase"):
        yield "Suite" if fields["phase"] == "regression" else fields["phase"].upper(), _checkpoint(fields)
    else:
        yield from _criteria(fields)
    yield from ((f"#{task['task']}", _task(task)) for task in fields.get("tasks") or ())
    yield from (("Log", f"{row['phase']}: {_checkpoint(row)}") for row in fields.get("log") or ())


def _criteria(fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for position, (text, cycle) in enumerate(zip_longest(fields.get("criteria") or (), fields.get("cycles") or ()), 1):
        yield "Criteria" if position == 1 else "", f"{position}. {text}" + (f" (cycle {cycle})" if cycle else "")


def _task(task: Mapping[str, Any]) -> str:
    details = [
        task["after"] and f"after {listed(f'#{number}' for number in task['after'])}",
        task["pull_request"] and f"pull request #{task['pull_request']}",
        task["checks"] and f"checks {task['checks']}",
        task["reason"],
    ]
    known = ", ".join(filter(None, details))
    return f"{task['state']:<9} {task['title']}" + (f" ({known})" if known else "")


def _checkpoint(row: Mapping[str, Any]) -> str:
    ran = f"`{row['command']}` exited with {row['exit_code']}" if row["command"] else "no test needed to run"
    red = listed((f"{each['id']} ({each['kind']})" for each in row.get("red") or ()), 3)
    return f"{row['status']}, {ran} on tree {row['tree'][:12]}" + (f": {red}" if red else "")
