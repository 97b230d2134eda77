"""What people have agreed to on a pull request. Consent is a person's act on GitHub, for one commit."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.gate.risk import HIGH_LABEL, is_high_label
from thin_kernel.github.model import PullRequestReview, User
from thin_kernel.github.pulls import Activity
from thin_kernel.results.pulls import Override, Waiver
from thin_kernel.tdd.analysis import LONGEST_REASON

MayWrite = Callable[[User], bool]

SHORTEST_SHA = 12  # a shorter prefix is cheap to match with another commit
_COMMAND = re.compile(
    r"/kernel\s+(?P<verb>approve|waive|override)\b\s*`?(?P<sha>[0-9a-fA-F]*)\b`?\s*(?P<reason>.*)", re.DOTALL
)
_DECIDING = ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")
_RESETS = {"head_ref_force_pushed": "a force-push", "base_ref_changed": "a change of base"}


@dataclass(frozen=True)
class Consent:
    """This holds what people have agreed to. `ignored` says whose act does not count, and why."""

    approvers: tuple[str, ...]
    waivers: tuple[Waiver, ...]
    ignored: tuple[Finding, ...]


class _Act(NamedTuple):
    verb: str
    user: User
    sha: str
    time: datetime
    reason: str = ""
    flaw: str | None = None


def read_consent(activity: Activity, heads: Collection[str], solo: str | None, may_write: MayWrite) -> Consent:
    """Read what people have agreed to.

    `heads` are the head, and the commits that differ from it only by clean merges of the base.
    """
    agreed: dict[str, dict[str, _Act]] = {"approve": {}, "waive": {}}
    ignored = {}
    for act in (*_approving_reviews(activity), *_commands(activity, solo)):
        if act.verb not in agreed or act.user.login in agreed[act.verb]:
            continue
        if flaw := act.flaw or _flaw(act, activity, heads, solo) or _lacks(may_write, act, "have no write access"):
            ignored[act.verb, act.user.login] = flaw
        else:
            agreed[act.verb][act.user.login] = act
    notes = (
        _ignored(verb, login, flaw, "A person with write access must decide on this head.")
        for (verb, login), flaw in ignored.items()
        if not agreed[verb]
    )
    waivers = (Waiver(reason=act.reason, approver=login) for login, act in agreed["waive"].items())
    return Consent(tuple(agreed["approve"]), tuple(waivers), tuple(notes))


def read_override(activity: Activity, solo: str | None, is_admin: MayWrite) -> tuple[Override | None, list[Finding]]:
    """Find an admin's override of exactly this head, or else say why each attempt does not count."""
    ignored = {}
    for act in (act for act in _commands(activity, solo) if act.verb == "override"):
        flaw = act.flaw or _flaw(act, activity, [activity.pull.head.sha], solo) or _lacks(is_admin, act, "are no admin")
        if flaw is None:
            return Override(act.reason, act.user.login), []
        ignored[act.user.login] = flaw
    remedy = "An admin other than the author must comment `/kernel override <sha> <reason>`."
    return None, [_ignored("override", login, flaw, remedy) for login, flaw in ignored.items()]


def _ignored(verb: str, login: str, flaw: str, remedy: str) -> Finding:
    act = {"approve": "approval", "waive": "waiver"}.get(verb, verb)
    return Finding(catalogue.APPROVAL_IGNORED, Outcome.NOTE, f"The {act} of {login} does not count: {flaw}.", remedy)


def _lacks(has_the_right: MayWrite, act: _Act, otherwise: str) -> str | None:
    return None if has_the_right(act.user) else f"they {otherwise}"


def objectors(activity: Activity, may_write: MayWrite) -> list[str]:
    """List the writers whose latest word is a request for changes."""
    return [review.user.login for review in objections(activity, may_write) if review.user]


def objections(activity: Activity, may_write: MayWrite) -> list[PullRequestReview]:
    latest = _latest_reviews(activity)
    return [review for user, review in latest if review.state == "CHANGES_REQUESTED" and may_write(user)]


def labels_in_force(activity: Activity, may_write: MayWrite) -> tuple[str, ...]:
    """Give the labels that count. Only another person with write access can take `risk:high` away."""
    is_high = False
    for event in activity.events:
        if event.label and is_high_label(event.label.name):
            actor = event.actor
            is_another = actor is not None and actor.is_person and not actor.is_called(activity.pull.author)
            is_high = event.event == "labeled" or not (actor and is_another and may_write(actor))
    return (*(label.name for label in activity.pull.labels), *([HIGH_LABEL] if is_high else []))


def _latest_reviews(activity: Activity) -> list[tuple[User, PullRequestReview]]:
    deciding = [(review.user, review) for review in activity.reviews if review.user and review.state in _DECIDING]
    return list({user.login: (user, review) for user, review in deciding}.values())


def _approving_reviews(activity: Activity) -> Iterator[_Act]:
    for user, review in _latest_reviews(activity):
        if review.state == "APPROVED" and review.submitted_at:
            flaw = "it is the author's own" if user.is_called(activity.pull.author) else None
            yield _Act("approve", user, review.commit_id or "", review.submitted_at, flaw=flaw)


def _commands(activity: Activity, solo: str | None) -> Iterator[_Act]:
    for comment in activity.comments:
        if comment.user and (found := _COMMAND.fullmatch(comment.body.strip())):
            verb, sha, reason = found["verb"], found["sha"].lower(), " ".join(found["reason"].split())[:LONGEST_REASON]
            flaws = {
                "the comment was edited, so post a new one": comment.updated_at != comment.created_at,
                "only the Profile's `solo maintainer` approves by comment; others submit a review": (
                    verb == "approve" and not comment.user.is_called(solo)
                ),
                f"it must name the head by at least {SHORTEST_SHA} characters": len(sha) < SHORTEST_SHA,
                "it gives no reason": verb != "approve" and not reason,
            }
            flaw = next((flaw for flaw, has_it in flaws.items() if has_it), None)
            yield _Act(verb, comment.user, sha, comment.created_at, reason, flaw)


def _flaw(act: _Act, activity: Activity, heads: Collection[str], solo: str | None) -> str | None:
    if not act.user.is_person:
        return "it is a bot's"
    if act.user.is_called(activity.pull.author) and not act.user.is_called(solo):
        return "it is the author's own"
    for event in activity.events:
        if event.event in _RESETS and event.created_at >= act.time:
            return f"it is stale, since {_RESETS[event.event]} came after it"
    for user, review in _latest_reviews(activity):
        if user == act.user and review.state == "CHANGES_REQUESTED" and (review.submitted_at or act.time) > act.time:
            return "they have asked for changes since"
    if not act.sha or not any(head.startswith(act.sha) for head in heads):
        return f"it is stale, since it was for {act.sha[:12] or 'an unknown commit'} and more has been pushed"
    return None
