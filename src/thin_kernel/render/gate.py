"""The fields of a gate's verdict, in a few words each."""

from collections.abc import Iterator, Mapping
from typing import Any

from thin_kernel.findings import listed


def gate_facts(fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A label and a plain text for each part that was computed."""
    if fields.get("base") and fields.get("head"):
        yield "Change", f"{fields['base'][:12]}..{fields['head'][:12]}"
    if risk := fields.get("risk"):
        yield "Risk", risk["level"] + (f": {', '.join(risk['categories'])}" if risk["categories"] else "")
    if tdd := fields.get("tdd"):
        why = tdd["reason"] or listed((f"{red['id']} ({red['kind']})" for red in tdd["red"]), 3)
        yield "TDD", tdd["result"] + (f": {why}" if why else "")
