"""How the attributes of a result map to the members of its JSON object."""

from collections.abc import Iterator
from dataclasses import field, fields
from functools import cache
from typing import Any, NamedTuple, get_args, get_type_hints

from thin_kernel.findings import Verdict


class Attribute(NamedTuple):
    """One attribute of a result's class. `inlined` is the class whose members stand in its place, if there is one."""

    name: str
    inlined: type | None


def inline() -> Any:
    """Declare an optional part whose members stand directly in the parent's JSON. They are null when it is absent."""
    return field(default=None, metadata={"inline": True})


@cache
def attributes_of(cls: type) -> tuple[Attribute, ...]:
    """List the attributes of a dataclass in order, without a verdict's findings, which every output has."""
    return tuple(
        Attribute(each.name, get_args(each.type)[0] if each.metadata.get("inline") else None)
        for each in fields(cls)
        if not (issubclass(cls, Verdict) and each.name == "findings")
    )


def member_types(cls: type) -> Iterator[tuple[str, Any]]:
    """Give the name and the type of each JSON member of a dataclass. Two inlined parts may share a name."""
    hints = get_type_hints(cls)
    for name, inlined in attributes_of(cls):
        if inlined is None:
            yield name, hints[name]
        else:
            yield from ((member, hint | None) for member, hint in member_types(inlined))


def members_of(value: object) -> dict[str, object]:
    """Give the JSON members of a dataclass. Where two inlined parts share a name, null never replaces a value."""
    members: dict[str, object] = {}
    cls: type = type(value)
    for name, inlined in attributes_of(cls):
        held = getattr(value, name)
        if inlined is None:
            members[name] = held
            continue
        part = dict.fromkeys(member for member, _ in member_types(inlined)) if held is None else members_of(held)
        members |= {member: each for member, each in part.items() if members.get(member) is None}
    return members
