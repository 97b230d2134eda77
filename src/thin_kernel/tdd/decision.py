"""The decision: a pure function from the analysis and the evidence to a result. The first row that fits decides."""

from dataclasses import dataclass, replace

from thin_kernel.findings import ASK_A_PERSON, Finding, Outcome, listed
from thin_kernel.profile.kinds import Kind
from thin_kernel.results.gate import ProofSummary, RedTest, TddResult
from thin_kernel.tdd import explain
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.evidence import Evidence, Run
from thin_kernel.tdd.green import Green, green_of
from thin_kernel.tdd.red import Red, first_red, repeated_red
from thin_kernel.tdd.tampering import find_tampering


@dataclass(frozen=True)
class Proof:
    """A proof is the decision on one change. `reason` says in a few words why the result needed no red test."""

    result: TddResult
    findings: tuple[Finding, ...] = ()
    red: tuple[Red, ...] = ()
    reason: str | None = None
    evidence: Evidence | None = None

    @property
    def summary(self) -> ProofSummary:
        return ProofSummary(self.result, [RedTest(red.id, red.kind) for red in self.red], self.reason)


def decide(analysis: Analysis, evidence: Evidence, mode: str) -> Proof:
    if analysis.documentation_only:
        return Proof(
            "not-applicable", reason="only documentation changed" if analysis.change.files else "nothing changed"
        )
    green = green_of(evidence)
    proof = _first_fit(analysis, evidence, green, mode)
    notes = (explain.flaky(green),) if green and green.flaky else ()
    # Undoing a commit takes its tests away with it.
    tampering = () if analysis.undone else find_tampering(analysis, evidence, proof.red)
    return replace(proof, findings=(*proof.findings, *tampering, *notes))


def _first_fit(analysis: Analysis, evidence: Evidence, green: Green | None, mode: str) -> Proof:
    if green is None:
        return _inconclusive(analysis, explain.not_run("GREEN"))
    if green.failing:
        return Proof("failing", (explain.failing(analysis, green, evidence.base),))
    if not green.holds:
        return _inconclusive(analysis, explain.inconclusive(green.run, "on head"))
    if analysis.undone:
        return Proof("reverted", reason=f"it exactly undoes {listed(sha[:12] for sha in analysis.undone)}")
    if analysis.inert:
        touched = analysis.of_kind(Kind.IMPLEMENTATION)
        return Proof("not-applicable", reason="the code does what it did" if touched else "no implementation changed")
    if mode == "bypass":
        return Proof("bypassed", reason="the Profile's mode is bypass")
    return _by_red(analysis, evidence, green, mode)


def _by_red(analysis: Analysis, evidence: Evidence, green: Green, mode: str) -> Proof:
    if evidence.red is None:
        return _inconclusive(analysis, explain.not_run("RED"))
    if evidence.red.problem:
        return _inconclusive(analysis, explain.inconclusive(evidence.red, "on the base's implementation"))
    if red := repeated_red(evidence, analysis, green):
        return Proof("proven", red=tuple(red))
    if once := first_red(evidence, analysis, green):
        return _inconclusive(analysis, explain.not_repeated(once[0], evidence.red_again))
    if analysis.waiver:
        return Proof("waived", (explain.waived(analysis.waiver),), reason=analysis.waiver)
    obstacle = None
    if analysis.claims_preservation:
        obstacle = analysis.obstacle_to_preservation or (_broken(evidence.old) if analysis.test_edits else None)
        if obstacle is None:
            findings = () if mode == "relaxed" else (explain.preserved(),)
            return Proof("preserved", findings, reason="a refactor that passes the base's tests")
    return Proof("unproven", (explain.unproven(analysis, evidence, green, obstacle),))


def _broken(old: Run | None) -> str | None:
    if old is None or old.problem:
        return "the base's tests could not be run on it"
    broken = [result.id for result in old.having("failed")] + [error.path for error in old.load_errors]
    return f"it breaks the base's {listed(broken, 3)}" if broken else None


def _inconclusive(analysis: Analysis, finding: Finding) -> Proof:
    if analysis.waiver is None:
        return Proof("inconclusive", (finding,))
    waiting = replace(finding, outcome=Outcome.WAITING, next=ASK_A_PERSON)
    return Proof("inconclusive", (waiting, explain.waived(analysis.waiver)), reason=analysis.waiver)
