"""What the gate found, as labelled facts of a few words each."""

from collections.abc import Iterator
from typing import get_args

from thin_kernel.findings import listed
from thin_kernel.results.gate import FunctionState, GateSummary


def gate_facts(gate: GateSummary | None) -> Iterator[tuple[str, str]]:
    """Give a label and a plain text for each part that was computed."""
    if gate and gate.base:
        yield "Change", f"{gate.base[:12]}..{gate.head[:12]}"
    yield from risk_and_tdd_facts(gate)
    if gate and gate.tdd and gate.tdd.functions and gate.tdd.result in ("proven", "preserved"):
        by_state = {
            state: [each.name for each in gate.tdd.functions if each.state == state]
            for state in get_args(FunctionState)
        }
        yield "Code", "; ".join(f"{state}: {listed(names)}" for state, names in by_state.items() if names)


def risk_and_tdd_facts(gate: GateSummary | None) -> Iterator[tuple[str, str]]:
    if gate and (risk := gate.risk):
        yield "Risk", risk.level + (f": {', '.join(risk.categories)}" if risk.categories else "")
    if gate and (tdd := gate.tdd):
        why = tdd.reason or listed((f"{red.id} ({red.kind})" for red in tdd.red), 3)
        yield "TDD", tdd.result + (f": {why}" if why else "")
