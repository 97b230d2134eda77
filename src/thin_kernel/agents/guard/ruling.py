"""The guard's ruling on a tool call."""

from typing import Literal, NamedTuple

from thin_kernel.roles import act_of, objection


class Advice(NamedTuple):
    """This is one way forward. It is given only to a role that may run the kernel command which it `leads_to`."""

    text: str
    leads_to: str | None = None


class Ruling(NamedTuple):
    """A ruling stops a tool call. `ask` leaves the decision to a person."""

    decision: Literal["deny", "ask"]
    seen: str
    advice: tuple[Advice, ...] = ()
    is_doubt: bool = False
    """The guard saw no denied act, but could not rule one out."""

    def reason_for(self, role: str) -> str:
        """Say what was seen and what this role can do next. Where it may run none of the commands, say who acts."""
        if self.decision == "ask":
            return f"Thin Kernel: {self.seen} That needs a person's consent."
        objections = {each: objection(role, act_of(each.leads_to)) for each in self.advice if each.leads_to}
        steps = [each.text for each in self.advice if not objections.get(each)]
        if objections and all(objections.values()):
            steps = [remedy for _, remedy in filter(None, objections.values())][:1]
        return f"Thin Kernel: {self.seen} Next: {' '.join(steps)}"


def deny(seen: str, *advice: str | Advice) -> Ruling:
    return Ruling("deny", seen, tuple(Advice(each) if isinstance(each, str) else each for each in advice))


def ask(seen: str) -> Ruling:
    return Ruling("ask", seen)


def cannot_see(what: str) -> Ruling:
    return deny(f"The guard cannot see {what}.", "Write the command out in plain words.")._replace(is_doubt=True)


def operands(words: list[str], options_with_values: str) -> list[str]:
    """Give the words from the first that is neither an option nor an option's value."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in options_with_values.split() else 1
    return words[at:]
