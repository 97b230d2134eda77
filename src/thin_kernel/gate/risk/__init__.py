"""Risk: low or high. The author may declare high and the diff may raise it. Only the Profile lowers it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from thin_kernel.findings import ASK_A_PERSON, Finding, FindingId, Outcome, catalogue, listed
from thin_kernel.gate.exports import ExportChange
from thin_kernel.gate.policy import Policy
from thin_kernel.gate.risk import paths, rules, secrets, signatures, workflows
from thin_kernel.gate.risk.model import Hazard
from thin_kernel.languages.sources import has_grammar
from thin_kernel.profile.exemptions import exemption_matcher
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.kinds import Kind
from thin_kernel.results.gate import RiskCategory, RiskSummary
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.exemptions import is_inert
from thin_kernel.tdd.same_program import is_same_program

HIGH_LABEL = "risk:high"
SHOWN_A_CATEGORY = 10
_FINDINGS: dict[RiskCategory, FindingId] = {
    "migrations": catalogue.RISK_MIGRATIONS,
    "auth": catalogue.RISK_AUTH,
    "permissions": catalogue.RISK_PERMISSIONS,
    "workflows": catalogue.RISK_WORKFLOWS,
    "public-api": catalogue.RISK_PUBLIC_API,
    "secrets": catalogue.RISK_SECRETS,
    "policy": catalogue.RISK_POLICY,
    "custom": catalogue.RISK_CUSTOM,
    "declared": catalogue.RISK_DECLARED,
}
_NOT_SHIPPED = (Kind.TEST, Kind.DOCUMENTATION)
_ABOUT_BEHAVIOUR = ("auth", "permissions")


@dataclass(frozen=True)
class Risk:
    """`hazards` make the change high risk, and `exempted` are those that the Profile's `risk exemptions` cover.

    `exports` are those that the change removed or gave another signature, whether or not that is a hazard.
    """

    hazards: tuple[Hazard, ...]
    exempted: tuple[Hazard, ...]
    exports: tuple[ExportChange, ...] = ()

    @property
    def summary(self) -> RiskSummary:
        categories = tuple(_by_category(self.hazards))
        return RiskSummary("high" if categories else "low", categories)

    @property
    def findings(self) -> Iterator[Finding]:
        for hazards in _by_category(self.hazards).values():
            yield from _findings(hazards)
        for category, hazards in _by_category(self.exempted).items():
            where = listed(dict.fromkeys(hazard.path or "" for hazard in hazards))
            message = f"The Profile's `risk exemptions` cover the `{category}` risk in {where}."
            yield Finding(catalogue.RISK_EXEMPTED, Outcome.NOTE, message, "Nothing to do.", hazards[0].path)


def rate(change: Change, policy: Policy, labels: Collection[str], owns_ref: workflows.OwnsRef | None = None) -> Risk:
    standing: list[Hazard] = []
    exempted: list[Hazard] = []
    shipped = change.unmasked(file for file in change.of_kind(*_NOT_SHIPPED) if any(paths.in_shipped_path(file.path)))
    exports = signatures.compare_exports(shipped)
    in_workflows = workflows.risky_edits(change, policy.trusted, owns_ref)
    for hazard in (*_hazards(shipped, policy, labels), *exports.hazards, *in_workflows):
        (exempted if is_exempt(hazard, policy.trusted) else standing).append(hazard)
    return Risk(tuple(standing), tuple(exempted), exports.changes)


def is_exempt(hazard: Hazard, profile: Profile) -> bool:
    covers = exemption_matcher(profile.risk_exemptions)
    return hazard.is_exemptible and hazard.path is not None and covers(hazard.category, hazard.path)


def _by_category(hazards: Sequence[Hazard]) -> dict[RiskCategory, list[Hazard]]:
    grouped: dict[RiskCategory, list[Hazard]] = {}
    for hazard in sorted(hazards, key=lambda hazard: hazard.category):
        grouped.setdefault(hazard.category, []).append(hazard)
    return grouped


def is_high_label(label: str) -> bool:
    return label.lower().replace(" ", "") == HIGH_LABEL


def _hazards(change: Change, policy: Policy, labels: Collection[str]) -> Iterator[Hazard]:
    if any(re.match(r"high\b", value, re.IGNORECASE) for value in change.trailers("Risk")):
        yield Hazard("declared", "A commit has the trailer `Risk: high`.")
    if any(map(is_high_label, labels)):
        yield Hazard("declared", f"The pull request was given the label `{HIGH_LABEL}`.")
    for file in change.files:
        yield from paths.in_any_path(file.path)
    yield from _in_shipped_paths(change)
    yield from rules.under_policy(change, policy)
    moved = {file.old.id for file in change.files if file.old and not file.new}
    for edit in change.read([file for file in change.files if file.new and file.new.id not in moved]):
        yield from secrets.added_keys(edit)


def _in_shipped_paths(change: Change) -> list[Hazard]:
    """A path's words say what its code is about, which is no risk in a file that does what it did.

    A file that is added or deleted always counts, since even an empty one can change what an import finds.
    """
    shipped = [file for file in change.files if file.kind not in _NOT_SHIPPED]
    hazards = [hazard for file in shipped for hazard in paths.in_shipped_path(file.path)]
    suspects = {hazard.path for hazard in hazards if hazard.category in _ABOUT_BEHAVIOUR}
    code = [file for file in shipped if file.path in suspects and file.old and file.new and has_grammar(file.path)]
    inert = {edit.path for edit in change.read(code) if is_inert(edit)}
    implementation = change.of_kind(Kind.IMPLEMENTATION)
    may_be_the_same = len(inert) < len(code) and all(has_grammar(file.path) for file in implementation)
    if may_be_the_same and is_same_program(list(change.read(implementation)), change):
        inert |= {file.path for file in implementation if file.old and file.new}
    return [hazard for hazard in hazards if hazard.category not in _ABOUT_BEHAVIOUR or hazard.path not in inert]


def _findings(hazards: list[Hazard]) -> Iterator[Finding]:
    for position, hazard in enumerate(hazards[:SHOWN_A_CATEGORY], 1):
        more = len(hazards) - position if position == SHOWN_A_CATEGORY else 0
        message = f"High risk ({hazard.category}). {hazard.seen}" + (
            f" There are {more:,} more like it." if more else ""
        )
        yield Finding(_FINDINGS[hazard.category], Outcome.WAITING, message, ASK_A_PERSON, hazard.path, hazard.line)
