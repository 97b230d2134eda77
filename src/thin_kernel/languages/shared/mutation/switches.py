"""Put mutants behind switches, so that one build holds them all."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from thin_kernel.languages.shared.mutation.dialect import Dialect
from thin_kernel.languages.shared.mutation.model import Function, Instrumented, InstrumentedFile, Mutant, Statement
from thin_kernel.languages.shared.mutation.splicing import Wrapper, replaced, wrapped
from thin_kernel.syntax.source.nodes import text
from thin_kernel.syntax.source.parsed import ParsedSource

_OWNER = re.compile(rb"/\*thin-kernel (\d+|end)\*/")


class InterpretedDialect(Dialect):
    """Here a mutant's switch is a conditional expression around the code that it replaces."""

    is_compiled = False
    probe: ClassVar[str]  # the expression that gives the probe's functions

    @abstractmethod
    def before(self, expression: str, statement: Statement, function: Function, source: ParsedSource) -> Wrapper:
        """Evaluate an expression, whose value is false, just before a statement."""

    @abstractmethod
    def reset(self, switch: str, name: str, value: str) -> str:
        """Write an expression for `before` that sets a variable when `switch` holds."""

    @abstractmethod
    def choice(self, switch: str, mutated: str) -> tuple[str, str]:
        """Write what goes before and after an expression, so that it gives way to `mutated` when `switch` holds."""

    @abstractmethod
    def preamble(self, source: ParsedSource, folder: Path) -> list[Wrapper]:
        """Give what a file needs to reach the probe."""

    def instrument(self, source: ParsedSource, functions: Sequence[Instrumented], folder: Path) -> InstrumentedFile:
        wrappers = self.preamble(source, folder)
        for each in functions:
            wrappers += [
                self.before(f"{self.probe}.hit({number})", statement, each.function, source)
                for number, statement in each.probes.items()
            ]
            wrappers += [self._switched(*numbered, each.function, source) for numbered in each.mutants.items()]
        return InstrumentedFile(wrapped(source.data, wrappers))

    def _switched(self, number: int, mutant: Mutant, function: Function, source: ParsedSource) -> Wrapper:
        switch, mutated = f"{self.probe}.on({number})", mutant.text
        if mutant.resets:
            return self.before(self.reset(switch, text(mutant.node), mutated), mutant.statement, function, source)
        if mutant.guard:
            name, *arguments = mutant.guard
            mutated = f"{self.probe}.{name}({number}, {', '.join(arguments)})"
        return Wrapper.around(mutant.node, *self.choice(switch, mutated))


class CompiledDialect(Dialect):
    """Here a function holds one copy of its body for each mutant, so a mutant that does not compile harms no other."""

    is_compiled = True

    @abstractmethod
    def probed(self, number: int, statement: Statement, source: ParsedSource) -> Wrapper: ...

    @abstractmethod
    def copy(self, number: int, body: str, function: Function, source: ParsedSource) -> str:
        """Write the branch that runs a mutated body when its switch is on. The branch ends in `else`, if it must."""

    @abstractmethod
    def with_copies(self, copies: str, function: Function, folder: Path) -> list[Wrapper]:
        """Put these branches before a function's own body."""

    def epilogue(self, source: ParsedSource, folder: Path) -> str:
        return ""

    def copied(self, function: Function, mutant: Mutant) -> str:
        assert function.body
        return replaced(function.body, {mutant.node: mutant.text})

    def instrument(self, source: ParsedSource, functions: Sequence[Instrumented], folder: Path) -> InstrumentedFile:
        wrappers = [wrapper for each in functions for wrapper in self._wrappers(each, source, folder)]
        data = wrapped(source.data, wrappers) + self.epilogue(source, folder).encode()
        owners: dict[int, int] = {}
        owner = None
        for number, written in enumerate(data.split(b"\n"), 1):
            marks = _OWNER.findall(written)
            owner = next((int(mark) for mark in reversed(marks) if mark != b"end"), owner)
            if owner is not None:
                owners[number] = owner
            if marks and marks[-1] == b"end":
                owner = None
        return InstrumentedFile(data, owners)

    def _wrappers(self, instrumented: Instrumented, source: ParsedSource, folder: Path) -> Iterator[Wrapper]:
        function = instrumented.function
        if function.body is None or not instrumented.probes:
            return
        copies = "".join(
            f"\n/*thin-kernel {number}*/ {self.copy(number, self.copied(function, mutant), function, source)}"
            for number, mutant in instrumented.mutants.items()
        )
        yield Wrapper.around(function.body, "", "/*thin-kernel end*/")
        yield from self.with_copies(f"{copies}\n/*thin-kernel {min(instrumented.probes)}*/", function, folder)
        yield from (self.probed(number, statement, source) for number, statement in instrumented.probes.items())
