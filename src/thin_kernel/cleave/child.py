"""One child, from its task file to proven and reviewed commits. The proof decides, whatever its agent says."""

import re
import time
from dataclasses import dataclass, replace
from functools import partial

from thin_kernel.cleave import conflicts, prompts, refactors
from thin_kernel.cleave.activity import Activity
from thin_kernel.cleave.agent import end_orphans
from thin_kernel.cleave.conflicts import RESUME
from thin_kernel.cleave.context import CleaveContext
from thin_kernel.cleave.model import Child
from thin_kernel.cleave.record import ChildProgress, TaskReport
from thin_kernel.cleave.reviewing import Reviewer
from thin_kernel.cleave.task_reports import read_task_reports
from thin_kernel.cleave.tiers import models_of
from thin_kernel.findings import Finding, Outcome, Refusal, catalogue, listed
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.check import Checked, Subject, check
from thin_kernel.gate.proving import by_running
from thin_kernel.git import journal, refs, worktrees
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.partial import undo_merge
from thin_kernel.git.repository import Repository
from thin_kernel.git.snapshot import commit_all, with_identity
from thin_kernel.git.trees import Tree, diff
from thin_kernel.languages.layout import is_leftover
from thin_kernel.profile.globs import path_matcher
from thin_kernel.profile.kinds import Kind, Kinds


def run_child(context: CleaveContext, child: Child) -> None:
    """Leaves its part `done`, `failed` or `escalated`."""
    part = context.run.parts[child.id]
    setback = "\n".join(each.message for each in part.findings if each.outcome is not Outcome.NOTE) or None
    part.state, part.findings = "running", []
    with context.watching(child.id) as activity:
        try:
            _Work(context, child, part, activity).build(setback)
        except Refusal as refusal:
            part.state = "failed"
            part.findings.append(_of(child, refusal.finding))
    part.seconds = round(part.seconds + time.monotonic() - activity.started, 1)
    context.progress.of_child(child.id, part.state)
    context.save()


def prove_child(context: CleaveContext, child: Child, head: str) -> None:
    """Of commits that another machine made. Raises a Refusal unless they hold."""
    with context.watching(child.id) as activity:
        work = _Work(context, child, context.run.parts[child.id], activity)
        work.accept(head, work.check(head))


@dataclass(frozen=True)
class _Work:
    context: CleaveContext
    child: Child
    part: ChildProgress
    activity: Activity

    def build(self, setback: str | None) -> None:
        context, child, part = self.context, self.child, self.part
        inside, note = self._open()
        assert part.start
        prompt = prompts.task_file(
            context.run.plan, child, context.settings, part.start, f"{setback or ''}{note}".strip(), part.open_tasks
        )
        (context.folder / f"{child.id}.md").write_text(prompt, encoding="utf-8")
        head = self._work(inside, prompt, child.model, "build")
        if limits := context.run.review if head != part.start else None:
            models = models_of(context.settings.profile)
            reviewer = Reviewer(context.repo, context.run.agent, limits, models, self._show_tool, self._begin_round)
            purpose = "It is meant to do these:\n\n" + "\n".join(f"- {task}" for task in child.tasks)
            try:
                reviewer.loop(purpose, part.start, head, partial(self._work, inside, purpose="fix"), part.review)
            except Refusal as refusal:  # the head that was proven before the fix can still be accepted
                part.review.reason = f"a fix did not hold ({refusal.finding.message})"
        part.state = "escalated" if limits and part.review.decision == "escalated" else "done"
        if part.state == "escalated":
            remarks = "; ".join(map(str, part.review.history[-1].findings)) if part.review.history else ""
            remedy = f"Stop and tell a person. {RESUME} tries again, and with `--accept {child.id}` joins it as it is."
            message = f"The review of {child.id} is escalated: {part.review.reason}. {remarks}".strip()
            part.findings.append(Finding(catalogue.CLEAVE_ESCALATED, Outcome.WAITING, message, remedy))

    def _open(self) -> tuple[Repository, str]:
        """A branch from an earlier try gets what has been joined since."""
        context, part = self.context, self.part
        with context.turn:
            joined, path = context.joined, context.worktree(self.child.id)
            path.parent.mkdir(parents=True, exist_ok=True)
            end_orphans(path)
            inside = worktrees.attach(context.repo, path, context.run.branch(self.child.id), joined)
            self._undo_unfinished_merge(inside)
            part.start = joined
            context.save()
        if is_ancestor(inside, joined, self._commit(inside)):
            return inside, ""
        if (done := journal.merge(with_identity(inside), joined, "--no-edit")).returncode:
            if not inside.git_path("MERGE_HEAD").exists():
                raise _failed(
                    "The others' work could not be merged into its branch.", done.stderr.decode(errors="replace")
                )
            return inside, "\nThe others' work is being merged in. Resolve the conflict markers first."
        return inside, "\nThe others' work has been merged in."

    def _undo_unfinished_merge(self, inside: Repository) -> None:
        """A run of the first release kept no journal. Its merge shows as a `start` that the branch does not hold."""
        start, began = self.part.start, inside.git_path("ORIG_HEAD")
        if not start or is_ancestor(inside, start, "HEAD") or inside.git_path("MERGE_HEAD").exists():
            return
        head = refs.resolve(inside, "HEAD")
        if began.exists() and began.read_text().strip() == head and journal.clear_locks(inside):
            undo_merge(journal.journaled(inside, journal.WORKING_TREE), head, start, (), began.stat().st_mtime_ns)

    def _work(self, inside: Repository, prompt: str, model: str | None, purpose: str) -> str:
        context, id = self.context, self.child.id
        variables = {"KERNEL_ROLE": "developer", "KERNEL_PURPOSE": purpose, "KERNEL_CHILD": id}
        variables["KERNEL_TASK_FILE"] = str(context.folder / f"{id}.md")
        self._begin(*(("building", "started") if purpose == "build" else ("fixing", "fixing")))
        answer = context.run.agent.ask(prompt, inside.root, model, self._show_tool, variables)
        report = conflicts.read_report(answer.text)
        self.part.report.decisions |= report.decisions
        self.part.report.assumptions |= report.assumptions
        self.part.report.keeps_behaviour |= report.keeps_behaviour
        if purpose == "build":
            self.part.report.tasks |= self._asked_for(read_task_reports(answer.text, self.child.tasks))
        head, said = self._commit(inside), answer.text[-2000:] or None
        if answer.fault:
            raise _failed(f"Its agent did not finish: {answer.fault[:500]}.", said)
        changed = {
            str(context.repo.root / path)
            for path, _, _ in diff(Tree.of(inside, self.part.start or ""), Tree.of(inside, head))
        }
        if not changed and self.part.open_tasks:  # its work has landed, and its report may be all that was missing
            self.part.head = self.part.start
            return self.part.start or head
        if changed <= {context.run.plan.source}:
            hint = "If its tasks need no change, tick them yourself."
            raise _failed(f"Its agent changed nothing, and exited with {answer.exit_code}. {hint}", said)
        return self._prove(inside, head)

    def _asked_for(self, reports: dict[int, TaskReport]) -> dict[int, TaskReport]:
        """Keep the reports on the tasks of this try. Those that were ticked after an earlier try stay ticked."""
        left = self.part.open_tasks
        return {at: report for at, report in reports.items() if at in left or not left}

    def _commit(self, inside: Repository) -> str:
        """Some hosts cannot commit, and some agents forget to."""
        branch = self.context.run.branch(self.child.id)
        worktrees.refuse_other_branch(worktrees.Worktree(inside.root, refs.branch_of(inside, "HEAD")), branch)
        journal.clear_locks(inside)  # its agent has ended, perhaps in the middle of a git command
        return commit_all(inside, refactors.subject_for(self.child, "feat"), is_leftover)

    def _prove(self, inside: Repository, head: str) -> str:
        """Prove the work, and give its head.

        Work that has no red test, and is meant as a refactor, is proven again as one. Only then is its branch reworded.
        """
        checked, child, proven = self.check(head), self.child, head
        result = checked.proof.result if checked.proof else None
        is_meant = self.part.report.keeps_behaviour or refactors.is_worded_as_a_refactor(child)
        keeps_the_program = (
            result == "not-applicable" and checked.change and checked.change.of_kind(Kind.IMPLEMENTATION)
        )
        if is_meant and (result == "unproven" or keeps_the_program):
            proven = refactors.as_a_refactor(inside, child, self.part.start or "", head)
        if proven != head and result == "unproven":
            checked = self.check(proven, as_a_refactor=True)
            if checked.proof and (finding := refactors.unchecked_code(checked.proof)):
                self.part.tdd = result
                raise Refusal(finding)
        self.accept(proven, checked)
        if proven != head:
            ref = f"refs/heads/{self.context.run.branch(child.id)}"
            journal.journaled(inside, ref).run("update-ref", ref, proven, head)
        return proven

    def check(self, head: str, *, as_a_refactor: bool = False) -> Checked:
        context, start = self.context, self.part.start or ""
        marks = context.repo.attempt("diff", "--no-ext-diff", "--check", start, head).stdout.decode(errors="replace")
        if marked := re.findall(r"(?m)^(.*):\d+: leftover conflict marker\n(?s:.*?)^\1:\d+: leftover conflict", marks):
            raise _failed(f"It left conflict markers in {listed(dict.fromkeys(marked))}.", None)
        self._begin("proving", "proving")
        prove = by_running(context.repo, lambda _: None)
        with context.testing():
            return check(
                Subject(context.repo, start, head, Branch(None)),
                refactors.with_every_mutant(prove) if as_a_refactor else prove,
                parts=("tdd",),
            )

    def accept(self, head: str, checked: Checked) -> None:
        """Record a head as proven. Raise a Refusal if its proof does not hold."""
        part, start = self.part, self.part.start or ""
        part.tdd = checked.proof.result if checked.proof else None
        stopping = [each for each in checked.verdict.findings if each.outcome in (Outcome.BLOCKED, Outcome.ERROR)]
        if stopping:
            raise Refusal(replace(stopping[0], outcome=Outcome.BLOCKED))
        later = "The gate will show this again when the joined work is submitted."
        part.findings = [
            replace(_of(self.child, each), outcome=Outcome.NOTE, next=later) for each in checked.verdict.findings
        ]
        part.head, part.outside_scope = head, self._outside_scope(start, head)
        if part.outside_scope:
            message = f"{self.child.id} changed {listed(part.outside_scope)}, outside its scope."
            part.findings.append(Finding(catalogue.CLEAVE_OUT_OF_SCOPE, Outcome.NOTE, message, "Read those changes."))

    def _outside_scope(self, start: str, head: str) -> list[str]:
        """Its tests may lie anywhere."""
        repo, kinds, is_in = self.context.repo, Kinds(self.context.settings.profile), path_matcher(self.child.scope)
        changed = diff(Tree.of(repo, start), Tree.of(repo, head)) if self.child.scope else ()
        return [path for path, _, _ in changed if not (is_in(path) or kinds.by_name(path) is Kind.TEST)]

    def _begin(self, stage: str, message: str) -> None:
        self.activity.stage, self.activity.tool = stage, ""
        self.context.progress.of_child(self.child.id, message)

    def _begin_round(self, number: int) -> None:
        self.activity.stage, self.activity.review_round = "reviewing", number

    def _show_tool(self, text: str) -> None:
        self.activity.tool = text
        self.context.progress.of_child(self.child.id, text)


def _failed(message: str, output: str | None) -> Refusal:
    return Refusal(Finding(catalogue.CLEAVE_CHILD_FAILED, Outcome.BLOCKED, message, f"{RESUME}.", output=output))


def _of(child: Child, finding: Finding) -> Finding:
    own = finding.id in catalogue.TDD_AREA
    return replace(finding, message=f"{child.id}: {finding.message}", next=f"{RESUME}." if own else finding.next)
