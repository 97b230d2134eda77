"""From a Task's worktree to the default branch: submit and merge."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from time import sleep

from thin_kernel.findings import Finding, Outcome, blocked, catalogue, listed
from thin_kernel.flow import rules
from thin_kernel.flow.advice import AnyVerdict, spelled_out
from thin_kernel.flow.checkpoints import checkpoint_row
from thin_kernel.flow.closing import tidy_tasks
from thin_kernel.flow.context import FlowContext
from thin_kernel.flow.reading import read_task
from thin_kernel.flow.status import next_in_flow
from thin_kernel.flow.task import Task
from thin_kernel.flow.task_steps import KEPT_HINT, checkpoint_command, reviewing, worktree_commands
from thin_kernel.flow.worktree import clone_in
from thin_kernel.gate.check import Checked
from thin_kernel.git import refs
from thin_kernel.git.checkout import uncommitted
from thin_kernel.git.merges import is_ancestor, same_but_for_clean_merges
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.languages.layout import is_leftover
from thin_kernel.pulls.merge import merge as merge_pull
from thin_kernel.pulls.submit import FlowLink
from thin_kernel.pulls.submit import submit as submit_branch
from thin_kernel.pulls.tasks import is_held_for_review
from thin_kernel.records.brief import short_digest
from thin_kernel.records.log import TaskLog
from thin_kernel.records.task import PullRecord
from thin_kernel.results.flow import TaskMergeResult, TaskSubmitResult
from thin_kernel.tdd.checkpoints import CheckpointResult
from thin_kernel.tdd.decision import Proof
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.green import Green, green_of
from thin_kernel.tdd.recorded import each_of, ids_within, key_of

_PROVED_CHARACTERS = 8000
_PENDING = catalogue.MERGE_CHECK_PENDING
JUDGE_WAITS = (5, 10, 15, 30, 30, 30)


@dataclass(frozen=True)
class _Submission:
    """These facts decide whether a Task's head may be pushed. `green` is None when no test needed to run."""

    head: str
    tree: str
    is_blocked: bool
    proof: Proof
    green: Green | None


def submit(context: FlowContext, number: int | None) -> TaskSubmitResult:
    flow, task = rules.driven_task(context, number)
    rules.require_under_way(context, task)
    clone = clone_in(context, task.slug, task.branch)
    if clone is None:
        raise rules.not_started(task)
    _require_all_committed(clone.repo, task)
    if task.open_pull and task.checks == "failed":  # before the push hides it
        failed = task.open_pull.head.sha
        context.write_log(task.issue, lambda log: setattr(log, "failed_heads", sorted({*log.failed_heads, failed})))
    link = FlowLink(PullRecord(flow=flow.number, task=task.number), partial(_objections, context, task))
    title = task.issue.title
    verdict = submit_branch(clone, base=None, title=title, progress=context.progress, ready=True, flow_link=link)
    refused = [each.id for each in verdict.findings if _is_the_authors(each)]

    def record(log: TaskLog) -> None:
        if verdict.url and verdict.gate:
            log.submitted, log.refused = verdict.gate.head, None
        elif refused:
            log.refusals, log.refused = log.refusals + 1, listed(dict.fromkeys(refused))

    context.write_log(task.issue, record)
    next = None
    if verdict.url and verdict.gate:
        step = replace(reviewing(task.number, verdict.url, verdict.gate.head), reason="Wait until CI is done.")
        next = step.told_to(context.caller.role).text
    return _for_this_task(context, task, TaskSubmitResult(**vars(verdict), task=task.number, next=next))


def merge(context: FlowContext, number: int | None) -> TaskMergeResult:
    """Merge a reviewed Task.

    A Task that has merged already, by itself or by a person's hand, is closed and cleared away. A review wakes the
    judge, and GitHub may require the status that it will post, so this waits a little for that.
    """
    for seconds in JUDGE_WAITS:
        task, result = _merge(context, number)
        own = task.pull_progress.own_status if task.pull_progress else None
        is_only_pending = [each.id for each in result.findings if each.outcome is not Outcome.NOTE] == [_PENDING]
        if not (is_only_pending and own and is_held_for_review(own)):
            return result
        context.progress(f"Waiting {seconds} seconds for the judge to see the review")
        sleep(seconds)
    return _merge(context, number)[1]


def _merge(context: FlowContext, number: int | None) -> tuple[Task, TaskMergeResult]:
    with context.turn():
        flow, task = rules.driven_task(context, number, closed_too=True)
        pull = task.pull if task.pull and task.is_merged else None
        if pull is None:
            rules.require_unfinished(task)
            rules.require_confirmation(context, flow)
            _require_all_submitted(context, task)
        verdict = merge_pull(context.client, (pull or rules.open_pull_of(task)).number, automatic=False)
        result = _for_this_task(context, task, TaskMergeResult(**vars(verdict), task=task.number))
        if not result.merged:
            return task, replace(result, next=f"Run `kernel flow status {flow.number}`.")
        left = tidy_tasks(context, [read_task(context, task.number)])
    return task, replace(result, next=next_in_flow(context.refreshed(), flow.number)).with_findings(*left)


def _for_this_task(context: FlowContext, task: Task, verdict: AnyVerdict) -> AnyVerdict:
    return spelled_out(verdict, worktree_commands(context, task.slug, "kernel task submit", task.number))


def _require_all_committed(worktree: Repository, task: Task) -> None:
    """Refuse to run the suite on other files than the developer has, unless those have passed a regression already."""
    paths = [path for path in uncommitted(worktree) if not is_leftover(path)]
    if paths and task.log.regression != Tree.of(worktree, "HEAD").id:
        message = f"The suite would run without what is not committed: {listed(paths)}."
        remedy = f"In {worktree.root}, commit it or remove it, then run `kernel task submit {task.number}`."
        raise blocked(catalogue.TASK_NO_REGRESSION, message, remedy)


def _require_all_submitted(context: FlowContext, task: Task) -> None:
    local, submitted = refs.find_commit(context.repo, f"refs/heads/{task.branch}"), task.log.submitted
    if local and submitted and local != submitted and is_ancestor(context.repo, submitted, local):
        remedy = f"Run `kernel task submit {task.number}`, or undo them."
        raise blocked(catalogue.TASK_NOT_SUBMITTED, f"{task.branch} has commits that were not submitted.", remedy)


def _unchanged(task: Task, submission: _Submission) -> Iterator[Finding]:
    """An empty commit or a sync may start CI again, and mends nothing that a review has named."""
    pull = task.open_pull
    has_failed = pull and pull.head.sha == submission.head and task.checks in ("failed", "behind")
    if submission.is_blocked or has_failed:
        message = f"Nothing has changed, and {task.trouble or 'a review has blocked these very files'}."
        remedy = "Mend that, commit, and run `kernel task submit`."
        remedy = "Run `kernel sync`." if task.checks == "behind" else remedy
        yield Finding(catalogue.TASK_UNCHANGED, Outcome.BLOCKED, message, remedy)


def _is_the_authors(finding: Finding) -> bool:
    """A fault of GitHub's, or of the machine, costs no retry."""
    return finding.outcome is Outcome.BLOCKED or (finding.outcome is Outcome.ERROR and finding.id in catalogue.TDD_AREA)


def _objections(context: FlowContext, task: Task, checked: Checked) -> list[Finding]:
    """Return what stops the push, and log what the gate has shown. Its run of the whole suite is the regression."""
    submission = _read_submission(context, task, checked)
    log = context.write_log(task.issue, partial(_bring_up_to_date, submission))
    return [*_unchanged(task, submission), *_missing_evidence(replace(task, log=log), submission)]


def _read_submission(context: FlowContext, task: Task, checked: Checked) -> _Submission:
    proof, change = checked.proof, checked.change
    assert proof, "a submit objects only to a change that passed the whole gate"
    assert change
    objected = [review.commit_id for review in task.pull_progress.unanswered] if task.pull_progress else []
    blocked_trees = (_tree_of(context.repo, each) for each in (*task.log.blocked_heads, *objected))
    heads = same_but_for_clean_merges(context.repo, change.head_commit, context.tip)
    is_blocked = not {_tree_of(context.repo, each) for each in heads}.isdisjoint(blocked_trees)
    green = green_of(proof.evidence) if proof.evidence else None
    return _Submission(change.head_commit, change.head.id, is_blocked, proof, green)


def _tree_of(repo: Repository, commit: str | None) -> str | None:
    return repo.answer("rev-parse", "--verify", "--quiet", f"{commit}^{{tree}}")


def _bring_up_to_date(submission: _Submission, log: TaskLog) -> None:
    """Record the red tests and the regression, and drop what no longer stands.

    A cycle falls when its tests are gone, or no longer fail without the change. Kept behaviour falls when one of its
    tests no longer passes.
    """
    proof, green = submission.proof, submission.green
    if proof.result == "inconclusive":  # With a waiver, a suite that cannot be run here is for a person to decide on.
        return
    if proof.result == "proven":
        red = {short_digest(each.id, 6) for each in proof.red}
        log.cycles = [cycle for cycle in log.cycles if not cycle.red or red.intersection(cycle.red)]
    if green:
        passed = set(map(key_of, green.passed.values()))
        log.kept = [each for each in log.kept if passed.issuperset(each_of(each.tests))]
    log.proved = ids_within((each.result for each in proof.red), _PROVED_CHARACTERS)
    if log.regression != submission.tree:
        run = green.run if green else Run(tree=submission.tree, command="")
        log.add(checkpoint_row("regression", CheckpointResult(run), [], None, submission.tree))
        log.regression = submission.tree


def _missing_evidence(task: Task, submission: _Submission) -> Iterator[Finding]:
    criteria = task.brief.criteria
    if not criteria:
        message = f"Task #{task.number} has no acceptance criterion."
        yield Finding(catalogue.BRIEF_INVALID, Outcome.BLOCKED, message, "Have a person put them back.")
    if task.uncovered and submission.proof.result == "proven":
        names = listed(f"{position} ({criteria[position - 1]})" for position in task.uncovered)
        remedy = f"Run `{checkpoint_command('green', task, task.uncovered)}`. {KEPT_HINT}"
        yield Finding(catalogue.TASK_UNCOVERED, Outcome.BLOCKED, f"No checkpoint covers criterion {names}.", remedy)
