"""What an agent is told at its start: the root CONTEXT.md with its digest, and the active Flow."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from thin_kernel.agents.prompts import role_text
from thin_kernel.agents.sessions import CONTEXT
from thin_kernel.findings import Finding, Outcome, Refusal, cannot_judge, catalogue, listed
from thin_kernel.git.repository import Repository
from thin_kernel.openspec.changes import TASKS, open_changes
from thin_kernel.openspec.tasks import Tasks
from thin_kernel.results.agents import ActiveFlow, ContextResult, OpenChange
from thin_kernel.roles import Caller

MAX_BYTES = 2**20
_MAX_BRIEFING_CHARACTERS = 9000  # what a host passes on whole
_NOT_A_TERM = re.compile(r"(?m)^\s*(?:```(?!\s*$|mermaid|text)|[-*+] \[[ xX]\]|TODO\b)")


def gather(folder: Path, caller: Caller, *, with_flow: bool = True) -> ContextResult:
    root = Repository.open(folder).root
    path, notes = root / CONTEXT, list[Finding]()
    result = ContextResult(path=str(path), changes=[_progress_of(change) for change in open_changes(root)])
    if path.is_file():
        text = _read(path)
        result = replace(result, digest=hashlib.sha256(text.encode()).hexdigest(), text=text)
        notes += _note_what_is_no_term(text)
    if with_flow:
        try:
            result = replace(result, flow=_active_flow(root, caller))
        except Refusal as refusal:
            if refusal.finding.id not in (catalogue.NO_FLOW, catalogue.NO_GITHUB_REMOTE):
                message = f"The active Flow is not known. {refusal.finding.message}"
                notes.append(Finding(catalogue.CONTEXT_NO_FLOW, Outcome.NOTE, message, refusal.finding.next))
    return result.with_findings(*notes)


def as_text(context: ContextResult) -> str:
    return "\n\n".join([*_heading(context), context.text or ""]).strip()


def briefing(root: str, caller: Caller, *, is_start: bool, is_primary: bool, has_text: bool) -> tuple[str, str]:
    """Give the digest, and a briefing that leads with it. `has_text` says that the host gives the file itself."""
    try:
        context = gather(Path(root), caller, with_flow=is_start)
    except Refusal as refusal:  # it must not stop the call that would mend the file
        return "unreadable", f"{refusal.finding.message} Tell a person: {refusal.finding.next}"
    parts = [*_heading(context), *([role_text("orchestrator")] if is_primary else [])]
    lead = "\n\n".join(parts) if is_start else f"{CONTEXT} has changed. {parts[0]}"
    body = "" if has_text else context.text or ""
    text = f"{lead}\n\n{body}".strip()
    cut = "\n\n[Cut short. Read the rest of the file.]"
    if len(text) > _MAX_BRIEFING_CHARACTERS:
        text = text[: _MAX_BRIEFING_CHARACTERS - len(cut)] + cut
    return context.digest or "none", text


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise cannot_judge(
            catalogue.CONTEXT_INVALID, f"{CONTEXT} is over the limit of 1 MiB.", "Keep only terms in it."
        )
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise cannot_judge(catalogue.CONTEXT_INVALID, f"{CONTEXT} is not UTF-8 text.", "Save it as that.") from None


def _note_what_is_no_term(text: str) -> Iterator[Finding]:
    if found := _NOT_A_TERM.search(text):
        message = f"{CONTEXT} is for terms and their relations, and this looks like code or a plan."
        line = text.count("\n", 0, found.end()) + 1
        yield Finding(catalogue.CONTEXT_NOT_TERMS, Outcome.NOTE, message, "Move it to a design.", CONTEXT, line)


def _progress_of(change: Path) -> OpenChange:
    if not (change / TASKS).exists():
        return OpenChange(change.name, total=0, done=0)
    try:
        return OpenChange(change.name, **Tasks.read(change / TASKS).counts)
    except Refusal:
        return OpenChange(change.name, total=None, done=None)


def _active_flow(root: Path, caller: Caller) -> ActiveFlow:
    from thin_kernel.flow.context import FlowContext
    from thin_kernel.flow.status import flow_summary

    flow = flow_summary(FlowContext.unattended(root, caller), None)
    return ActiveFlow(flow.flow, flow.title, flow.url, flow.stage, flow.command, flow.next)


def _heading(context: ContextResult) -> Iterator[str]:
    if context.digest:
        yield f"Digest {context.digest} of {context.path}, the authority on this project's words. Use them."
    else:
        yield f"There is no {context.path} yet."
    if flow := context.flow:
        yield f"Active Flow: #{flow.flow} {flow.title}, at the stage {flow.stage}. {flow.next}"
    if changes := context.changes:
        shown = (each.name + (f" ({each.done} of {each.total} tasks)" if each.total else "") for each in changes)
        yield f"Open OpenSpec changes, for `kernel cleave`: {listed(shown, 20)}."
