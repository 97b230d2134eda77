"""From a branch to its pull request: gate it, push it, open it."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from thin_kernel.findings import Finding, Outcome, Refusal, blocked, catalogue
from thin_kernel.gate import PARTS
from thin_kernel.gate.check import Checked
from thin_kernel.gate.local import check_clone
from thin_kernel.git import refs, remote
from thin_kernel.git.merges import own_commits
from thin_kernel.git.trees import Tree
from thin_kernel.github.drafts import mark_ready
from thin_kernel.github.issues import add_label
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import edit_pull_body, edit_pull_title, retarget_pull
from thin_kernel.profile.block import block_in_tree
from thin_kernel.pulls.clone import Clone
from thin_kernel.pulls.plans import flow_planned_on
from thin_kernel.pulls.readiness import AUTO_MERGE_LABEL, not_automatic
from thin_kernel.pulls.squash import squash_subject
from thin_kernel.pulls.stack import stack_from
from thin_kernel.pulls.tasks import record_of, task_on
from thin_kernel.records.task import PullRecord
from thin_kernel.results.gate import GateSummary
from thin_kernel.results.pulls import SubmitResult
from thin_kernel.syntax.commits import Message
from thin_kernel.tdd.progress import Progress

_CLOSING = re.compile(r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? (?:[\w.-]+/[\w.-]+)?#\d+")
_LONGEST_TITLE = 256
_LONGEST_BODY = 60_000


@dataclass(frozen=True)
class FlowLink:
    """This is what a Flow adds to a submit.

    `objections` sees what the gate found, and stops the push with any finding.
    """

    record: PullRecord
    objections: Callable[[Checked], Iterable[Finding]]


def submit(
    clone: Clone,
    *,
    base: str | None,
    title: str | None,
    progress: Progress,
    draft: bool = False,
    ready: bool = False,
    auto_merge: bool = False,
    flow_link: FlowLink | None = None,
) -> SubmitResult:
    """Gate a branch, push it and open its pull request.

    A change that waits for a person is submitted too: the pull request is where they decide.
    """
    repo, branch = clone.repo, clone.work_branch()
    if not flow_link:
        _refuse_a_flows_work(clone, branch)
    base = base and base.removeprefix("origin/")
    head = refs.resolve(repo, "HEAD")
    pull = clone.pull_of(branch, base, merged_at=head) or clone.pull_of(branch)
    if pull and pull.merged_at:
        note = Finding(
            catalogue.PULL_REQUEST_CLOSED, Outcome.NOTE, "This commit has merged already.", "Start a new branch."
        )
        return SubmitResult((note,), GateSummary(base=None, head=head), pull.number, pull.html_url)
    base = base or (pull.base.ref if pull else clone.default_branch)
    remote.fetch_branches(repo, base)
    if base != clone.default_branch:
        dead_end = stack_from(clone.client, base).dead_end(refs.resolve(repo, f"refs/remotes/origin/{base}"))
        if dead_end and dead_end.outcome is Outcome.BLOCKED:
            raise Refusal(dead_end if pull else replace(dead_end, next="Run `kernel sync`, and submit with no --base."))
    checked = check_clone(
        repo, base=f"refs/remotes/origin/{base}", head=head, branch=branch, parts=PARTS, trial=None, progress=progress
    )
    verdict = checked.verdict
    gate, unsubmitted = verdict.gate, SubmitResult(verdict.findings, verdict.gate)
    if gate is None or verdict.outcome in (Outcome.BLOCKED, Outcome.ERROR):
        return unsubmitted
    commits = own_commits(repo, gate.base or head, head)
    if not commits:
        empty = Finding(
            catalogue.NOTHING_COMMITTED, Outcome.BLOCKED, f"{base} has all of {branch} already.", "Commit your work."
        )
        return unsubmitted.with_findings(empty)
    if flow_link and (objections := tuple(flow_link.objections(checked))):
        return unsubmitted.with_findings(*objections)
    progress(f"Pushing {branch}")
    remote.push(repo, head, branch)
    remote.track(repo, branch)
    if pull is None:
        messages = [commit.message for commit in commits]
        title = squash_subject(title or _main_subject(messages, branch), branch, messages)[:_LONGEST_TITLE]
        pull = clone.open_pull(branch, base, title=title, body=_prefaced(_body(messages), flow_link), draft=draft)
    else:
        _revise(clone, pull, base, title, flow_link, ready)
    if auto_merge and all(label.name != AUTO_MERGE_LABEL for label in pull.labels):
        add_label(clone.client, pull.number, AUTO_MERGE_LABEL)
    findings = verdict.findings
    if auto_merge and not _allows_auto_merge(Tree.of(repo, f"refs/remotes/origin/{base}")):
        findings += (not_automatic("the Profile's `auto merge` is off"),)
    return SubmitResult(findings, gate, pull.number, pull.html_url)


def _refuse_a_flows_work(clone: Clone, branch: str) -> None:
    if task := task_on(clone.client, branch, str(clone.repo.root)):
        raise blocked(
            catalogue.TASK_BRANCH, f"This work is Task #{task.number}'s.", f"Run `kernel task submit {task.number}`."
        )
    if flow := flow_planned_on(clone.client, branch):
        remedy = f"Run `kernel flow plan submit {flow.number}`."
        raise blocked(catalogue.TASK_BRANCH, f"This is the plan of Flow #{flow.number}.", remedy)


def _revise(
    clone: Clone, pull: PullRequest, base: str, title: str | None, flow_link: FlowLink | None, ready: bool
) -> None:
    if pull.base.ref != base:
        retarget_pull(clone.client, pull, base)
    if flow_link and record_of(pull) != flow_link.record:
        edit_pull_body(clone.client, pull, _prefaced(pull.body or "", flow_link))
    elif not flow_link and title and title != pull.title:
        edit_pull_title(clone.client, pull, title)
    if ready and pull.draft:
        mark_ready(clone.client, pull)


def _prefaced(body: str, flow_link: FlowLink | None) -> str:
    return f"{flow_link.record.as_preface()}\n\n{body}".strip() if flow_link else body


def _allows_auto_merge(tip: Tree) -> bool:
    with suppress(Refusal):
        return block_in_tree(tip).profile.auto_merge
    return False


def _main_subject(messages: list[Message], branch: str) -> str:
    """Give the subject of the first commit of the change's own type, and not of a test that came before it."""
    type = Message(squash_subject("", branch, messages)).type
    return min(messages, key=lambda message: (message.type != type, message.type is not None)).subject


def _body(messages: list[Message]) -> str:
    if len(messages) == 1:
        return messages[0].text.strip().partition("\n")[2].strip()[:_LONGEST_BODY]
    closing = dict.fromkeys(line for message in messages for line in _CLOSING.findall(message.text))
    return "\n".join([*(f"- {message.subject}" for message in messages), "", *closing]).strip()[:_LONGEST_BODY]
