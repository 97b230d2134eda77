"""A verdict as Markdown, within a size limit."""

from collections.abc import Sequence
from itertools import islice

from thin_kernel.findings import Finding, Outcome, Verdict
from thin_kernel.render.gate import gate_facts
from thin_kernel.render.release import commit_rows, release_facts, release_links
from thin_kernel.render.text import block, code, one_line, prose
from thin_kernel.results.gate import CheckResult

HEADLINES = {
    Outcome.PASS: "pass",
    Outcome.WAITING: "waiting for a person",
    Outcome.BLOCKED: "blocked",
    Outcome.ERROR: "error, so nothing was decided",
}
_LONGEST_TEXT = 1500
_MOST_ROWS, _LONGEST_ROW = 500, 200


def as_markdown(verdict: Verdict, *, max_bytes: int) -> str:
    gate = verdict.gate if isinstance(verdict, CheckResult) else None
    facts = [
        f"- **{label}:** {prose(text[:_LONGEST_TEXT])}" for label, text in (*gate_facts(gate), *release_facts(verdict))
    ]
    facts += [f"- [{label}](<{one_line(url)}>)" for label, url in release_links(verdict)]
    top = "\n".join([f"## Thin Kernel: {HEADLINES[verdict.outcome]}", "", *facts, "", ""])
    rows = ["  ".join(row)[:_LONGEST_ROW] for row in islice(commit_rows(verdict), _MOST_ROWS)]
    commits = folded("Commits" if len(rows) < _MOST_ROWS else f"The first {_MOST_ROWS} commits", block("\n".join(rows)))
    bottom = commits if rows else ""
    return top + _findings(verdict.findings, max_bytes - len((top + bottom).encode())) + bottom


def folded(summary: str, markdown: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{markdown}\n\n</details>\n\n"


def _findings(findings: Sequence[Finding], room: int) -> str:
    """List as many findings as fit, the worst first."""
    sections: list[str] = []
    room -= 100  # for the line that counts the rest
    for finding in sorted(findings, key=lambda finding: -finding.outcome.severity):
        section = _finding(finding)
        room -= len(section.encode())
        if room < 0:
            sections.append(f"{len(findings) - len(sections):,} more findings did not fit here.\n\n")
            break
        sections.append(section)
    return "".join(sections)


def _finding(finding: Finding) -> str:
    place = f" in {code(finding.place[:_LONGEST_TEXT])}" if finding.path else ""
    section = f"**{finding.outcome}** {code(finding.id)}{place}\n\n{prose(finding.message[:_LONGEST_TEXT])}\n\n"
    section += f"**Next:** {prose(finding.next)}\n\n"
    return section + (folded("End of the output", block(finding.output)) if finding.output else "")
