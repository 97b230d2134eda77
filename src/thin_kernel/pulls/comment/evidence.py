"""The red tests and the runs that the proof rests on, folded away."""

from thin_kernel.pulls.comment.layout import Section, shortened
from thin_kernel.render.text import code, prose
from thin_kernel.tdd.decision import Proof
from thin_kernel.tdd.evidence import Run

_MOST_TESTS = 20
_RUNS = {
    "green": "GREEN",
    "green_again": "GREEN again",
    "base": "The base's own suite",
    "red": "RED",
    "red_again": "RED again",
    "red_on_head": "RED's tests on head",
    "old": "OLD",
}


def evidence_section(proof: Proof) -> Section:
    items = [
        f"- {name}: {_described(run)}" for key, name in _RUNS.items() if (run := getattr(proof.evidence, key, None))
    ]
    for red in proof.red[:_MOST_TESTS]:
        items.append(f"- Red: {code(shortened(red.id))} ({red.kind}) {code(shortened(red.message))}")
    if len(proof.red) > _MOST_TESTS:
        items.append(f"- {len(proof.red) - _MOST_TESTS:,} more tests were red.")
    return Section(items, shown=0, summary="Evidence")


def _described(run: Run) -> str:
    counts = ", ".join(f"{len(run.having(status)):,} {status}" for status in ("passed", "failed", "skipped"))
    ended = "was killed" if run.exit_code is None else f"exited with {run.exit_code}"
    problem = f" ({prose(run.problem)})" if run.problem else ""
    return f"{code(shortened(run.command))} {ended}{problem} in tree {code(run.tree[:64])}: {counts}"
