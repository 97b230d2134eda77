"""What an agent is asked: to plan, to build one child, to review, or to fix."""

from collections.abc import Iterable, Mapping, Sequence

from thin_kernel.cleave.model import Child, CleavePlan
from thin_kernel.cleave.task_reports import labels_of
from thin_kernel.openspec.changes import Scenario
from thin_kernel.profile.resolve import Settings

_LONGEST_DIFF = 100_000
_REPORT = """\
End your answer with a line for each task, by its label ({labels}), in one of these forms:

TASK <label>: done
TASK <label>: undone - <what is missing, and why>
TASK <label>: unchanged - <why it is done, though a file that it names needed no change>

A task that is only partly done is undone. It then stays open, and the rest of your work still counts.

If all your work is a refactor, add the line `BEHAVIOUR: kept`.

Add a line for each choice that another part could contradict, and for each thing that you took for \
granted about another part, in this form and with short plain topics:

DECISION: <topic> = <what you chose>
ASSUMPTION: <topic> = <what you took it to be>"""
_REVIEW = """\
Change nothing. Answer with one JSON object:

{"verdict": "APPROVE or REJECT", "findings": [{"severity": "nit, warning or critical", "axis": "specification or \
quality", "category": "security, correctness, tests or style", "path": "a/file", "line": 1, \
"message": "What is wrong", "repeats": false}]}

A critical finding must not merge, and a warning should be mended. Reject only for what is critical."""


def to_plan(directive: str, most: int) -> str:
    return f"""\
Read this repository, and split the work below into 2 to {most} parts that touch different files where they can. Each \
part brings its own tests, and passes the suite once the parts that it depends on are in. Change nothing.

{directive}

Answer with one JSON object. `tasks` say what to do, and `scope` holds globs of the files that the part may change:

{{"children": [{{"id": "a-name", "title": "A title", "tasks": ["A task"], "scope": ["a/**"], "depends_on": []}}]}}
"""


def task_file(
    plan: CleavePlan, child: Child, settings: Settings, start: str, setback: str | None, left: Mapping[int, str]
) -> str:
    """Write a child's task file. `left` says why tasks are still open, by index, if its earlier work has landed."""
    tasks = {}
    for at, (label, task) in enumerate(zip(labels_of(child.tasks), child.tasks, strict=True)):
        labelled = task if label == task.split(" ")[0] else f"({label}) {task}"
        if at in left or not left:
            tasks[label] = f"{labelled} (still open, since {left[at]})" if left else labelled
    others = [
        f"{each.title} (already here)" if each.id in child.depends_on else each.title
        for each in plan.children
        if each != child
    ]
    scenarios = (
        f"### {each.domain}: {each.name}{' (CROSS-CUTTING)' if each.is_cross_cutting else ''}\n\n{each.text}"
        for each in child.scenarios
    )
    rules = [
        "Write a test that fails without your change, then the code. Never weaken, skip or delete a test.",
        f"You are done when `kernel check --base {start[:12]} --only tdd` passes on your commits.",
        "Work that is only a refactor is the exception. It needs no failing test, but tests must check each line that "
        "it changes. Leave it uncommitted: the kernel commits and proves it.",
        settings.whole_suite and f"The suite is `{settings.whole_suite}`.",
        settings.profile.setup_command and f"Dependencies install with `{settings.profile.setup_command}`.",
        "Work in this folder and on this branch. Commit other work if you can. Do not push, and leave tasks.md alone.",
    ]
    sections = {
        "Your last try": setback,
        "Tasks": _items(tasks.values()),
        "As the plan words them": child.notes,
        "Scope: change only these files, and their tests": _items(child.scope),
        "Skills": ", ".join(child.skills),
        "Scenarios that must hold": "\n\n".join(scenarios),
        "Parts that others build": _items(others),
        "Background": plan.change
        and f"The proposal and the design are in {plan.change}. The design may end in a review's notes.",
        "Rules": _items(filter(None, rules)),
        "Report": _REPORT.format(labels=", ".join(tasks)),
    }
    parts = (f"## {title}\n\n{text}" for title, text in sections.items() if text)
    return "\n\n".join([f"# {child.title}\n\nYou build the part `{child.id}` of {plan.name}.", *parts]) + "\n"


def to_review(purpose: str, base: str, diff: str, earlier: Sequence[str]) -> str:
    again = f"Set `repeats` for any that is one of the last round's:\n\n{_items(earlier)}\n\n" if earlier else ""
    shown = diff if len(diff) <= _LONGEST_DIFF else f"It is long. Read it with `git diff {base} HEAD`."
    lead = "Review this change, for specification and for quality."
    return f"{lead}\n\n{purpose}\n\n{_REVIEW}\n\n{again}## The diff\n\n{shown}"


def to_fix(findings: Iterable[str]) -> str:
    rules = "Keep the suite green, with a test for each change of behaviour. Commit if you can, and do not push."
    return f"Mend what a review of this branch found, and nothing else. {rules}\n\n{_items(findings)}\n"


def to_verify(scenarios: Sequence[Scenario]) -> str:
    listed = (
        f"## {at}. {each.domain}: {each.requirement}: {each.name}\n\n{each.text}"
        for at, each in enumerate(scenarios, 1)
    )
    ask = (
        "Check each scenario against this repository's code and tests. Change nothing. Answer with one JSON object:\n\n"
        '{"scenarios": [{"number": 1, "result": "pass, fail or unclear", "reason": "What you saw, and where"}]}'
    )
    return "\n\n".join([ask, *listed]) + "\n"


def _items(texts: Iterable[str]) -> str:
    return "\n".join(f"- {text}" for text in texts)
