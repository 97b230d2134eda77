"""A next step, and how it is put to an agent in each role."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from thin_kernel.findings import Verdict
from thin_kernel.roles import PRIMARY, REPORT_BACK, may_run

AnyVerdict = TypeVar("AnyVerdict", bound=Verdict)


class Advice(NamedTuple):
    """This is a step as one agent is told it. `role` is the one that runs `command`."""

    command: str | None
    role: str | None
    text: str


@dataclass(frozen=True)
class Step:
    """A step says what to do next. `command` is None when there is nothing to do but wait, for CI or for a person.

    `reason` and `hint` are sentences that go before and after it. `work` is a clause that says what an agent in
    `role` does before the command, and `preparation` a sentence that says what the primary agent does before that.
    """

    command: str | None
    reason: str = ""
    work: str = ""
    hint: str = ""
    role: str = PRIMARY
    preparation: str = ""

    def told_to(self, role: str) -> Advice:
        """Put the step into words. A subagent hears of no command that it may not run."""
        if self.command is None:
            return Advice(None, None, self.reason)
        is_allowed = may_run(role, self.command.removeprefix("kernel "))
        if role != PRIMARY and (self.preparation or not is_allowed):
            own_part = f"{self.work}." if self.work and role == self.role and not self.preparation else ""
            return Advice(None, None, _joined(self.reason, own_part, REPORT_BACK))
        run = f"{self.work}, then run `{self.command}`." if self.work else f"Run `{self.command}`."
        run = run if is_allowed else f"Hand this to the {self.role} agent: {run}"
        text = _joined(self.reason, self.preparation, run, self.hint)
        return Advice(self.command, role if is_allowed else self.role, text)


def for_a_person(what: str) -> Step:
    return Step(None, f"Stop and tell a person: {what}.")


def first_of(steps: Iterable[Step], role: str) -> Advice:
    """Choose the first step that has a command, or else the first step. A subagent's own work comes before others'."""
    chosen = min(steps, key=lambda step: (step.command is None, role not in (PRIMARY, step.role)))
    return chosen.told_to(role)


def spelled_out(verdict: AnyVerdict, commands: Mapping[str, str]) -> AnyVerdict:
    """Replace each command that a remedy names in general, such as `kernel sync`, with the one for this case."""

    def remedy(text: str) -> str:
        for general, whole in commands.items():
            text = text.replace(f"`{general}`", f"`{whole}`")
        return text

    return replace(verdict, findings=tuple(replace(each, next=remedy(each.next)) for each in verdict.findings))


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
