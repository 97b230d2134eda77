"""What a failed review leaves in its change: tasks that are open again, and a note in the design."""

from collections.abc import Sequence
from pathlib import Path

from thin_kernel.cleave import sources, split
from thin_kernel.cleave.words import words_of
from thin_kernel.git.local import replace_file
from thin_kernel.openspec.changes import TASKS, Scenario
from thin_kernel.openspec.tasks import Tasks
from thin_kernel.render.text import plain


def reopen(change: Path, troubles: Sequence[Scenario], title: str, notes: Sequence[str] = ()) -> list[str]:
    """Reopen the tasks nearest to each trouble, which are those in its group with the most words in common."""
    _note(change / "design.md", title, notes or [each.name for each in troubles] or ["The reviewer rejects it."])
    path = change / TASKS
    if not path.exists():
        return []
    tasks, groups = Tasks.read(path), sources.read_plan(path, finished_too=True).children
    lines = set()
    for trouble in troubles:
        boxes, words = tasks.groups[split.owner_of(trouble, groups)[0].groups[0] - 1].boxes, words_of(" ".join(trouble))
        shared = {box.line: len(words & words_of(box.text)) for box in boxes}
        lines |= {line for line, count in shared.items() if count == max(shared.values())}
    replace_file(path, tasks.marked(lines, done=False))
    return [box.text for box in tasks.boxes if box.line in lines]


def _note(path: Path, title: str, notes: Sequence[str]) -> None:
    data = path.read_bytes() if path.exists() else b"# Design\n"
    text = f"\n## {title}\n\n" + "".join(f"- {plain(note)}\n" for note in notes)
    newline = b"\r\n" if b"\r\n" in data else b"\n"
    if (section := text.encode().replace(b"\n", newline)) not in data:
        replace_file(path, data + (b"" if data.endswith(b"\n") else newline) + section)
