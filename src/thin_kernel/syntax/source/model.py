"""What the kernel asks of a source file, whatever its language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar


@dataclass(frozen=True)
class Export:
    """An export is a name that other code may rely on. `signature` leaves out bodies, comments and layout.

    `origin` is set on an alias: it is the name under which the thing is defined.
    """

    line: int
    signature: str
    origin: str = field(default="", kw_only=True)

    def keeps(self, old: "Export") -> bool:
        """Tell whether every use that the `old` export allowed still means the same."""
        return self.signature == old.signature


@dataclass(frozen=True)
class Definition:
    """A definition is a function, class, method, field, constant or import alias, public or private.

    `name` is the bare name, without the class around it.
    """

    name: str
    line: int
    signature: str
    uses: frozenset[str]


@dataclass(frozen=True)
class Case:
    """A case is one test as written in the source. A table or a parametrised test is one case."""

    name: str
    suites: tuple[str, ...]
    line: int
    end_line: int
    digest: str  # of its text and decorators, less comments and layout
    uses: frozenset[str]  # identifiers in it, its decorators, and the set-up of its suites
    literal_name: bool = True  # False when the name is computed, and so differs from what a runner reports

    def is_named(self, reported: str) -> bool:
        """Tell whether a runner could report the case under this name, once a table's values fill its title."""
        if self.literal_name:
            return reported == self.name
        first, *later = self.title_pieces
        if not later:
            return reported == first
        if not reported.startswith(first):
            return False
        rest = reported.removeprefix(first)
        for piece in later[:-1]:
            if piece not in rest:
                return False
            rest = rest[rest.index(piece) + len(piece) :]
        return rest.endswith(later[-1])

    @property
    def title_pieces(self) -> list[str]:
        """List the fixed texts around the placeholders of a computed name."""
        return re.split(r"%[a-z#$]|\$\{[^}]*\}|\$[\w.]+", self.name)


class Source(ABC):
    """A source is a parsed file in any language. Each property is computed on first use."""

    path: str
    data: bytes
    import_line: ClassVar[re.Pattern[bytes]] = re.compile(rb"^\s*import\b")

    @property
    @abstractmethod
    def readable(self) -> bool:
        """Tell whether the file parsed without an error."""

    @property
    @abstractmethod
    def behaviour(self) -> str:
        """Digest the file, less comments, layout, inert annotations, the project's version and inline tests.

        The digest is empty for a file that holds nothing else, and covers every byte of a file that is not readable.
        """

    @property
    @abstractmethod
    def namespace(self) -> str:
        """Name the place where callers find the file's exports.

        An export may move freely between files that share a namespace.
        """

    @property
    @abstractmethod
    def exports(self) -> Mapping[str, Export]:
        """Map each dotted name that the file exports, such as `Cart.total`, to its export.

        Iterating gives the names that the file promises. A look-up also finds those that it forwards from another
        file, so join the exports of several files with `ChainMap`, not by copying.
        """

    @property
    @abstractmethod
    def definitions(self) -> Sequence[Definition]: ...

    @property
    @abstractmethod
    def cases(self) -> Sequence[Case]: ...

    @property
    @abstractmethod
    def support_digests(self) -> Sequence[str]:
        """Digest each statement that is neither a case nor an import: helpers, tables and set-up."""

    @abstractmethod
    def loads(self, path: str) -> bool:
        """Tell whether the file imports or embeds the file at this repository path, outside its inline tests."""

    @property
    def mocked_modules(self) -> frozenset[str]:
        """Return the last word of the name of each module that is mocked for every test in the file."""
        return frozenset()

    @property
    def advice_on_tests(self) -> str | None:
        """Return advice for an author who may mistake something in this file for a test that counts."""
        return None

    def with_tests_of(self, other: "Source | None") -> bytes:
        """Combine this file's implementation with the inline tests of `other`.

        A language that keeps no tests in its source files returns the file unchanged.
        """
        return self.data
