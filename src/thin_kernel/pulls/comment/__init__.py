"""The judge's one comment: the verdict, the one thing to do next, and then what a reviewer needs of the change."""

from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.issues import add_comment, edit_comment
from thin_kernel.github.model import Issue
from thin_kernel.pulls.comment.evidence import evidence_section
from thin_kernel.pulls.comment.expectations import expectations_section
from thin_kernel.pulls.comment.findings import deciding_sections, note_sections
from thin_kernel.pulls.comment.functions import functions_section
from thin_kernel.pulls.comment.layout import fitted, size
from thin_kernel.pulls.comment.links import Links
from thin_kernel.pulls.comment.moves import action_sections, package_sections
from thin_kernel.pulls.comment.opening import first_to_mend, opening, told_in_the_opening
from thin_kernel.pulls.comment.signatures import signatures_section
from thin_kernel.pulls.comment.task import task_section
from thin_kernel.pulls.judgement import Judgement
from thin_kernel.records.verdict import VerdictRecord

MAX_CHARACTERS = 65_536


def keep_comment(client: Client, judgement: Judgement, own_login: str, task: Issue | None) -> None:
    """Write the comment. It reads the change from git, so the judgement's repository must still be open.

    Anyone can copy the marker, so ours is the one that this token, or the workflow's, wrote.
    """
    pull = judgement.activity.pull
    body = comment_body(judgement, f"{client.access.server}/{client.access.name}", task)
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
    add_comment(client, pull.number, body)


def comment_body(judgement: Judgement, repository_url: str, task: Issue | None) -> str:
    """Render the comment. The same judgement and Task always give the same text."""
    verdict, checked, head = judgement.verdict, judgement.checked, judgement.activity.pull.head.sha
    change, proof = checked.change, checked.proof
    links = Links(repository_url, head, change)
    record = VerdictRecord(head=head, outcome=verdict.outcome, approver=verdict.approver, waiver=verdict.waiver)
    top = f"{record.as_comment()}\n{opening(judgement, links)}\n\n"
    told = told_in_the_opening(verdict)
    findings = [finding for finding in verdict.findings if finding not in told]
    sections = [*deciding_sections(findings, first_to_mend(verdict), links)]
    sections += [task_section(task, repository_url)] if task else []
    if change:
        sections += [functions_section(proof.functions, change.head, links)] if proof else []
        sections += [signatures_section(checked.risk.exports, change, links)] if checked.risk else []
        sections += [expectations_section(proof.expectations, links)] if proof else []
        sections += [*package_sections(change, links), *action_sections(change, links)]
    sections += note_sections(findings, links)
    sections += [evidence_section(proof)] if proof else []
    return (top + fitted(sections, MAX_CHARACTERS - size(top))).rstrip()
