"""The report, as Markdown to paste into an issue."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from scripts.github_check.scratch import Scratch
from thin_kernel.render.text import plain


def report(scratch: Scratch, points: Iterable[str], seconds: float) -> Iterator[str]:
    access, details, rows = scratch.client.access, scratch.details, scratch.trials.rows
    kind = (
        f"{'private' if details.private else 'public'}, of {'a user' if details.owner.is_person else 'an organisation'}"
    )
    yield f"`scripts/check-github` on {access.clone_url} ({kind}), with `{scratch.pin.repository}@{scratch.pin.ref}`."
    yield from ("", "| Point | Result | Seen |", "|---|---|---|")
    for point in points:
        yield f"| {point} | {rows[point].result} | {_cell(rows[point].seen.replace(access.token, '(token)'))} |"
    counts = Counter(row.result for row in rows.values())
    yield f"\n{counts['ok']} ok, {counts['failed']} failed, {counts['not tried']} not tried, in {seconds:.0f} s."


def _cell(text: str) -> str:
    """Keep a job's log from ending the cell or becoming markup, and leave links as they are."""
    parts = re.split(r"(https?://[\w./:-]+)", " ".join(text.split()))
    return "".join(part if at % 2 else plain(part).replace("|", r"\|") for at, part in enumerate(parts))
