"""What, beyond its verdict, keeps a pull request from merging."""

from collections.abc import Iterator, Mapping
from functools import partial

from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.github.checks import FAILED, GREEN, Protection
from thin_kernel.github.client import Client
from thin_kernel.github.merging import Glance
from thin_kernel.github.model import Issue, PullRequest
from thin_kernel.github.pulls import is_all_verified_as, may_write
from thin_kernel.pulls import plans, tasks
from thin_kernel.pulls.consent import objectors
from thin_kernel.pulls.judgement import Judgement
from thin_kernel.pulls.releases import is_release

AUTO_MERGE_LABEL = "kernel:auto-merge"


def not_automatic(why: str) -> Finding:
    return Finding(
        catalogue.MERGE_NOT_AUTOMATIC, Outcome.NOTE, f"It does not merge by itself: {why}.", "Run `kernel merge`."
    )


def in_the_queue(pull: PullRequest) -> Finding:
    message = f"It is in the merge queue of {pull.base.ref}, and merges once its group has passed."
    return Finding(catalogue.MERGE_QUEUED, Outcome.NOTE, message, "Run this again later to see whether it has merged.")


def too_early(glance: Glance) -> Finding | None:
    """Say why auto merge need not even judge a pull request now."""
    pull = glance.pull
    if pull.state != "open":
        return None
    if glance.is_queued:
        return in_the_queue(pull)
    if not is_opted_in(pull) and (pull.draft or not pull.user or pull.user.is_person):
        return not_automatic("it is a draft" if pull.draft else f"it lacks the label `{AUTO_MERGE_LABEL}`")
    if glance.failed:
        message = f"{listed(glance.failed)} has failed."
        return Finding(catalogue.MERGE_CHECK_FAILED, Outcome.BLOCKED, message, "Make it pass.")
    if glance.awaited:
        message = f"{listed(glance.awaited)} has not ended."
        return Finding(catalogue.MERGE_CHECK_PENDING, Outcome.WAITING, message, "Wait for it.")
    return None


def is_opted_in(pull: PullRequest) -> bool:
    return not pull.draft and (
        any(label.name == AUTO_MERGE_LABEL for label in pull.labels) or bool(tasks.record_of(pull))
    )


def why_not_automatic(judgement: Judgement, client: Client, *, is_task: bool) -> str | None:
    pull = judgement.activity.pull
    if not judgement.checked.profile.auto_merge:
        return "the Profile's `auto merge` is off"
    if pull.from_fork:
        return "it comes from a fork"
    if pull.head.ref.startswith("release/"):
        return "a release is for a person to merge"
    acts = [event for event in judgement.activity.events if event.label and event.label.name == AUTO_MERGE_LABEL]
    if is_task or (acts and acts[-1].event == "labeled" and acts[-1].actor and may_write(client, acts[-1].actor)):
        return None
    unlabelled = f"no writer has given it the label `{AUTO_MERGE_LABEL}`"
    bot = pull.user.login if pull.user and not pull.user.is_person else ""
    if bot.lower() not in judgement.checked.profile.trusted_bots:
        return unlabelled
    verdict, change = judgement.verdict, judgement.checked.change
    if verdict.approver or verdict.waiver or verdict.override or verdict.outcome is not Outcome.PASS:
        return f"{unlabelled}, and only a low-risk update that passes by itself needs none"
    if not (change and is_all_verified_as(client, pull, bot, [commit.sha for commit in change.commits])):
        return f"{unlabelled}, and GitHub has not verified every commit as that of {bot}"
    return None


def obstacles(judgement: Judgement, client: Client, task: Issue | None) -> Iterator[Finding]:
    pull = judgement.activity.pull
    if is_release(pull, judgement.checked.profile):
        remedy = "Stop and tell a person: they merge it on GitHub."
        yield Finding(catalogue.MERGE_RELEASE, Outcome.WAITING, "A release is for a person to merge.", remedy)
    if pull.draft:
        remedy = "Once the work is done, its author runs `kernel submit --ready` on its branch."
        yield Finding(catalogue.MERGE_DRAFT, Outcome.BLOCKED, "It is a draft.", remedy)
    if names := objectors(judgement.activity, partial(may_write, client)):
        remedy = "Make the changes, and ask for another review."
        yield Finding(catalogue.MERGE_CHANGES_REQUESTED, Outcome.BLOCKED, f"{listed(names)} asked for changes.", remedy)
    yield from tasks.holds(client, task, pull.head.sha) if task else plans.holds(client, judgement)


def unmet_checks(pull: PullRequest, protection: Protection, states: Mapping[str, set[str]]) -> Iterator[Finding]:
    """Report the required checks that are not green.

    Where the branch requires no other check that can be seen, every check that ran counts as required.
    """
    required = {pull.status_context, *protection.required}
    if protection.hidden or required == {pull.status_context}:
        ran = {name for name, seen in states.items() if not seen <= {"skipped", "neutral"}}
        required |= {name for name in ran if not name.startswith("kernel/")}
    for name in sorted(required):
        if unmet := states.get(name, {"missing"}) - ({"success"} if name == pull.status_context else GREEN):
            message = f"The check {name} is {listed(sorted(unmet)).replace('_', ' ')}, so it is not green."
            if unmet & FAILED:
                yield Finding(catalogue.MERGE_CHECK_FAILED, Outcome.BLOCKED, message, "Make it pass.")
            else:
                remedy = "Run this again once it has passed. If it will not run by itself, tell a person."
                yield Finding(catalogue.MERGE_CHECK_PENDING, Outcome.WAITING, message, remedy)
