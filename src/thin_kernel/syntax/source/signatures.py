"""Kinds of export, and when a new one keeps the promise of an old one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from thin_kernel.syntax.source.model import Export


@dataclass(frozen=True)
class Parameter:
    """This is one parameter of a function.

    `default` is None for a required parameter, and empty for an optional one with no stated value.
    Where a language has unions, `takes` lists the types that an argument may have.
    """

    name: str
    type: str = ""
    default: str | None = None
    positional: bool = True
    named: bool = False  # whether callers may pass it by name
    rest: bool = False
    takes: frozenset[str] = frozenset()

    def __str__(self) -> str:
        stars = "*" if self.positional else "**"
        lead = stars if self.rest else ""
        annotation = f": {self.type}" if self.type else ""
        default = "" if self.default is None else f"={self.default}"
        return f"{lead}{self.name}{annotation}{default}"

    def keeps(self, old: "Parameter") -> bool:
        same_name = not old.named or old.rest or (self.named and self.name == old.name)
        same_type = self.type == old.type or not self.type or not old.type or frozenset() < old.takes <= self.takes
        same_default = old.default is None or self.default == old.default or (not old.default and bool(self.default))
        return same_name and same_type and same_default and self.rest == old.rest


@dataclass(frozen=True)
class Function(Export):
    """This export is a function or a method.

    `traits` are what else callers see, such as `async` and `static`. `returns` is empty when no type is stated.
    """

    parameters: tuple[Parameter, ...] = ()
    traits: str = ""
    returns: str = ""

    def keeps(self, old: Export) -> bool:
        if isinstance(old, Overloads):
            return all(self.keeps(each) for each in old.each)
        if not isinstance(old, Function):
            return _promised_only_a_name(old)
        same_result = self.returns == old.returns or not self.returns or not old.returns
        return self.traits == old.traits and same_result and _accepts(self.parameters, old.parameters)


@dataclass(frozen=True)
class Overloads(Export):
    each: tuple[Export, ...] = ()

    def keeps(self, old: Export) -> bool:
        promised = old.each if isinstance(old, Overloads) else (old,)
        return all(any(new.keeps(one) for new in self.each) for one in promised)


@dataclass(frozen=True)
class ValueExport(Export):
    """This export is a constant, variable or field. `signature` is its type, or empty when none is stated."""

    def keeps(self, old: Export) -> bool:
        if isinstance(old, ValueExport):
            return self.signature == old.signature or not self.signature or not old.signature
        return isinstance(old, Forwarded)


@dataclass(frozen=True)
class TypeExport(Export):
    """This export is a type.

    A type may gain `offers`, such as a base class, but not `demands`, such as a method to implement.
    """

    offers: frozenset[str] = frozenset()
    demands: frozenset[str] = frozenset()

    def keeps(self, old: Export) -> bool:
        if not isinstance(old, TypeExport):
            return _promised_only_a_name(old)
        return self.signature == old.signature and self.offers >= old.offers and self.demands <= old.demands


@dataclass(frozen=True)
class Forwarded(Export):
    """This export is a name that another file defines. Its signature is compared in that file."""

    signature: str = ""

    def keeps(self, old: Export) -> bool:
        return True


def _promised_only_a_name(old: Export) -> bool:
    return isinstance(old, Forwarded | ValueExport) and not old.signature


def function(line: int, parameters: Sequence[Parameter], traits: str = "", returns: str = "") -> Function:
    signature = f"{traits}({', '.join(map(str, parameters))}){returns and ' -> '}{returns}"
    return Function(line, signature, tuple(parameters), traits, returns)


def overloaded(known: Export | None, new: Export) -> Export:
    if known is None:
        return new
    each = (*(known.each if isinstance(known, Overloads) else (known,)), new)
    return Overloads(known.line, "; ".join(one.signature for one in each), each)


def _accepts(new: Sequence[Parameter], old: Sequence[Parameter]) -> bool:
    """Tell whether every call that fitted the `old` parameters binds the same way to the `new` ones."""
    positional = iter([each for each in new if each.positional])
    named = {"**" if each.rest else each.name: each for each in new if each.named}
    matched = []
    for parameter in old:
        key = "**" if parameter.rest else parameter.name
        match = next(positional, None) if parameter.positional else named.get(key)
        if match is None or not match.keeps(parameter):
            return False
        matched.append(match)
    return all(each.rest or each.default is not None or each in matched for each in new)


class Exports(Mapping[str, Export]):
    """This mapping holds the names that a file promises to its callers.

    A look-up also finds the names in `passes`, which the file only re-exports, and their members.
    """

    def __init__(self) -> None:
        self.promised: dict[str, Export] = {}
        self.passes: dict[str, Export] = {}

    def __getitem__(self, name: str) -> Export:
        found = self.promised.get(name) or self.passes.get(name)
        owner = name
        while found is None and "." in owner:
            owner = owner.rpartition(".")[0]
            holder = self.promised.get(owner) or self.passes.get(owner)
            if holder is not None and not isinstance(holder, Forwarded):
                break
            found = holder
        if found is None:
            raise KeyError(name)
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self.promised)

    def __len__(self) -> int:
        return len(self.promised)
