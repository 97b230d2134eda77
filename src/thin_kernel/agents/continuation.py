"""An agent that stops while its Flow can go on is told the next step, until that gets nowhere."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thin_kernel.agents.sessions import SessionStore
from thin_kernel.flow.lease import driven_by
from thin_kernel.git.repository import Repository
from thin_kernel.records.brief import short_digest
from thin_kernel.roles import Caller

if TYPE_CHECKING:
    from thin_kernel.results.flow import FlowSummary

MOST_CONTINUATIONS = 3


def on_stop(root: str, caller: Caller) -> dict[str, Any] | None:
    """Tell an agent that stops to go on. Progress is any change in the Flow's status or in the clone's branches."""
    repo = Repository.open(Path(root))
    for number in driven_by(repo, caller.agent):
        flow = _status(root, caller, number)
        if not flow.command:
            continue
        store, key = SessionStore(root), f"continuation-{number}"
        status = short_digest(json.dumps(asdict(flow)) + repo.text("for-each-ref", "refs/heads"), 16)
        kept = json.loads(store.get(key) or "{}")
        count = kept["count"] + 1 if kept.get("status") == status else 1
        store.put(key, json.dumps({"flow": number, "status": status, "count": count}))
        if count <= MOST_CONTINUATIONS:
            return {"decision": "block", "reason": f"Flow #{number} can go on. {flow.next}"}
        if count == MOST_CONTINUATIONS + 1:
            paused = f"Flow #{number} is paused: {MOST_CONTINUATIONS} continuations changed nothing. {flow.next}"
            return {"systemMessage": paused}
    return None


def _status(root: str, caller: Caller, number: int) -> "FlowSummary":
    from thin_kernel.flow.context import FlowContext
    from thin_kernel.flow.status import flow_summary

    return flow_summary(FlowContext.unattended(Path(root), caller), number)
