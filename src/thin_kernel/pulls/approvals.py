"""A gate's verdict, once what people have agreed to is counted."""

from dataclasses import replace
from functools import partial

from thin_kernel.findings import Finding, Outcome, Verdict, catalogue
from thin_kernel.gate.check import Checked, Subject
from thin_kernel.git.merges import same_but_for_clean_merges
from thin_kernel.github.client import Client
from thin_kernel.github.pulls import Activity, may_write
from thin_kernel.pulls.consent import Consent, read_consent
from thin_kernel.pulls.evidence import PENDING
from thin_kernel.results.gate import CheckResult
from thin_kernel.results.pulls import CheckWithConsent, Waiver
from thin_kernel.tdd.decision import Proof

_UNPROVEN = (catalogue.TDD_NO_TEST, catalogue.TDD_NEVER_RED, catalogue.TDD_NOT_COVERED, catalogue.TDD_NOT_ASSERTED)


def is_approvable(finding: Finding) -> bool:
    """Say whether a person's approval can settle a finding. No approval stands in for evidence that has not arrived."""
    return finding.outcome is Outcome.WAITING and finding.id != PENDING


def is_waivable(finding: Finding) -> bool:
    return finding.outcome is Outcome.BLOCKED and finding.id in _UNPROVEN


def needs_consent(verdict: Verdict) -> bool:
    return any(is_approvable(finding) or is_waivable(finding) for finding in verdict.findings)


def with_consent(checked: Checked, subject: Subject, activity: Activity, client: Client) -> CheckWithConsent:
    consent = Consent(None, None, ())
    if needs_consent(checked.verdict):
        heads = list(same_but_for_clean_merges(subject.repo, subject.head, subject.tip))
        consent = read_consent(activity, heads, checked.profile.solo_maintainer, partial(may_write, client))
    return apply_consent(checked.verdict, checked.proof, consent)


def apply_consent(verdict: CheckResult, proof: Proof | None, consent: Consent) -> CheckWithConsent:
    """Turn each finding that a person has agreed to into a note, and name who agreed."""
    approver = consent.approver if any(map(is_approvable, verdict.findings)) else None
    gate, waiver = verdict.gate, None
    if proof and proof.result in ("waived", "inconclusive") and proof.reason:
        waiver = Waiver(proof.reason, approver)
    findings = []
    for finding in verdict.findings:
        if approver and is_approvable(finding):
            finding = replace(finding, outcome=Outcome.NOTE, next=f"Nothing to do: {approver} approved this head.")
        elif gate and proof and consent.waiver and is_waivable(finding):
            waiver = consent.waiver
            if proof.result == "proven":
                finding = replace(finding, outcome=Outcome.NOTE, next=f"Nothing to do: {waiver.approver} waived it.")
            else:
                message = f"{waiver.approver} lets the change go without a red test: {waiver.reason}"
                finding = Finding(catalogue.TDD_WAIVED, Outcome.NOTE, message, "Nothing to do.")
                gate = replace(gate, tdd=replace(proof.summary, result="waived", reason=waiver.reason))
        findings.append(finding)
    return CheckWithConsent((*findings, *consent.ignored), gate, approver, waiver)
