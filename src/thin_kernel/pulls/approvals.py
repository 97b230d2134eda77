"""A gate's verdict, once what people have agreed to is counted."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from thin_kernel.findings import ASK_A_PERSON, Finding, Outcome, Verdict, catalogue, listed
from thin_kernel.gate.check import Checked, Subject
from thin_kernel.git.merges import same_but_for_clean_merges
from thin_kernel.git.trees import Tree
from thin_kernel.github.client import Client
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import Activity, is_admin, may_write
from thin_kernel.github.teams import members_of
from thin_kernel.pulls.consent import Consent, read_consent, read_override
from thin_kernel.pulls.evidence import PENDING
from thin_kernel.pulls.review_policy import ReviewPolicy
from thin_kernel.results.pulls import CheckWithConsent, Waiver

_UNPROVEN = (catalogue.TDD_NO_TEST, catalogue.TDD_NEVER_RED, catalogue.TDD_NOT_COVERED, catalogue.TDD_NOT_ASSERTED)


def is_approvable(finding: Finding) -> bool:
    """Say whether a person's approval can settle a finding. None stands in for evidence, or for a Task's review."""
    return finding.outcome is Outcome.WAITING and finding.id not in (PENDING, *catalogue.TASK_HOLDS)


def is_waivable(finding: Finding) -> bool:
    return finding.outcome is Outcome.BLOCKED and finding.id in _UNPROVEN


def needs_consent(verdict: Verdict) -> bool:
    return any(is_approvable(finding) or is_waivable(finding) for finding in verdict.findings)


def with_outsider(checked: Checked, pull: PullRequest, client: Client) -> Checked:
    """Make a fork's change wait, unless its author has write access. Its tests prove only what its author wants."""
    if not pull.from_fork or (pull.user and may_write(client, pull.user)):
        return checked
    message = f"It comes from a fork, and {pull.author or 'its author'} has no write access."
    finding = Finding(catalogue.FORK_APPROVAL, Outcome.WAITING, message, ASK_A_PERSON)
    return replace(checked, verdict=checked.verdict.with_findings(finding))


def with_consent(
    checked: Checked, subject: Subject, activity: Activity, client: Client, owners: Tree | None = None
) -> CheckWithConsent:
    """Count people's consent. CODEOWNERS is read from `owners`, or else from the base's tip."""
    verdict = checked.verdict
    if not needs_consent(verdict):
        return CheckWithConsent(verdict.findings, verdict.gate)
    heads = list(same_but_for_clean_merges(subject.repo, subject.head, subject.tip))
    consent = read_consent(activity, heads, checked.profile.solo_maintainer, partial(may_write, client))

    def policy_for(is_settled: Callable[[Finding], bool], *, is_high: bool) -> ReviewPolicy:
        paths = _paths_at_stake(checked, filter(is_settled, verdict.findings))
        tip = owners or Tree.of(subject.repo, subject.tip)
        return ReviewPolicy.of(checked.profile, tip, paths, partial(members_of, client), is_high=is_high)

    approving = policy_for(is_approvable, is_high=bool(checked.risk and checked.risk.hazards))
    waiving = policy_for(is_waivable, is_high=False)
    waivers = [each for each in consent.waivers if waiving.is_met_by([each.approver or ""])]
    approvers = approving.first_enough(consent.approvers)
    notes = list(approving.still_needed(consent.approvers)) if any(map(is_approvable, verdict.findings)) else []
    if consent.waivers and not waivers:
        notes += waiving.still_needed([])
    return _settled(checked, Consent(approvers, tuple(waivers), consent.ignored)).with_findings(*notes)


def with_override(verdict: CheckWithConsent, activity: Activity, solo: str | None, client: Client) -> CheckWithConsent:
    """Drop what stops the change if an admin has overridden this head. A release still needs its approval."""
    if verdict.outcome is Outcome.PASS:
        return verdict
    override, ignored = read_override(activity, solo, partial(is_admin, client))
    if override is None:
        return verdict.with_findings(*ignored)
    kept = [each for each in verdict.findings if each.outcome is Outcome.NOTE or each.id == catalogue.RELEASE_APPROVAL]
    lifted = listed(dict.fromkeys(each.id for each in verdict.findings if each not in kept), 20)
    message = f"{override.admin} overrode {lifted or 'nothing'} for this head: {override.reason}"
    note = Finding(catalogue.OVERRIDDEN, Outcome.NOTE, message, "Mend what it lifted in a later change.")
    return replace(verdict, findings=(*kept, note), override=override)


def _paths_at_stake(checked: Checked, findings: Iterable[Finding]) -> list[str]:
    """List the risky paths, if these findings are about nothing else. Otherwise list every changed path."""
    hazards = checked.risk.hazards if checked.risk else ()
    of_risk = set(checked.risk.findings) if checked.risk else set()
    if of_risk.issuperset(findings) and all(hazard.path for hazard in hazards):
        return [*dict.fromkeys(hazard.path for hazard in hazards if hazard.path)]
    return [file.path for file in checked.change.files] if checked.change else []


def _settled(checked: Checked, consent: Consent) -> CheckWithConsent:
    """Turn each finding that people have agreed to into a note, and name who agreed."""
    verdict, proof = checked.verdict, checked.proof
    approver = ", ".join(consent.approvers) if consent.approvers and any(map(is_approvable, verdict.findings)) else None
    gate, waiver = verdict.gate, None
    if proof and proof.result in ("waived", "inconclusive") and proof.reason:
        waiver = Waiver(proof.reason, approver)
    findings = []
    for finding in verdict.findings:
        if approver and is_approvable(finding):
            finding = replace(finding, outcome=Outcome.NOTE, next=f"Nothing to do: {approver} approved this head.")
        elif gate and proof and consent.waivers and is_waivable(finding):
            waiver = consent.waivers[0]
            if proof.result == "proven":
                finding = replace(finding, outcome=Outcome.NOTE, next=f"Nothing to do: {waiver.approver} waived it.")
            else:
                message = f"{waiver.approver} lets the change go without a red test: {waiver.reason}"
                finding = Finding(catalogue.TDD_WAIVED, Outcome.NOTE, message, "Nothing to do.")
                gate = replace(gate, tdd=replace(proof.summary, result="waived", reason=waiver.reason))
        findings.append(finding)
    return CheckWithConsent((*findings, *consent.ignored), gate, approver, waiver)
