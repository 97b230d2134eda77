"""Risk: low or high. The author may declare high and the diff may raise it; nothing lowers it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import get_args

from thin_kernel.findings import ASK_A_PERSON, Finding, FindingId, Outcome, catalogue
from thin_kernel.gate.policy import Policy
from thin_kernel.gate.risk import paths, rules, secrets, signatures
from thin_kernel.gate.risk.model import Hazard
from thin_kernel.profile.kinds import Kind
from thin_kernel.results.gate import RiskCategory, RiskSummary
from thin_kernel.tdd.change import Change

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
_EXEMPT = (Kind.TEST, Kind.DOCUMENTATION)


@dataclass(frozen=True)
class Risk:
    categories: tuple[RiskCategory, ...]
    findings: tuple[Finding, ...]

    @property
    def summary(self) -> RiskSummary:
        return RiskSummary("high" if self.categories else "low", self.categories)


def rate(change: Change, policy: Policy, labels: Collection[str]) -> Risk:
    by_category: dict[RiskCategory, list[Hazard]] = {category: [] for category in sorted(get_args(RiskCategory))}
    for hazard in _hazards(change, policy, labels):
        by_category[hazard.category].append(hazard)
    findings = [finding for hazards in by_category.values() for finding in _findings(hazards)]
    return Risk(tuple(category for category, hazards in by_category.items() if hazards), tuple(findings))


def is_high_label(label: str) -> bool:
    return label.lower().replace(" ", "") == HIGH_LABEL


def _hazards(change: Change, policy: Policy, labels: Collection[str]) -> Iterator[Hazard]:
    if any(re.match(r"high\b", value, re.IGNORECASE) for value in change.trailers("Risk")):
        yield Hazard("declared", "A commit has the trailer `Risk: high`.")
    if any(map(is_high_label, labels)):
        yield Hazard("declared", f"The pull request was given the label `{HIGH_LABEL}`.")
    change = change.unmasked(file for file in change.of_kind(*_EXEMPT) if any(paths.in_shipped_path(file.path)))
    for file in change.files:
        yield from paths.in_any_path(file.path)
        if file.kind not in _EXEMPT:
            yield from paths.in_shipped_path(file.path)
    yield from rules.under_policy(change, policy)
    yield from signatures.broken_exports(change)
    moved = {file.old.id for file in change.files if file.old and not file.new}
    for edit in change.read([file for file in change.files if file.new and file.new.id not in moved]):
        yield from secrets.added_keys(edit)


def _findings(hazards: list[Hazard]) -> Iterator[Finding]:
    for position, hazard in enumerate(hazards[:SHOWN_A_CATEGORY], 1):
        more = len(hazards) - position if position == SHOWN_A_CATEGORY else 0
        message = f"High risk ({hazard.category}). {hazard.seen}" + (
            f" There are {more:,} more like it." if more else ""
        )
        yield Finding(_FINDINGS[hazard.category], Outcome.WAITING, message, ASK_A_PERSON, hazard.path, hazard.line)
