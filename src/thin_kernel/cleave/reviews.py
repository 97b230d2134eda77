"""`kernel review`: of a diff, of a run's last commits, or of a change's scenarios."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ValidationError

from thin_kernel.cleave import prompts, sources
from thin_kernel.cleave.landing import suite_findings
from thin_kernel.cleave.reopening import reopen
from thin_kernel.cleave.reviewing import Reviewer
from thin_kernel.cleave.verdicts import Lower, Reviewed, Round
from thin_kernel.findings import Finding, Outcome, Refusal, blocked, cannot_judge, catalogue, listed
from thin_kernel.git import refs
from thin_kernel.git.checkout import uncommitted
from thin_kernel.git.journal import recover
from thin_kernel.git.snapshot import commit_all, snapshot
from thin_kernel.git.trees import Tree, diff
from thin_kernel.languages.layout import is_leftover
from thin_kernel.openspec import changes
from thin_kernel.results.review import (
    CheckedScenario,
    CleaveReviewResult,
    DiffReviewResult,
    ScenarioOutcome,
    SpecOutcome,
    SpecReviewResult,
)

_COMMITS = 3
_PURPOSE = "Its commit messages say what it is meant to do."


class _Result(BaseModel):
    number: int
    result: Annotated[ScenarioOutcome, Lower]
    reason: str = ""


def review_diff(reviewer: Reviewer, ref: str) -> DiffReviewResult:
    """Review the changes up to the working tree as it stands, and change nothing."""
    repo = reviewer.repo
    head = snapshot(repo, is_leftover)
    base = refs.merge_base(repo, refs.resolve(repo, ref), head)
    if Tree.of(repo, base) == Tree.of(repo, head):
        return DiffReviewResult(base=base, head=head, remarks=[])
    found = reviewer.once(_PURPOSE, base, head)
    if found is None:
        raise _unreadable()
    return DiffReviewResult(tuple(_findings(found)), base, found.head, found.review, found.remarks)


def review_cleave(reviewer: Reviewer, name: str | None, since: str | None) -> CleaveReviewResult:
    """Review a run's last commits, and fix them.

    Each fix is committed on the user's branch, and must pass the suite.
    """
    repo, head = reviewer.repo, refs.resolve(reviewer.repo, "HEAD")
    recover(repo)
    if paths := [path for path in uncommitted(repo) if not is_leftover(path)]:
        raise blocked(catalogue.UNCOMMITTED_CHANGES, f"A fix would mix with {listed(paths)}.", "Commit it first.")
    base = repo.text("rev-list", "--first-parent", f"--max-count={_COMMITS + 1}", head).split()[-1]
    base = refs.merge_base(repo, refs.resolve(repo, since), head) if since else base
    if base == head:
        raise cannot_judge(
            catalogue.UNKNOWN_REF, "There is no earlier commit to compare with.", "Commit the work first."
        )
    touched = {repo.root / path for path, _, _ in diff(Tree.of(repo, base), Tree.of(repo, head))}
    own = [each for each in changes.open_changes(repo.root) if each / changes.TASKS in touched]
    only_change = own[0] if len(own) == 1 else None
    change = _change(repo.root, name) if name else only_change

    def fix(prompt: str, model: str | None) -> str:
        variables = {"KERNEL_ROLE": "developer", "KERNEL_PURPOSE": "fix"}
        answer = reviewer.agent.ask(prompt, repo.root, model, reviewer.progress, variables)
        if answer.fault or answer.exit_code:
            message = f"The fix did not finish: {answer.fault or f'it exited with {answer.exit_code}'}."
            raise blocked(
                catalogue.CLEAVE_CHILD_FAILED,
                message,
                "Its edits are not committed. Keep or undo them, and run this again.",
            )
        fixed = commit_all(repo, "fix: mend what the review found", is_leftover)
        remedy = f"Mend that, or undo the fixes with `git revert {head[:12]}..`."
        for finding in suite_findings(repo, base, fixed, remedy, reviewer.progress):
            if finding.outcome is not Outcome.NOTE:
                raise Refusal(finding)
        return fixed

    kept = Reviewed()
    last = reviewer.loop(_PURPOSE, base, head, fix, kept)
    if len(kept.history) < kept.rounds:
        raise _unreadable()
    found = kept.history[-1]
    left = [each for each in found.findings if each.severity != "nit" or found.verdict == "reject"]
    troubles = [changes.Scenario("", "", str(each), each.path or "") for each in left]
    reopened = reopen(change, troubles, f"Review of {last[:12]}") if change and kept.decision == "escalated" else []
    return CleaveReviewResult(
        tuple(_findings(found)), base, found.head, found.review, found.remarks, kept.summary, reopened
    )


def review_spec(reviewer: Reviewer, name: str | None) -> SpecReviewResult:
    """Review a change's scenarios. A scenario that the reviewer leaves out is unclear, and never passed."""
    change, head = _change(reviewer.repo.root, name), snapshot(reviewer.repo, is_leftover)
    scenarios = list(changes.scenarios_of(change))
    if not scenarios:
        raise cannot_judge(
            catalogue.PLAN_NOT_FOUND, f"{change.name} has no scenarios.", "Run `kernel review diff` instead."
        )
    answer = reviewer.ask(prompts.to_verify(scenarios), head)
    try:
        given = [_Result.model_validate(each) for each in (answer.json_with("scenarios") or {})["scenarios"]]
    except (ValidationError, KeyError, TypeError):
        raise _unreadable(answer.text) from None
    results = [_result_of(at, given) for at in range(1, len(scenarios) + 1)]
    pairs = list(zip(scenarios, results, strict=True))
    unmet = [
        (each, f"{each.domain}: {each.name} ({result.result}): {result.reason}")
        for each, result in pairs
        if result.result != "pass"
    ]
    reopened = reopen(change, [each for each, _ in unmet], "Spec review", [text for _, text in unmet]) if unmet else []
    remedy = "Mend it with /opsx:apply or `kernel cleave`: its tasks are open again."
    findings = tuple(Finding(catalogue.REVIEW_SCENARIO, Outcome.BLOCKED, text, remedy) for _, text in unmet)
    rows = [CheckedScenario(each.domain, each.name, result.result, result.reason) for each, result in pairs]
    return SpecReviewResult(findings, change.name, _overall(rows), rows, reopened)


def _overall(scenarios: Sequence[CheckedScenario]) -> SpecOutcome:
    passes = [scenario.result == "pass" for scenario in scenarios]
    if all(passes):
        return "pass"
    return "partial" if any(passes) else "fail"


def _result_of(number: int, given: Sequence[_Result]) -> _Result:
    own = sorted((each for each in given if each.number == number), key=lambda each: each.result == "pass")
    return own[0] if own else _Result(number=number, result="unclear", reason="The review left it out.")


def _change(root: Path, name: str | None) -> Path:
    found = changes.open_changes(root)
    source = sources.find_source(root, Path.cwd(), name) if name else None
    if source or (not name and len(found) == 1):
        return source.parent if source else found[0]
    known = listed(change.name for change in found) or "none"
    raise cannot_judge(catalogue.PLAN_NOT_FOUND, f"Which change is meant? The open ones are: {known}.", "Name one.")


def _findings(found: Round) -> Iterator[Finding]:
    for remark in found.findings:
        outcome = Outcome.BLOCKED if remark.severity == "critical" else Outcome.NOTE
        remedy = "Mend it." if remark.severity == "critical" else "Mend it if you agree."
        yield Finding(
            catalogue.REVIEW_FINDING, outcome, f"{remark.severity}: {remark.message}", remedy, remark.path, remark.line
        )
    if found.verdict == "reject" and all(remark.severity != "critical" for remark in found.findings):
        yield Finding(catalogue.REVIEW_FINDING, Outcome.BLOCKED, "The reviewer rejects it.", "Mend what it names.")


def _unreadable(said: str = "") -> Refusal:
    message = "The reviewer's answer is not the JSON that was asked for."
    return cannot_judge(
        catalogue.REVIEW_UNREADABLE, message, "Run this again, or use a stronger model.", output=said[-2000:] or None
    )
