"""The decision: a pure function from the analysis and the evidence to a result. The first row that fits decides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from thin_kernel.findings import ASK_A_PERSON, Finding, Outcome, listed
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.kinds import Kind
from thin_kernel.results.gate import ProofSummary, RedTest, TddResult
from thin_kernel.tdd import explain
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.evidence import Evidence, Run
from thin_kernel.tdd.green import Green, green_of
from thin_kernel.tdd.mutation.shortcuts import shortcut_findings
from thin_kernel.tdd.mutation.verdict import JudgedFunction, function_findings, judge_functions, pragma_findings
from thin_kernel.tdd.red import Red, first_red, repeated_red
from thin_kernel.tdd.tampering import Tampering, find_tampering
from thin_kernel.tdd.tampering.expected import EditedExpectation


@dataclass(frozen=True)
class Proof:
    """A proof is the decision on one change. `reason` says in a few words why the result needed no red test."""

    result: TddResult
    findings: tuple[Finding, ...] = ()
    red: tuple[Red, ...] = ()
    reason: str | None = None
    evidence: Evidence | None = None
    functions: tuple[JudgedFunction, ...] = ()
    expectations: tuple[EditedExpectation, ...] = ()

    @property
    def summary(self) -> ProofSummary:
        red = [RedTest(red.id, red.kind) for red in self.red]
        return ProofSummary(self.result, red, self.reason, [function.summary for function in self.functions])


def decide(analysis: Analysis, evidence: Evidence, profile: Profile) -> Proof:
    if analysis.documentation_only:
        return Proof(
            "not-applicable", reason="only documentation changed" if analysis.change.files else "nothing changed"
        )
    green = green_of(evidence)
    functions = () if profile.mutation_check == "off" else tuple(judge_functions(analysis, evidence.functions))
    proof = replace(_first_fit(analysis, evidence, green, profile, functions), functions=functions)
    notes = tuple(explain.about_the_runs(analysis, evidence, green, is_failing=proof.result == "failing"))
    # Undoing a commit takes its tests away with it.
    with_notes = profile.mutation_check != "off" and not analysis.inert
    tampering = Tampering() if analysis.undone else find_tampering(analysis, evidence, proof.red, with_notes=with_notes)
    findings = (*proof.findings, *_of_functions(analysis, proof, profile), *tampering.findings, *notes)
    return replace(proof, findings=findings, expectations=tampering.expectations)


def _first_fit(
    analysis: Analysis, evidence: Evidence, green: Green | None, profile: Profile, functions: Sequence[JudgedFunction]
) -> Proof:
    if green is None:
        return _inconclusive(analysis, explain.not_run("GREEN"))
    needs_red = not (analysis.undone or analysis.inert or profile.tdd_default_mode == "bypass")
    if green.failing and not (needs_red and green.has_sound_tests and evidence.red):
        return Proof("failing", (explain.failing(analysis, green),))
    if not green.has_sound_tests:
        return _inconclusive(analysis, explain.inconclusive(green.run, "on head"))
    if analysis.undone:
        return Proof("reverted", reason=f"it exactly undoes {listed(sha[:12] for sha in analysis.undone)}")
    if analysis.inert:
        touched = analysis.of_kind(Kind.IMPLEMENTATION)
        return Proof("not-applicable", reason="the code does what it did" if touched else "no implementation changed")
    if profile.tdd_default_mode == "bypass":
        return Proof("bypassed", reason="the Profile's mode is bypass")
    proof = _by_red(analysis, evidence, green, profile, functions)
    if proof.result == "unproven" and _has_unsound_new_tests(analysis, green):
        return Proof("failing", (explain.failing(analysis, green),))
    return proof


def _has_unsound_new_tests(analysis: Analysis, green: Green) -> bool:
    """Tell whether the base's failure keeps a new test from running, so that the test may be red for all we know."""
    return any(error.covers(new.path) for error in green.load_errors for new in analysis.new_cases)


def _by_red(
    analysis: Analysis, evidence: Evidence, green: Green, profile: Profile, functions: Sequence[JudgedFunction]
) -> Proof:
    if evidence.red is None:
        return _inconclusive(analysis, explain.not_run("RED"))
    if evidence.red.problem:
        return _inconclusive(analysis, explain.inconclusive(evidence.red, "on the base's implementation"))
    if red := repeated_red(evidence, analysis, green):
        if only_renames(analysis, red, profile):
            return _preserved(analysis, profile, functions, "a refactor whose only red tests follow a new name")
        return Proof("proven", red=tuple(red))
    if once := first_red(evidence, analysis, green):
        return _inconclusive(analysis, explain.not_repeated(once[0], evidence.red_again))
    if analysis.waiver:
        return Proof("waived", (explain.waived(analysis.waiver),), reason=analysis.waiver)
    obstacle = None
    if may_be_a_refactor(analysis, profile):
        obstacle = analysis.obstacle_to_preservation or (_broken(evidence.old, green) if analysis.test_edits else None)
        if obstacle is None and analysis.claim == "none":
            obstacle = next((explain.not_covered(each) for each in functions if not each.is_covered), None)
        if obstacle is None:
            return _preserved(analysis, profile, functions, "a refactor that passes the base's tests")
    return Proof("unproven", (explain.unproven(analysis, evidence, green, obstacle),))


def may_be_a_refactor(analysis: Analysis, profile: Profile) -> bool:
    """Tell whether a change with no red test may be `preserved`. A plain subject needs the mutation check for that."""
    return analysis.claim == "same" or (analysis.claim == "none" and profile.mutation_check != "off")


def only_renames(analysis: Analysis, red: Sequence[Red], profile: Profile) -> bool:
    """Tell whether red tests leave a refactor as unproven as it would be without them."""
    is_required = profile.mutation_check == "require"
    return is_required and analysis.claim == "same" and all(each.follows_a_name for each in red)


def _preserved(analysis: Analysis, profile: Profile, functions: Sequence[JudgedFunction], reason: str) -> Proof:
    if profile.tdd_default_mode != "relaxed":
        return Proof("preserved", (explain.preserved(),), reason=reason)
    needs_mutants = profile.mutation_check == "require" or analysis.claim == "none"
    doubted = [each for each in functions if not each.has_no_survivor] if needs_mutants else []
    return Proof("preserved", (explain.preserved(doubted),) if doubted else (), reason=reason)


def _of_functions(analysis: Analysis, proof: Proof, profile: Profile) -> Iterator[Finding]:
    """A function that lacks a test blocks a proven change. A refactor's own finding decides on the refactor."""
    if proof.result not in ("proven", "preserved"):
        return
    is_required = profile.mutation_check == "require"
    lacking = Outcome.NOTE
    if is_required and proof.result == "proven":
        lacking = Outcome.WAITING if analysis.waiver else Outcome.BLOCKED
    findings = list(function_findings(analysis, proof.functions, lacking))
    yield from findings
    if analysis.waiver and any(finding.outcome is Outcome.WAITING for finding in findings):
        yield explain.waived(analysis.waiver)
    for_a_person = Outcome.WAITING if is_required else Outcome.NOTE
    yield from pragma_findings(proof.functions, for_a_person)
    yield from shortcut_findings(proof.functions, analysis.change.head, for_a_person)


def _broken(old: Run | None, green: Green) -> str | None:
    if old is None or old.problem:
        return "the base's tests could not be run on it"
    unsound = {result.id for result in (*green.failed, *green.random)} | {error.path for error in green.load_errors}
    failures = [result.id for result in old.having("failed")] + [error.path for error in old.load_errors]
    broken = [name for name in failures if name not in unsound]
    return f"it breaks the base's {listed(broken, 3)}" if broken else None


def _inconclusive(analysis: Analysis, finding: Finding) -> Proof:
    if analysis.waiver is None:
        return Proof("inconclusive", (finding,))
    waiting = replace(finding, outcome=Outcome.WAITING, next=ASK_A_PERSON)
    return Proof("inconclusive", (waiting, explain.waived(analysis.waiver)), reason=analysis.waiver)
