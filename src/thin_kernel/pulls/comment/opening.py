"""The top of the comment: the verdict, the one thing to do next, and the risk and the proof in a line."""

from collections.abc import Iterator

from thin_kernel.findings import Finding, Outcome, Verdict, catalogue
from thin_kernel.pulls.approvals import is_approvable, is_waivable
from thin_kernel.pulls.comment.layout import counted, shortened
from thin_kernel.pulls.comment.links import Links
from thin_kernel.pulls.judgement import Judgement
from thin_kernel.render.markdown import HEADLINES
from thin_kernel.render.text import code, prose
from thin_kernel.results.gate import ProofSummary
from thin_kernel.results.pulls import CheckWithConsent

_LONGEST_TEXT = 800
_MOST_NOTES = 3
_ABOUT_CONSENT = (catalogue.OVERRIDDEN, catalogue.APPROVERS_UNREAD, catalogue.APPROVAL_IGNORED)
_AWAITED = {catalogue.EVIDENCE_PENDING: "the evidence run"} | dict.fromkeys(catalogue.TASK_HOLDS, "its Task")
_ANY_WRITER = "A person with write access, other than the author, reviews this head and approves it."
_PROOFS = {
    "not-applicable": "No new test is needed",
    "failing": "The tests fail",
    "inconclusive": "The tests gave no clear answer",
    "reverted": "No new test is needed",
    "bypassed": "No new test is asked for",
    "waived": "It goes without a failing test",
    "preserved": "Behaviour is preserved",
    "unproven": "No test fails without the change",
}


def opening(judgement: Judgement, links: Links) -> str:
    verdict = judgement.verdict
    first = first_to_mend(verdict)
    awaited = _AWAITED.get(first.id) if first else None
    parts = [f"## Thin Kernel: {f'waiting for {awaited}' if awaited else HEADLINES[verdict.outcome]}"]
    if first:
        parts += [_what_was_seen(first, verdict, links), f"**Next:** {remedy_of(first, links.head)}"]
        parts += [f"**Then:** {_who_approves(judgement)}"] if any(map(is_approvable, verdict.findings)) else []
    elif verdict.outcome is Outcome.WAITING:
        parts.append(f"**Next:** {_who_approves(judgement)}")
    else:
        approved = f" Approved by {_text(verdict.approver)}." if verdict.approver else ""
        parts.append(f"**Next:** Nothing for this check.{approved}")
    parts += [f"{_text(note.message)} {_text(note.next)}" for note in _notes_on_consent(verdict)]
    return "\n\n".join(filter(None, [*parts, " ".join(_facts(verdict))]))


def told_in_the_opening(verdict: Verdict) -> list[Finding]:
    """List the findings that the opening gives in full, so that they need not be said again."""
    told = _notes_on_consent(verdict)
    if any(map(is_approvable, verdict.findings)):
        told += _approvals_needed(verdict)[:1]
    first = first_to_mend(verdict)
    if first and not first.output and not _others_like(first, verdict) and len(first.message) <= _LONGEST_TEXT:
        told.append(first)
    return told


def remedy_of(finding: Finding, head: str) -> str:
    """Give a finding's next step in Markdown. Agents are told to stop, so only here are people told their commands."""
    if is_waivable(finding):
        return f"{_text(finding.next)} Or a reviewer with write access comments `/kernel waive {head} <reason>`."
    if finding.outcome is Outcome.ERROR:
        return f"{_text(finding.next)} The comment `/kernel` has it judged again."
    return _text(finding.next)


def first_to_mend(verdict: Verdict) -> Finding | None:
    """Find the first finding that decides the verdict, and that no approval settles."""
    deciding = (each for each in verdict.findings if each.outcome is verdict.outcome)
    return next((each for each in deciding if not is_approvable(each)), None)


def _others_like(first: Finding, verdict: Verdict) -> int:
    return sum((each.id, each.outcome) == (first.id, first.outcome) for each in verdict.findings) - 1


def _what_was_seen(first: Finding, verdict: Verdict, links: Links) -> str:
    place = f"{links.to_finding(first)}: " if first.path else ""
    others = _others_like(first, verdict)
    more = f", with {others:,} more like it below" if others else ""
    return f"{place}{_text(first.message)} ({code(first.id)}{more})"


def _who_approves(judgement: Judgement) -> str:
    verdict, solo = judgement.verdict, judgement.checked.profile.solo_maintainer
    needs = _approvals_needed(verdict)
    how = f"Review this head and approve it. {_text(needs[0].message)}" if needs else _ANY_WRITER
    how += f" Or {_text(solo)} comments `/kernel approve {judgement.activity.pull.head.sha}`." if solo else ""
    is_a_release = any(each.id == catalogue.RELEASE_APPROVAL for each in verdict.findings)
    return how + (" A person then merges it." if is_a_release else "")


def _approvals_needed(verdict: Verdict) -> list[Finding]:
    return [each for each in verdict.findings if each.id == catalogue.APPROVAL_NEEDED]


def _notes_on_consent(verdict: Verdict) -> list[Finding]:
    return [each for id in _ABOUT_CONSENT for each in verdict.findings if each.id == id][:_MOST_NOTES]


def _facts(verdict: CheckWithConsent) -> Iterator[str]:
    if verdict.gate and (risk := verdict.gate.risk):
        yield f"Risk is **{risk.level}**{': ' if risk.categories else ''}{', '.join(risk.categories)}."
    if verdict.gate and (tdd := verdict.gate.tdd):
        yield f"{_proof(tdd)} (TDD **{tdd.result}**)."


def _proof(tdd: ProofSummary) -> str:
    if tdd.result == "proven":
        fail, pass_ = ("fails", "passes") if len(tdd.red) == 1 else ("fail", "pass")
        return f"{counted(len(tdd.red), 'test')} {fail} without the change and {pass_} with it"
    return _PROOFS[tdd.result] + (f": {prose(shortened(tdd.reason))}" if tdd.reason else "")


def _text(text: str) -> str:
    return prose(shortened(text, _LONGEST_TEXT))
