"""The fields of a release's verdict, in a few words each."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

_STEPS = {
    "planned": "planned, and nothing written",
    "pull-request": "the release PR is open",
    "merged": "merged, and not tagged",
    "tagged": "tagged; the release workflow has not succeeded yet",
    "failed": "the release workflow failed",
    "released": "released",
    "verified": "an approved release",
}
_LINKS = {"url": "Release PR", "run_url": "Release run", "issue_url": "Corrective Flow"}


def release_facts(fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if fields.get("bump") and fields.get("version"):
        chosen = "" if fields["version"] == fields["proposed"] else f"; {fields['version']} was chosen"
        since = f"a {fields['bump']} release after {fields['previous_tag']}" if fields["previous_tag"] else "the first"
        yield "Proposal", f"{fields['proposed']}, {since}{chosen}"
    if driver := fields.get("driver"):
        yield "Driver", f"{driver['sha'][:12]} {driver['subject']}"
    if fields.get("changes") is not None:
        counts = Counter({"listed": len(fields["changes"]), "unclassified": len(fields["unclassified"])})
        counts.update(each["reason"] for each in fields["omitted"])
        yield "Commits", ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "none"
    if fields.get("step"):
        yield "Step", f"{fields['tag']}: {_STEPS[fields['step']]}" if fields.get("tag") else _STEPS[fields["step"]]


def release_links(fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if fields.get("step"):
        yield from ((label, fields[name]) for name, label in _LINKS.items() if fields.get(name))
        yield from (("Waits for a click", url) for url in fields.get("held_runs") or ())


def commit_rows(fields: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """A short id, what the commit counts as, and its subject."""
    for each in fields.get("unclassified") or ():
        yield each["sha"][:12], "?", each["subject"]
    for each in fields.get("changes") or ():
        yield each["sha"][:12], each["type"] + "!" * each["breaking"], each["subject"]
    for each in fields.get("omitted") or ():
        yield each["sha"][:12], each["reason"], each["subject"]
