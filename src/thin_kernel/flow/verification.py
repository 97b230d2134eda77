"""Whether a Flow's criteria hold: by goal-verify's word and the kernel's own run of their tests, or by a person's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from thin_kernel.findings import Finding, Outcome, blocked, cannot_judge, catalogue, listed
from thin_kernel.flow.context import FlowContext, needs_a_person
from thin_kernel.flow.criterion_tests import CriteriaCheck, check_criteria
from thin_kernel.flow.model import Flow
from thin_kernel.flow.steps import catching_up, new_task, verifying
from thin_kernel.git import refs
from thin_kernel.git.merges import is_ancestor
from thin_kernel.github import issues
from thin_kernel.records.flow import VerificationRecord
from thin_kernel.render.text import prose
from thin_kernel.results.flow import CheckedCriterion, FlowCompleteResult
from thin_kernel.tdd import explain

_OBSERVATION = re.compile(r"\s*#?(\d{1,4})\s*[:=.)-]\s*(\S.*)", re.DOTALL)
_LONGEST_TEXT = 200
_TELL_WHOEVER_ASKED = "Say so when you report on this Flow. If it is behaviour, add a test of it."


@dataclass(frozen=True)
class Observations:
    """This is what goal-verify saw of each criterion at a commit. `failed` holds those that it saw fail."""

    commit: str
    seen: dict[int, str]
    failed: dict[int, str]


def read_observations(
    context: FlowContext, flow: Flow, holds: Sequence[str], fails: Sequence[str], ref: str
) -> Observations:
    """Read goal-verify's word. Each of `holds` and `fails` is `N: what was seen`, and `ref` is where it looked."""
    count = len(flow.positions)
    seen, failed = _numbered([*holds, *fails], count), _numbered(fails, count)
    if missing := [str(position) for position in flow.positions if position not in seen]:
        remedy = verifying(context, flow).told_to(context.caller.role).text
        raise blocked(catalogue.FLOW_UNVERIFIED, f"Nothing is said of criterion {listed(missing)}.", remedy)
    commit = refs.resolve(context.repo, ref)
    if not _holds_the_work(context, flow, commit):
        message = f"{commit[:12]} is not a commit of the default branch that holds all of the Flow's work."
        remedy = f"Run `{catching_up(context)}` and try the criteria there, or name the commit with --commit."
        raise blocked(catalogue.FLOW_WRONG_COMMIT, message, remedy)
    return Observations(commit, seen, failed)


def verify(context: FlowContext, flow: Flow, observed: Observations | None) -> FlowCompleteResult:
    """Give what keeps a finished Flow from closing, and record it on the issue."""
    earlier, by_a_person = flow.verification, flow.has_a_persons_word
    result = FlowCompleteResult(flow=flow.number, stage=flow.stage)
    if observed is None and not (earlier and all(earlier.holds)):
        if not (by_a_person := by_a_person or _answered_at_the_terminal(context, flow)):
            message = f"Nobody has recorded that each criterion of Flow #{flow.number} holds on the default branch."
            remedy = verifying(context, flow).told_to(context.caller.role).text
            return result.with_findings(Finding(catalogue.FLOW_UNVERIFIED, Outcome.BLOCKED, message, remedy))
        if earlier:  # The person has answered since that failure was recorded, and so has overruled it.
            return result
    check = check_criteria(context, flow)
    failed = {each.criterion: _summary(each) for each in check.having("failed")} | (observed.failed if observed else {})
    doubts = [] if by_a_person else check.having("unbuilt", "missing")
    record = VerificationRecord(
        version=2 if doubts else 1,
        digest=flow.brief.digest,
        commit=observed.commit if observed else earlier.commit if earlier and not failed else context.tip,
        tasks=[task.number for task in flow.tasks],
        holds=[position not in failed for position in flow.positions],
        doubts=[each.criterion for each in doubts],
    )
    if (observed or failed or doubts) and record != earlier:
        issues.add_comment(context.client, flow.number, "\n".join(_comment(context, flow, record, observed, check)))
    result = replace(result, criteria=check.criteria)
    if failed:
        return result.with_findings(_failure(flow, failed, check))
    if doubts and not _answered_at_the_terminal(context, flow):
        return result.with_findings(_doubt(flow, doubts, check))
    if untested := [str(each.criterion) for each in check.having("untested") if not by_a_person]:
        message = f"No test shows criterion {listed(untested)}, so it rests on goal-verify's word and the reviews."
        return result.with_findings(
            Finding(catalogue.FLOW_CRITERION_UNTESTED, Outcome.NOTE, message, _TELL_WHOEVER_ASKED)
        )
    return result


def _holds_the_work(context: FlowContext, flow: Flow, commit: str) -> bool:
    """Say whether a commit is on the default branch, and has all that the Flow has merged."""
    merges = [task.pull.merge_commit_sha or "" for task in flow.tasks if task.pull and task.is_merged]
    repo = context.repo
    return is_ancestor(repo, commit, context.tip) and all(is_ancestor(repo, each, commit) for each in merges)


def _answered_at_the_terminal(context: FlowContext, flow: Flow) -> bool:
    question = f"{flow.brief.numbered}\nHave you seen each of these hold on {context.clone.default_branch}?"
    return bool(context.answered(flow.issue, "verify", question, flow.brief.digest))


def _failure(flow: Flow, failed: dict[int, str], check: CriteriaCheck) -> Finding:
    message = f"On the default branch, criterion {listed(f'{at} ({text})' for at, text in failed.items())} fails."
    output = check.run.output if check.run and check.having("failed") else None
    remedy = f"Run `{new_task(flow, sorted(failed))}`."
    return Finding(catalogue.FLOW_CRITERION_FAILS, Outcome.BLOCKED, message, remedy, output=output or None)


def _doubt(flow: Flow, doubts: list[CheckedCriterion], check: CriteriaCheck) -> Finding:
    named = listed(f"{each.criterion} ({_summary(each)})" for each in doubts)
    message = f"The kernel cannot show that criterion {named} holds."
    if check.run and check.run.problem:
        message = " ".join([message, *explain.problem(check.run, "on the default branch")])
    return needs_a_person(catalogue.FLOW_CRITERION_UNPROVEN, message, flow.issue).finding


def _summary(criterion: CheckedCriterion) -> str:
    tests = listed((test.name for test in criterion.tests if test.state == criterion.state), 3)
    return {
        "unbuilt": "no merged Task serves it",
        "untested": "its Tasks recorded no test",
        "missing": f"{tests} did not run",
        "failed": f"{tests} failed",
        "passed": f"{tests} passed",
    }[criterion.state]


def _comment(
    context: FlowContext, flow: Flow, record: VerificationRecord, observed: Observations | None, check: CriteriaCheck
) -> Iterator[str]:
    yield from (record.as_comment(), f"### Verified at {record.commit}", "")
    for text, holds, checked in zip(flow.brief.criteria, record.holds, check.criteria, strict=True):
        at = checked.criterion
        heading = "Fails" if not holds else "Needs a person" if at in record.doubts else "Holds"
        seen = f"{observed.seen[at]}; " if observed else ""
        details = prose(f"({seen}{_summary(checked)[:_LONGEST_TEXT]})")
        yield f"{at}. **{heading}:** {prose(text[:_LONGEST_TEXT])} {details}"
    if check.run:
        yield f"\nThe kernel ran the tests at {context.tip}."


def _numbered(given: Sequence[str], count: int) -> dict[int, str]:
    found = {}
    for text in given:
        parts = _OBSERVATION.fullmatch(text)
        if not (parts and 1 <= int(parts[1]) <= count) or parts[2].strip() == "SEEN":
            remedy = f"Write `N: what was seen`, where N is from 1 to {count}."
            raise cannot_judge(
                catalogue.USAGE, f"'{text[:100]}' does not name a criterion and what was seen of it.", remedy
            )
        found[int(parts[1])] = " ".join(parts[2].split())[: 2 * _LONGEST_TEXT]
    return found
