"""The Profile that would have let through the replayed commits whose stops are often needless."""

import posixpath
from collections.abc import Iterable, Sequence

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.gate.replay.rows import Row
from thin_kernel.profile.block import ProfileBlock
from thin_kernel.profile.lines import TITLE
from thin_kernel.render.text import code
from thin_kernel.results.gate import SuggestedLine, SuggestedProfile

_TOOL_FOLDERS = ("scripts", "script", "tools", "hack", "website", "site", "playground", "demo", "fuzz")
_FEWEST_FOR_A_FOLDER = 4


def suggest_profile(rows: Sequence[Row], block: ProfileBlock) -> SuggestedProfile | None:
    """Keep the Profile's own lines, and add one for each kind of stop that a maintainer may consent to."""
    profile = block.profile
    groups: dict[str, tuple[list[str], list[Row]]] = {}
    # Consent for one hazard lets nothing through if the same commit has another that always needs a person.
    if risky := [row for row in rows if row.hazards and all(each.is_often_needless for each in row.hazards)]:
        groups["risk exemptions"] = [*profile.risk_exemptions, *_exemptions(risky)], risky
    refactors = [row for row in rows if any(each.id == catalogue.TDD_PRESERVED for each in _stops(row))]
    if refactors and profile.tdd_default_mode == "strict":
        groups["tdd default mode"] = ["relaxed"], refactors
    if tools := [row for row in rows if row.untested and all(map(_tool_folder, row.untested))]:
        folders = sorted({f"!{_tool_folder(path)}/**" for row in tools for path in row.untested})
        groups["implementation file patterns"] = [*profile.implementation_file_patterns, *folders], tools
    for row in rows:
        if row.obstacle and not row.obstacle.value.startswith("<"):
            groups.setdefault(row.obstacle.key, ([row.obstacle.value], []))[1].append(row)
    lines = [
        SuggestedLine(key, ", ".join(map(code, values)), [row.verdict.sha for row in stopped])
        for key, (values, stopped) in groups.items()
    ]
    kept = [(key, value.replace("\n", ", ")) for key, value in block.typed if key not in groups]
    items = [f"- {key}: {value}\n" for key, value in (*kept, *((line.key, line.value) for line in lines))]
    return SuggestedProfile("".join([f"## {TITLE}\n\n", *items]), lines) if lines else None


def _stops(row: Row) -> Iterable[Finding]:
    return (finding for finding in row.verdict.findings if finding.outcome is not Outcome.NOTE)


def _exemptions(rows: Sequence[Row]) -> Iterable[str]:
    """Name each file, or its folder where several of its files were stopped. A workflow is always named."""
    by_folder: dict[tuple[str, str], set[str]] = {}
    for hazard in (hazard for row in rows for hazard in row.hazards):
        path = hazard.path or ""
        by_folder.setdefault((hazard.category, posixpath.dirname(path)), set()).add(path)
    for (category, folder), paths in sorted(by_folder.items()):
        if folder and category != "workflows" and len(paths) >= _FEWEST_FOR_A_FOLDER:
            yield f"{category}={_as_glob(folder)}/*"
        else:
            yield from (f"{category}={'' if folder else '/'}{_as_glob(path)}" for path in sorted(paths))


def _as_glob(path: str) -> str:
    """Brackets already match themselves, and `?` stands for any character that a list would split on."""
    return "".join("?" if character in "*{}|,;`\\\"'\n" else character for character in path)


def _tool_folder(path: str) -> str | None:
    top = path.partition("/")[0]
    return top if top in _TOOL_FOLDERS else None
