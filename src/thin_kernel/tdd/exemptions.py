"""Changes that need no red test, as far as the files alone can show it."""

from collections.abc import Sequence
from typing import Literal

from thin_kernel.git.history import touched_paths
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.commit_types import PRESERVING_TYPES
from thin_kernel.tdd.change import Change, Edit

Claim = Literal["same", "new", "none"]
"""A `refactor` claims the same behaviour, a `fix` or a `feat` claims new behaviour, and a plain subject claims none."""


def is_inert(edit: Edit) -> bool:
    """Tell whether an edit touches only comments, layout, inert annotations, the project's version or inline tests."""
    file = edit.file
    if (file.old and not edit.old) or (file.new and not edit.new):
        return False
    if file.old and file.new and file.old.mode != file.new.mode:
        return False
    return (edit.old.behaviour if edit.old else "") == (edit.new.behaviour if edit.new else "")


def claim_of(change: Change) -> Claim:
    """Tell what the subjects of the non-merge commits that touch implementation say of its behaviour."""
    kinds = {file.path: file.kind for file in change.files}
    plain = [commit for commit in change.commits if len(commit.parents) == 1]
    touched = touched_paths(change.base.repo, plain)
    messages = [
        commit.message
        for commit in plain
        if any(
            (kinds.get(path) or change.kinds.by_name(path)) is Kind.IMPLEMENTATION
            for path in touched.get(commit.sha, ())
        )
    ]
    if not messages or any(message.breaking or message.type not in (None, *PRESERVING_TYPES) for message in messages):
        return "new"
    return "same" if all(message.type for message in messages) else "none"


def added_exports(edits: Sequence[Edit], head: Tree) -> list[str]:
    """List the exported names that no changed file had before. Moving a name between files adds none."""
    old = {name for edit in edits if edit.old for name in edit.old.exports}
    added = ((edit.path, name) for edit in edits if edit.new for name in edit.new.exports if name not in old)
    return sorted({name for path, name in added if layout.conventions_of(path).is_importable(head, path, name)})
