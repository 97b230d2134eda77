"""What the kernel asks of a source file, whatever its language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Export:
    """A name that other code may rely on. `signature` leaves out bodies, comments and layout."""

    line: int
    signature: str

    def keeps(self, old: "Export") -> bool:
        """Whether every use that `old` allowed still means the same."""
        return self.signature == old.signature


@dataclass(frozen=True)
class Definition:
    """A function, class, method, field, constant or import alias, private ones too, by its bare name."""

    name: str
    line: int
    signature: str
    uses: frozenset[str]


@dataclass(frozen=True)
class Case:
    """One test as it is written. A table or a parametrised test is one case."""

    name: str
    suites: tuple[str, ...]
    line: int
    end_line: int
    digest: str  # of its text and decorators, less comments and layout
    uses: frozenset[str]  # identifiers in it, its decorators, and the set-up of its suites
    literal_name: bool = True  # False when the name is computed, and so differs from what a runner reports

    def is_named(self, reported: str) -> bool:
        """Whether a runner could give it this name, once a table's values have filled the holes in its title."""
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
        """The fixed text around the holes of a computed name."""
        return re.split(r"%[a-z#$]|\$\{[^}]*\}|\$[\w.]+", self.name)


class Source(ABC):
    """A parsed file. Each answer is computed on first use."""

    path: str
    data: bytes
    import_line: ClassVar[re.Pattern[bytes]] = re.compile(rb"^\s*import\b")

    @property
    @abstractmethod
    def readable(self) -> bool:
        """Whether it parsed without an error."""

    @property
    @abstractmethod
    def behaviour(self) -> str:
        """A digest that ignores comments, layout, inert annotations, the project's version and inline tests.

        It is empty for a file that holds nothing else, and covers every byte of a file that is not readable.
        """

    @property
    @abstractmethod
    def namespace(self) -> str:
        """Where callers find its exports. Files that share one may trade exports freely."""

    @property
    @abstractmethod
    def exports(self) -> Mapping[str, Export]:
        """By dotted name, such as `Cart.total`.

        Iterating gives the names that it promises. A look-up also finds those that it only forwards from another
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
    def frame(self) -> Sequence[str]:
        """A digest of each statement that is neither a case nor an import: helpers, tables and set-up."""

    @abstractmethod
    def loads(self, path: str) -> bool:
        """Whether it imports or embeds the file at this repository path, outside its inline tests."""

    @property
    def mocked_modules(self) -> frozenset[str]:
        """The last words of the modules that it replaces with mocks for every test in the file."""
        return frozenset()

    @property
    def advice_on_tests(self) -> str | None:
        """What to tell an author who may take something in this file for a test that counts."""
        return None

    def with_tests_of(self, other: "Source | None") -> bytes:
        """Its own implementation with the inline tests of `other`, in languages that keep tests in the source."""
        return self.data
