"""What the sources of every language share."""

import hashlib
import posixpath
import re
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol

from tree_sitter import Language, Node, Parser

from thin_kernel.syntax.source.model import Case, Source
from thin_kernel.syntax.source.nodes import STRINGS, end_line, identifiers, is_identifier, items, line, unquoted, walk
from thin_kernel.syntax.source.normaliser import Normaliser

_NOT_SET_UP = frozenset({*STRINGS, "formal_parameters", "package_clause", "package_declaration"})


@dataclass(frozen=True)
class CaseNodes:
    """These are the syntax nodes that make up one test case.

    `marks` are the decorators, attributes or modifiers of the case itself, and `suite_marks` those around it.
    """

    name: str
    suites: tuple[str, ...]
    nodes: tuple[Node, ...]
    body: Node | None
    marks: tuple[Node, ...] = ()
    suite_marks: tuple[Node, ...] = ()
    set_up: frozenset[str] = frozenset()
    literal_name: bool = True


class ParsedSource(Source):
    """This base class answers the questions of `Source` from a tree-sitter syntax tree."""

    language: ClassVar[str]
    opening_calls: ClassVar[re.Pattern[bytes]]

    def __init__(self, path: str, data: bytes, grammar: Language) -> None:
        self.path = path
        self.data = data
        self._grammar = grammar

    @cached_property
    def root(self) -> Node:
        return Parser(self._grammar).parse(self.data).root_node

    @property
    @abstractmethod
    def normaliser(self) -> Normaliser: ...

    @property
    @abstractmethod
    def case_nodes(self) -> Sequence[CaseNodes]: ...

    @abstractmethod
    def is_import(self, node: Node) -> bool: ...

    def digest_behaviour(self) -> str:
        return self.normaliser.digest([self.root])

    @property
    def readable(self) -> bool:
        return not self.root.has_error

    @cached_property
    def behaviour(self) -> str:
        return self.digest_behaviour() if self.readable else hashlib.sha256(self.data).hexdigest()

    @cached_property
    def cases(self) -> Sequence[Case]:
        return [
            Case(
                each.name,
                each.suites,
                line(each.nodes[0]),
                end_line(each.nodes[-1]),
                self.normaliser.digest(each.nodes),
                identifiers(each.nodes) | each.set_up,
                each.literal_name,
            )
            for each in self.case_nodes
        ]

    @cached_property
    def support_digests(self) -> Sequence[str]:
        return [digest for node in self.support_nodes() if (digest := self.normaliser.digest([node]))]

    def support_nodes(self) -> Iterator[Node]:
        cases = {node for each in self.case_nodes for node in each.nodes}
        starts = sorted(node.start_byte for node in cases)
        pending = items(self.root)[::-1]
        while pending:
            node = pending.pop()
            if node in cases or self.is_import(node) or is_identifier(node) or node.type in _NOT_SET_UP:
                continue
            if bisect_left(starts, node.start_byte) < bisect_left(starts, node.end_byte):
                pending.extend(reversed(items(node)))
            else:
                yield node

    def resolve(self, relative: str) -> str:
        """Turn a path that is relative to this file's folder into a repository path."""
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.path), relative))

    @property
    def inline_tests(self) -> Collection[Node]:
        return ()

    def running(self) -> Iterator[Node]:
        """Yield every node outside the file's inline tests."""
        return walk(self.root)

    def opens(self, path: str) -> bool:
        """Tell whether the code opens files and holds a string that is this path, or the end of this path.

        The name of a template is often computed, so for a file in a folder of templates the folder's name is enough.
        """
        if (folder := template_folder(path)) and any(folder in each.split("/") for each in self._strings):
            return True
        tails = (each.rpartition("}")[2] for each in self._strings)
        names = (tail for tail in tails if "." in posixpath.basename(tail)[1:])
        return any(self.resolve(name) == path or ends_path(path, name) for name in names)

    @cached_property
    def _strings(self) -> frozenset[str]:
        """List the short strings of a file that opens other files."""
        if not self.opening_calls.search(self.data):
            return frozenset()
        short = (node for node in self.running() if node.type in STRINGS and node.end_byte - node.start_byte < 300)
        return frozenset(map(unquoted, short))


class SourceReader(Protocol):
    """Each language's `syntax` package implements this protocol."""

    def read(self, path: str, data: bytes) -> ParsedSource: ...


def template_folder(path: str) -> str | None:
    """Name the folder of templates or prompts in which a document lies, unless that is part of the docs or tests."""
    found = re.fullmatch(r"(?!docs?/|tests?/|\.)(?:.*/)?(templates?|prompts?)/.*\.(?:md|txt|rst)", path)
    return found[1] if found else None


def ends_path(path: str, tail: str) -> bool:
    """Tell whether `tail`, less any leading `/` and `..`, is the last whole components of `path`."""
    words = [word for word in tail.split("/") if word not in ("", ".", "..")]
    return bool(words) and path.split("/")[-len(words) :] == words
