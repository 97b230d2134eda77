"""Which tasks of the joined children are finished, and their ticks in the plan's file."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from thin_kernel.cleave.conflicts import RESUME
from thin_kernel.cleave.context import CleaveContext
from thin_kernel.cleave.model import Child, CleavePlan
from thin_kernel.cleave.record import CleaveRun, TaskReport
from thin_kernel.cleave.task_reports import untouched_files, why_open
from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.git.journal import WORKING_TREE, journaled
from thin_kernel.git.local import replace_file
from thin_kernel.git.snapshot import with_identity
from thin_kernel.git.trees import Tree, diff
from thin_kernel.openspec.documents import Document
from thin_kernel.openspec.tasks import Checkbox, Tasks

TaskKey = tuple[str, int]
"""A child's id, and the index of one of its tasks."""


def tick(context: CleaveContext) -> Iterator[Finding]:
    """Tick the finished tasks, and record why each other task of a joined child stays open.

    A clean file's ticks are committed.
    """
    run, path, tasks = context.run, Path(context.run.plan.source), context.run.plan.tasks_now()
    joined = [child for child in run.plan.children if run.parts[child.id].state == "joined"]
    boxes, landed = _boxes_of(run.plan, tasks), Tree.of(context.repo, context.joined)
    touched = {path.name, *(each for each, _, _ in diff(Tree.of(context.repo, run.base), landed))}
    by_people = {key for key, box in boxes.items() if box.done} - _ticked_by_children(context, joined)
    reasons: dict[TaskKey, str | None] = {}
    for child in joined:
        for at, task in enumerate(child.tasks):
            report = run.parts[child.id].report.tasks.get(at)
            reasons[child.id, at] = (
                None if (child.id, at) in by_people else why_open(task, report, touched, landed.entries)
            )
            if report and report.status == "unchanged" and not reasons[child.id, at]:
                yield from _on_its_word(child, task, report, untouched_files(task, touched))
    finished = {key for key, reason in reasons.items() if not reason}
    boxless = finished - boxes.keys()
    unmapped = [task for child in joined for at, task in enumerate(child.tasks) if (child.id, at) in boxless]
    if unmapped and path.suffix.lower() != ".json":
        message = f"Finished work maps to no group of {path.name}: {listed(unmapped)}."
        yield Finding(catalogue.CLEAVE_UNMAPPED, Outcome.NOTE, message, "Tick or add those tasks yourself.")
    if tasks:
        ticked = tasks.marked({boxes[key].line for key in finished if key in boxes}, done=True)
        left = {box.line for key, box in boxes.items() if reasons.get(key)}
        _write_ticks(context, path, Tasks(Document.of(ticked.decode())).marked(left, done=False))
    for child in joined:
        run.parts[child.id].open_tasks = {at: why for (id, at), why in reasons.items() if why and id == child.id}
        yield from _left_open(run, child)
    context.save()


def reopen_children(run: CleaveRun, accepted: Sequence[str]) -> None:
    """Give each joined child its open tasks again, except those that a person has ticked or accepted since."""
    boxes = _boxes_of(run.plan, run.plan.tasks_now())
    for id, part in run.parts.items():
        for at in list(part.open_tasks):
            if id in accepted or ((id, at) in boxes and boxes[id, at].done):
                part.report.tasks[at] = TaskReport(status="accepted")
                del part.open_tasks[at]
                if not part.open_tasks and part.state != "done":
                    part.state = "joined"  # its first try has landed, whatever became of a later one
                    part.findings = [each for each in part.findings if each.outcome is Outcome.NOTE]
        if part.open_tasks and part.state == "joined":
            part.state = "pending"


def _left_open(run: CleaveRun, child: Child) -> Iterator[Finding]:
    part = run.parts[child.id]
    remedy = f"{RESUME}: its agent gets the task again. If it is done, a person ticks it or adds `--accept {child.id}`."
    for at, reason in part.open_tasks.items():
        is_undone = at in part.report.tasks and part.report.tasks[at].status == "undone"
        message = f"{child.id}: '{child.tasks[at][:200]}' stays open, since {reason.rstrip('.')}."
        yield Finding(catalogue.CLEAVE_TASK_OPEN, Outcome.BLOCKED if is_undone else Outcome.NOTE, message, remedy)


def _on_its_word(child: Child, task: str, report: TaskReport, untouched: list[str]) -> Iterator[Finding]:
    if untouched:
        message = (
            f"{child.id}: '{task[:200]}' counts as done, as its agent says that {listed(untouched)} needed no change"
        )
        said = f": {report.reason.rstrip('.')}." if report.reason else "."
        yield Finding(
            catalogue.CLEAVE_TASK_UNCHANGED, Outcome.NOTE, message + said, "Check that, or open the task again."
        )


def _boxes_of(plan: CleavePlan, tasks: Tasks | None) -> dict[TaskKey, Checkbox]:
    """Find each task's box by its text, since the file may have been edited meanwhile.

    Of boxes with the same text, a child's are first those in its own groups, and of these the open ones.
    """
    free: dict[str, list[tuple[int, Checkbox]]] = {}
    for group in tasks.groups if tasks else ():
        for box in group.boxes:
            free.setdefault(box.text, []).append((group.position, box))
    found: dict[TaskKey, Checkbox] = {}
    for child in plan.children:
        for text, count in Counter(child.tasks).items():
            nearest = sorted(free.get(text, ()), key=lambda each: (each[0] not in child.groups, each[1].done))
            free[text] = nearest[count:]
            indexes = (at for at, task in enumerate(child.tasks) if task == text)
            found |= {(child.id, at): box for at, (_, box) in zip(indexes, sorted(nearest[:count]), strict=False)}
    return found


def _ticked_by_children(context: CleaveContext, joined: Sequence[Child]) -> set[TaskKey]:
    """Find the boxes that children ticked in their own commits, which show nothing about the work."""
    plan, repo, found = context.run.plan, context.repo, set[TaskKey]()
    if not Path(plan.source).is_relative_to(repo.root):
        return found
    path = Path(plan.source).relative_to(repo.root).as_posix()
    for part in (context.run.parts[child.id] for child in joined):
        before, after = (Tree.of(repo, commit or context.run.base).text(path) for commit in (part.start, part.head))
        if before != after:
            old, new = (_boxes_of(plan, Tasks(Document.of(text))) for text in (before, after))
            found |= {key for key, box in new.items() if box.done and not (key in old and old[key].done)}
    return found


def _write_ticks(context: CleaveContext, path: Path, data: bytes) -> None:
    repo, run, digest = context.repo, context.run, hashlib.sha256(data).hexdigest()
    if data != path.read_bytes():
        if repo.answer("ls-files", "--", str(path)) and not repo.answer("status", "--porcelain", "--", str(path)):
            run.ticks_to_commit = digest
            context.save()
        replace_file(path, data)
    if run.ticks_to_commit == digest:
        committing = journaled(with_identity(repo), WORKING_TREE)
        committing.run("add", "--update", "--", str(path))
        if repo.answer("diff", "--cached", "--quiet", "--", str(path)) is None:
            committing.run("commit", "--quiet", "-m", "docs: tick the finished tasks", "--", str(path))
        run.ticks_to_commit = None
        context.save()
