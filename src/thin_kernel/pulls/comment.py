"""The judge's one comment: the verdict, what to do next, then the evidence folded away."""

from collections.abc import Iterator
from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.issues import add_comment, edit_comment
from thin_kernel.pulls.approvals import is_approvable, is_waivable
from thin_kernel.pulls.judgement import Judgement
from thin_kernel.records.verdict import VerdictRecord
from thin_kernel.render.markdown import as_markdown, folded
from thin_kernel.render.text import code, prose
from thin_kernel.tdd.decision import Proof
from thin_kernel.tdd.evidence import Run

MAX_CHARACTERS = 65_536
_MOST_TESTS = 20
_LONGEST_TEXT = 200
_RUNS = {
    "green": "GREEN",
    "green_again": "GREEN again",
    "base": "The base's own suite",
    "red": "RED",
    "red_again": "RED again",
    "red_on_head": "RED's tests on head",
    "old": "OLD",
}


def keep_comment(client: Client, judgement: Judgement, own_login: str) -> None:
    """Anyone can copy the marker, so ours is the one that this token, or the workflow's, wrote."""
    body = comment_body(judgement)
    for comment in judgement.activity.comments:
        if (
            comment.user
            and comment.user.login in (own_login, "github-actions[bot]")
            and comment.body.startswith(VerdictRecord.marker())
        ):
            try:
                edit_comment(client, comment, body)
                return
            except GitHubError as error:
                if error.status != 404:  # someone has just deleted it
                    raise
    add_comment(client, judgement.activity.pull.number, body)


def comment_body(judgement: Judgement) -> str:
    verdict = judgement.verdict
    head = judgement.activity.pull.head.sha
    record = VerdictRecord(
        head=head, outcome=verdict.outcome, approver=verdict.approver, waiver=verdict.waiver
    ).as_comment()
    proof = judgement.checked.proof
    evidence = folded("Evidence", "\n".join(_evidence(proof))) if proof and proof.evidence else ""
    for_people = replace(verdict, findings=tuple(_for_people(finding, judgement) for finding in verdict.findings))
    room = MAX_CHARACTERS - len(record) - len(evidence) - 1
    return f"{record}\n{as_markdown(for_people, max_bytes=room)}{evidence}".rstrip()


def _for_people(finding: Finding, judgement: Judgement) -> Finding:
    """Agents are told to stop. Only here is it said how to approve."""
    head, solo = judgement.activity.pull.head.sha, judgement.checked.profile.solo_maintainer
    if is_approvable(finding):
        how = "A person with write access, other than the author, reviews this head and approves it."
        if needed := next((each for each in judgement.verdict.findings if each.id == catalogue.APPROVAL_NEEDED), None):
            how = needed.message
        how += " A person then merges it." if finding.id == catalogue.RELEASE_APPROVAL else ""
        return replace(finding, next=how + (f" Or {solo} comments `/kernel approve {head}`." if solo else ""))
    if is_waivable(finding):
        return replace(finding, next=f"{finding.next} Or such a person comments `/kernel waive {head} <reason>`.")
    if finding.outcome is Outcome.ERROR:
        return replace(finding, next=f"{finding.next} The comment `/kernel` has it judged again.")
    return finding


def _evidence(proof: Proof) -> Iterator[str]:
    for red in proof.red[:_MOST_TESTS]:
        yield f"- Red: {code(red.id[:_LONGEST_TEXT])} ({red.kind}) {code(red.message[:_LONGEST_TEXT])}"
    if len(proof.red) > _MOST_TESTS:
        yield f"- {len(proof.red) - _MOST_TESTS:,} more tests were red."
    for field, name in _RUNS.items():
        if run := getattr(proof.evidence, field):
            yield f"- {name}: {_described(run)}"


def _described(run: Run) -> str:
    counts = ", ".join(f"{len(run.having(status)):,} {status}" for status in ("passed", "failed", "skipped"))
    ended = "was killed" if run.exit_code is None else f"exited with {run.exit_code}"
    problem = f" ({prose(run.problem)})" if run.problem else ""
    return f"{code(run.command[:_LONGEST_TEXT])} {ended}{problem} in tree {code(run.tree[:64])}: {counts}"
