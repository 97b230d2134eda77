"""The exports that a change removed or gave another signature, as they are written before and after."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache, partial

from thin_kernel.gate.exports import ExportChange
from thin_kernel.git.trees import Tree
from thin_kernel.pulls.comment.layout import Section, indented, shortened
from thin_kernel.pulls.comment.links import Links
from thin_kernel.render.text import block, code
from thin_kernel.syntax.source import Export
from thin_kernel.syntax.source.declarations import written_lines
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.change import Change, parse

_MOST_SIGNATURES = 30
_MOST_LINES = 24
_MOST_LINES_COMPARED = 300

_Reader = Callable[[str], ParsedSource | None]


def signatures_section(exports: Sequence[ExportChange], change: Change, links: Links) -> Section:
    """List those that may break a caller first. A member that several classes inherit is listed once."""
    distinct: dict[object, ExportChange] = {}
    for each in sorted(exports, key=lambda each: not each.breaks):
        distinct.setdefault((each.old_path, each.before, each.name.rpartition(".")[2]), each)
    shown = list(distinct.values())[:_MOST_SIGNATURES]
    old, new = (lru_cache(maxsize=1)(partial(_source, tree)) for tree in (change.base, change.head))
    items = [_item(each, old, new, links) for each in shown]
    return Section(items, title="Signatures", shown=5, unlisted=len(distinct) - len(shown))


def _source(tree: Tree, path: str) -> ParsedSource | None:
    source = parse(path, tree.read(path))
    return source if isinstance(source, ParsedSource) else None


def _item(change: ExportChange, old: _Reader, new: _Reader, links: Links) -> str:
    before = _written(old(change.old_path), change.before, change.name)
    if change.after is None:
        name = links.to(change.name, change.old_path, change.before.line, at_base=True)
        return _with_diff(
            f"- {name} is **gone** from {code(shortened(change.old_path))}", [f"- {each}" for each in before]
        )
    after = _written(new(change.new_path), change.after, change.name)
    if before == after:  # What changed lies inside it, as an interface's methods or a record's fields do.
        before = _written(old(change.old_path), change.before, change.name, whole=True)
        after = _written(new(change.new_path), change.after, change.name, whole=True)
    name = f"{links.to(change.name, change.new_path, change.after.line)} in {code(shortened(change.new_path))}"
    effect = "**may break its callers**" if change.breaks else "still fits its callers"
    lines = _diff(before, after) or _diff([change.before.signature], [change.after.signature])
    return _with_diff(f"- {name} {effect}", lines)


def _written(source: ParsedSource | None, export: Export, name: str, *, whole: bool = False) -> list[str]:
    lines = written_lines(source, export, name, whole=whole) if source else []
    return lines[:_MOST_LINES_COMPARED] or [export.signature]


def _diff(before: Sequence[str], after: Sequence[str]) -> list[str]:
    """Mark the lines that differ. Of a long run that does not, only the ends are kept."""
    lines: list[str] = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if kind == "equal":
            same = before[start:end]
            lines += [f"  {each}" for each in (same if len(same) <= 3 else [same[0], "…", same[-1]])]
        else:
            lines += [*(f"- {each}" for each in before[start:end]), *(f"+ {each}" for each in after[new_start:new_end])]
    return lines if before != after else []


def _with_diff(item: str, lines: Sequence[str]) -> str:
    shown = [shortened(each, 300) for each in lines[:_MOST_LINES]] + (["  …"] if len(lines) > _MOST_LINES else [])
    return item + "\n" + indented(block("\n".join(shown), "diff")) if shown else item
