"""Who is calling, and what each role may do. The guard loads this on every tool call, so it imports little."""

import os
from collections import namedtuple
from collections.abc import Iterable

PRIMARY = "primary"
ROLES = {
    PRIMARY: ("read", "checkpoint", "plan", "deliver", "complete"),
    "developer": ("read", "checkpoint"),
    "architect": ("read", "plan"),
    "reviewer": ("read", "review"),
    "goal-verify": ("read", "verify", "complete"),
}
_COMMANDS = {
    "read": "check, slug, profile, toolchain, explain, replay, doctor, demo, context, assess, plan, review diff, "
    "suite, release plan, release notes, release verify-tag, flow status, task status, task next, tdd status",
    "checkpoint": "tdd red, tdd green, tdd regression",
    "plan": "flow plan start, flow plan submit",
    "review": "task review",
    "complete": "flow complete",
}
REPORT_BACK = "Report back to the primary agent, which acts next."
SESSION_VARIABLES = ("KERNEL_AGENT", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")


class Caller(namedtuple("Caller", ("role", "agent"))):
    """`agent` names the agent's session, and is None for a person or a script."""

    @classmethod
    def from_environment(cls) -> "Caller":
        role = os.environ.get("KERNEL_ROLE", "").strip().lower() or PRIMARY
        return cls(role, next(filter(None, map(os.environ.get, SESSION_VARIABLES)), None))


def act_of(command: str, words: Iterable[str] = ()) -> str:
    """Name the act of a command, which is what follows `kernel`. Any that is not listed is the primary agent's alone.

    Completing a Flow is verifying it when the `words` of the command line say that a criterion holds or fails.
    """
    listed = ((act, name) for act, names in _COMMANDS.items() for name in names.split(", "))
    act = next((act for act, name in listed if f"{command} ".startswith(f"{name} ")), "deliver")
    is_a_verdict = act == "complete" and any(word.partition("=")[0] in ("--holds", "--fails") for word in words)
    return "verify" if is_a_verdict else act


def may_run(role: str, command: str) -> bool:
    """Say whether a role may run a command line, given without its `kernel`."""
    return act_of(command, command.split()) in ROLES.get(role, ())


def objection(role: str, act: str) -> tuple[str, str] | None:
    """Why a role may not do this, and what to do instead."""
    if role not in ROLES:
        return f"There is no role '{role}'.", f"Set KERNEL_ROLE to one of {', '.join(ROLES)}, or leave it unset."
    if act in ROLES[role]:
        return None
    owner = next(name for name, acts in ROLES.items() if act in acts)
    remedy = "Report back, and leave it to the primary agent." if owner == PRIMARY else f"Hand it to the {owner} agent."
    return f"The role {role} may not {act}. It may {', '.join(ROLES[role])}.", remedy
