"""What a child says of each of its tasks, and which tasks stay open whatever it says."""

import re
from collections.abc import Collection, Iterator, Sequence

from thin_kernel.cleave.record import TaskReport, TaskStatus
from thin_kernel.cleave.sources import located_paths
from thin_kernel.findings import listed
from thin_kernel.profile.globs import path_matcher

_OWN_LABEL = re.compile(r"[*_`\[]*(T\d{3,4}[a-z]?|\d{1,4}(?:\.\d{1,4})+)(?![a-zA-Z0-9])")
_LABEL = r"T?\d{1,4}(?:\.\d{1,4}){0,3}[a-z]?"
# `TASK 2.1: done`, `Tasks 2.1, 2.2 undone`, `- 2.1: undone` or a table's row. A bare label needs a mark after it.
_LINE = re.compile(
    rf"(?im)^[^\w\n]*(?P<word>tasks?[ *_`#(\[]*)?(?P<labels>{_LABEL}(?:(?:,|,? and| &) ?{_LABEL})*)(?![\w]|\.\d)"
    r"[ *_`)\]]*(?:\([^()\n]{0,200}\) ?)?(?P<mark>[:=|]|[-\u2013\u2014] )?(?P<said>.*)"
)
_STATUS = re.compile(
    r"(?i)(?:\A|[:|\u2013\u2014]|\s-\s)[^\w<]*(?:(?:it |this )?(?:is|was|are|were) )?(?:"
    r"(?P<undone>undone|not (?:yet )?(?:done|completed?|finished|started|implemented)|partial(?:ly)?(?: done)?|partly"
    r"(?: done)?|incomplete|unfinished|blocked|skipped|failed|deferred|pending|todo|not possible"
    r"|(?=(?:I )?(?:could ?n[o']t|cannot|can't|did ?n[o']t|was unable|unable)))"
    r"|(?P<unchanged>unchanged)|(?P<done>done|completed?|finished))\b[^\w`]*(?P<reason>.{0,300})"
)
# These words come before a file that a task only reads: `per plan.md`, `following the pattern in cart.py`.
_POINTS_TO = re.compile(
    r"(?i)\b(?:per|see|read|run|follow(?:s|ing)?|like|mirror(?:s|ing)?|using|against|as in|according to|based on|"
    r"(?:not|without|never) (?:chang|touch|edit|modify)(?:e|ing)?|(?:import|use|reuse|call)s? [\w`(), ]{1,60} from|"
    r"similar to|(?:described|specified|documented|shown|listed|outlined) in|"
    r"(?:patterns?|style|conventions?|examples?) (?:in|of|from))(?: the)?(?: existing)?[ `\"'(\[]+\Z"
)
_IN_A_LIST = re.compile(r"[`\"']?(?:,|,? and|,? or) [`\"']?")
_NO_FILE = re.compile(r"\A[A-Z]\w*\.js\Z|\A[\w-]+\.(?:com|org|net|io|dev)/|/\Z|\*\*\Z")


def labels_of(tasks: Sequence[str]) -> list[str]:
    """Give the labels by which a child reports: the tasks' own, such as `2.1`, if each has one, or else numbers."""
    own = [found[1] for task in tasks if (found := _OWN_LABEL.match(task))]
    return own if len({*own}) == len(tasks) else [str(number) for number in range(1, len(tasks) + 1)]


def read_task_reports(text: str, tasks: Sequence[str]) -> dict[int, TaskReport]:
    """Read the `TASK label: status` lines of an answer, by the task's index. The last line about a task counts.

    A line of that form with a status that is not known leaves its task open. Looser lines count by a known status only.
    """
    own = {found[1].lower(): at for at, task in enumerate(tasks) if (found := _OWN_LABEL.match(task))}
    indexes = {str(at + 1): at for at in range(len(tasks))} | own
    reports: dict[int, TaskReport] = {}
    for line in _LINE.finditer(text[-200_000:]):
        said = line["said"][:1000]
        if found := _STATUS.search(said) if line["mark"] else _STATUS.match(said) if line["word"] else None:
            status: TaskStatus = "done" if found["done"] else "unchanged" if found["unchanged"] else "undone"
            report = TaskReport(status=status, reason=found["reason"].strip(" |"))
        elif line["word"] and line["mark"] and "<" not in said:
            report = TaskReport(status="undone", reason=f"its report does not say done: {said.strip()[:300]}")
        else:
            continue
        known = indexes if line["word"] else own
        labels = re.findall(_LABEL, line["labels"].lower(), re.IGNORECASE)
        reports |= {known[label]: report for label in labels if label in known}
    return reports


def why_open(task: str, report: TaskReport | None, touched: Collection[str], present: Collection[str]) -> str | None:
    """Say why a task is not finished, or give None.

    A child may say that a file needed no change, but its word does not stand in for a file that is not there.
    """
    status = report.status if report else None
    if report and status == "undone":
        return f"its agent reported it undone{f': {report.reason}' if report.reason else ''}"
    untouched = [] if status == "accepted" else untouched_files(task, touched)
    if absent := [path for path in untouched if not _is_among(path, present)]:
        return f"it names {listed(absent)}, which nobody wrote"
    return f"it names {listed(untouched)}, which nobody changed" if untouched and status != "unchanged" else None


def untouched_files(task: str, touched: Collection[str]) -> list[str]:
    return [path for path in dict.fromkeys(_files_to_change(task)) if not _is_among(path, touched)]


def _files_to_change(task: str) -> Iterator[str]:
    """Find the files that a task names, without those to which it only points."""
    is_pointed_to, last_end = False, 0
    for path, start, end in located_paths(task):
        between = task[last_end:start]
        is_pointed_to = bool(_POINTS_TO.search(between[-80:]) or (is_pointed_to and _IN_A_LIST.fullmatch(between)))
        last_end = end
        if not is_pointed_to and not _NO_FILE.search(path):
            yield path


def _is_among(named: str, paths: Collection[str]) -> bool:
    """A task may give only the end of a path, as in `models/user.py`."""
    if "*" in named:
        return any(map(path_matcher([f"**/{named}"]), paths))
    return any(path == named or path.endswith(f"/{named}") for path in paths)
