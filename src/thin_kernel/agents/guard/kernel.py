"""The rules for the kernel's own commands. The host says which role a caller has, and only a person answers."""

import re
from collections.abc import Iterator

from thin_kernel.agents.guard.ruling import Ruling, ask, deny
from thin_kernel.roles import PRIMARY, ROLES, SESSION_VARIABLES, Caller, act_of, objection
from thin_kernel.syntax.shell import Command

KERNEL_NAMES = ("kernel", "thin-kernel", "thin_kernel")
# These are the commands that some role may not run, or that put a question to a person.
KERNEL_COMMANDS = ("flow", "task", "tdd", "submit", "sync", "merge", "judge", "release", "setup", "cleave", "review")
ANSWERS_FOR_A_PERSON = deny(
    "That would answer a question that is put to a person.", "Stop and tell a person what is asked."
)
PROMPTING_COMMANDS = (
    r"flow (confirm|cancel|takeover|complete)|task (cancel|start|merge)|setup|cleave|release (plan|prepare)"
)
_DECIDED_BY_FLAG = {
    "setup": (("--yes", "--apply-ruleset"), "This confirms the Profile, or changes the repository's rules."),
    "release prepare": (("--classify", "--version"), "This classifies commits, or chooses the version."),
    "cleave": (("--yes", "--accept", "--child", "--join"), "This confirms a plan, or overrules a review."),
}


def judge_kernel(command: Command, caller: Caller) -> Iterator[Ruling]:
    words, variables = command.words[1:], command.variables
    text, flags = " ".join(words), {word.partition("=")[0] for word in words if word.startswith("-")}
    stated = variables.get("KERNEL_ROLE", "").strip().lower()
    if stated and stated != caller.role:
        can_hand_over = caller.role == PRIMARY and stated in ROLES
        remedy = f"Hand it to the {stated} agent." if can_hand_over else f"State KERNEL_ROLE={caller.role}."
        yield deny(f"You are the {caller.role} agent, and this states another role.", remedy)
    if any(variables.get(name, caller.agent) != caller.agent for name in SESSION_VARIABLES):
        yield deny("The host says which agent you are.", "Leave that variable alone. For a takeover, tell a person.")
    if not words or words[0].startswith("-") or words[-1] in ("--help", "-h"):
        return
    if why := objection(caller.role, act_of(text, words)):
        yield deny(*why)
    if command.stdin is not None and re.match(PROMPTING_COMMANDS, text):
        yield ANSWERS_FOR_A_PERSON
    for name, (deciding, seen) in _DECIDED_BY_FLAG.items():
        if text.startswith(name) and flags.intersection(deciding) and "--dry-run" not in flags:
            yield ask(seen)
