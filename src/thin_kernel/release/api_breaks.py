"""The exports of the last release that the next one takes away, though it is not major."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.gate.exports import changed_exports, lost_entry_points
from thin_kernel.git.history import TouchedFile
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.sources import has_grammar
from thin_kernel.profile.kinds import Kind, Kinds
from thin_kernel.release.blame import ApiBreak, commits_behind
from thin_kernel.release.stated import stated_files
from thin_kernel.tdd.change import Change, ChangedFile

if TYPE_CHECKING:
    from thin_kernel.release.plan import ReleasePlan

MOST_FILES = 500
MOST_SHOWN = 10
_LONGEST_SUBJECT = 100


def api_breaks(plan: ReleasePlan, released: Tree, head: Tree, touched: Sequence[TouchedFile]) -> Iterator[Finding]:
    """Compare the last release with head, once. `touched` are the files that differ between them."""
    kinds = Kinds(stated_files(head))
    files = tuple(ChangedFile(path, kinds.by_name(path), old, new) for path, old, new in touched)
    change = Change(released, head, released.id, (), files, kinds)
    breaks = [ApiBreak(name, (path,)) for path, lost in lost_entry_points(change) for name in lost]
    sources = [file for file in change.of_kind(Kind.IMPLEMENTATION) if has_grammar(file.path)]
    had_exports = any(file.old for file in sources)
    if had_exports and len(sources) > MOST_FILES:
        # A part would mislead, since a name that seems gone may have moved to a file that was not read.
        yield _unchecked(plan, f"{len(sources):,} source files changed, and the limit is {MOST_FILES}")
    elif had_exports:
        changes, too_large = changed_exports(change)
        breaks += [
            ApiBreak(each.name, (each.new_path, each.old_path), each.before, each.after)
            for each in changes
            if each.breaks
            and layout.conventions_of(each.old_path).is_promised(released, head, each.old_path, each.name)
        ]
        if too_large:
            yield _unchecked(plan, f"{listed(too_large)} is too large to parse")
    shown = breaks[:MOST_SHOWN]
    for each, commit in zip(shown, commits_behind(head.repo, plan.changes, shown), strict=True):
        yield _finding(plan, each, commit, more=len(breaks) - len(shown) if each is shown[-1] else 0)


def _finding(plan: ReleasePlan, broken: ApiBreak, commit: tuple[str, str] | None, more: int) -> Finding:
    what = "has another signature" if broken.after else "is gone"
    when = f"{commit[0][:12]} ({commit[1][:_LONGEST_SUBJECT]})" if commit else "a commit that the search did not find"
    message = (
        f"The exported {broken.name} of {broken.paths[0]} {what} since {when}, and {plan.tag} is not a major release."
    )
    message += f" The same holds for {more:,} more." if more else ""
    how = f"give `{commit[0][:12]}=breaking` to --classify or the `classify` input" if commit else "choose the version"
    remedy = f"If users rely on it, restore it, or have a person {how}."
    line = broken.after.line if broken.after else None
    return Finding(catalogue.RELEASE_API_BREAK, Outcome.NOTE, message, remedy, broken.paths[0], line)


def _unchecked(plan: ReleasePlan, why: str) -> Finding:
    message = f"Not every export was compared with those of {plan.previous_tag}: {why}."
    remedy = "Have a person check that the release breaks nothing, or choose a major version."
    return Finding(catalogue.RELEASE_UNCHECKED, Outcome.NOTE, message, remedy)
