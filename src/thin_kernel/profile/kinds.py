"""Which kind a path is: test, documentation, setting or implementation."""

import posixpath
import re
from collections.abc import Callable, Collection, Sequence
from enum import StrEnum
from pathlib import PurePosixPath
from typing import Protocol

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.base import languages
from thin_kernel.languages.sources import has_grammar, read_source, source_suffixes
from thin_kernel.profile.globs import only_exclude, path_matcher
from thin_kernel.syntax.source.parsed import template_folder

_WORD = re.compile(rb"\w+")
# git searches a file once for each word. For more words than this, splitting every file into words is quicker.
_MOST_SEARCHED_WORDS = 32


class Kind(StrEnum):
    TEST = "test"
    DOCUMENTATION = "documentation"
    SETTING = "setting"
    IMPLEMENTATION = "implementation"


class FilePatterns(Protocol):
    """These are the keys of a Profile that decide kinds. A release plan reads them without the rest, which is slow."""

    @property
    def test_file_patterns(self) -> Sequence[str]: ...

    @property
    def implementation_file_patterns(self) -> Sequence[str]: ...


class Kinds:
    """This tells the kind of each path under one Profile."""

    def __init__(self, profile: FilePatterns) -> None:
        tests, patterns = profile.test_file_patterns, profile.implementation_file_patterns
        self._is_test = _matcher(tests, layout.is_test) if tests else layout.is_test
        self._is_implementation = _matcher(patterns, _is_implementation_by_name) if patterns else None
        self.guesses_implementation = only_exclude(patterns)

    def by_name(self, path: str) -> Kind:
        if self._is_test(path):
            return Kind.DOCUMENTATION if posixpath.basename(path) == "README.md" and path.count("/") == 1 else Kind.TEST
        if self._is_implementation and self._is_implementation(path):
            return Kind.IMPLEMENTATION
        if layout.is_document(path):
            return Kind.DOCUMENTATION
        return Kind.SETTING if self._is_implementation or layout.is_setting(path) else Kind.IMPLEMENTATION

    def hidden_implementation(self, tree: Tree, paths: Collection[str]) -> set[str]:
        """Find the paths that are implementation despite their names, because the project ships or loads them."""
        suspects = {
            path
            for path in paths
            if path in tree
            and self.by_name(path) is not Kind.IMPLEMENTATION
            and not layout.is_manifest(path)
            and (not layout.is_about_the_project(path) or layout.may_be_a_template(path))
        }
        modules = {path for path in paths if self._is_module_named_as_a_manifest(tree, path)}
        if not suspects:
            return modules
        matchers = [language.paths.shipped_data(tree) for language in languages()]
        # A package ships its history and its notices for people to read.
        data = (path for path in suspects if not (layout.is_test(path) or layout.is_about_the_project(path)))
        shipped = {path for path in data if any(ships(path) for ships in matchers)}
        return modules | shipped | self._loaded(tree, suspects - shipped)

    def _is_module_named_as_a_manifest(self, tree: Tree, path: str) -> bool:
        """Such a file is implementation if one of any other name would be, in the same folder."""
        if not layout.conventions_of(path).is_mistaken_for_a_manifest(tree, path):
            return False
        return self.by_name(str(PurePosixPath(path).with_stem("module"))) is Kind.IMPLEMENTATION

    def _loaded(self, tree: Tree, suspects: set[str]) -> set[str]:
        """Find the suspects that the implementation loads. Only the files that mention a suspect are parsed."""
        loads: dict[str, set[str]] = {}
        seen, frontier = set(suspects), set(suspects)
        while frontier:
            by_word: dict[bytes, list[str]] = {}
            mentions = {path: _mentions(path) for path in frontier}
            for path, texts in mentions.items():
                for word in filter(None, map(_longest_word, texts)):
                    by_word.setdefault(word, []).append(path)
            for reader, data in tree.read_each(_code_holding(tree, set().union(*mentions.values()))):
                mentioned = {path for word in by_word.keys() & _WORD.findall(data) for path in by_word[word]}
                if (mentioned := mentioned - {reader}) and (source := read_source(reader, data)):
                    loads.setdefault(reader, set()).update(filter(source.loads, mentioned))
            frontier = {reader for reader, loaded in loads.items() if loaded and self._may_relay(reader)} - seen
            seen |= frontier
        reached: set[str] = set()
        readers = {reader for reader in loads if self.by_name(reader) is Kind.IMPLEMENTATION}
        while readers:
            readers = {path for reader in readers for path in loads.get(reader, ())} - reached
            reached |= readers
        return reached & suspects

    def _may_relay(self, path: str) -> bool:
        return self.by_name(path) is not Kind.IMPLEMENTATION and not layout.is_named_as_test(path)


def _matcher(patterns: Sequence[str], by_default: Callable[[str], bool]) -> Callable[[str], bool]:
    """Exclusions alone take paths away from the default. They do not make every other path a test."""
    matches = path_matcher(patterns)
    return (lambda path: by_default(path) and matches(path)) if only_exclude(patterns) else matches


def _is_implementation_by_name(path: str) -> bool:
    return not (layout.is_document(path) or layout.is_setting(path))


def _code_holding(tree: Tree, texts: set[str]) -> list[str]:
    """List the source files that may hold one of these texts."""
    if len(texts) > _MOST_SEARCHED_WORDS:
        return [path for path in tree.entries if has_grammar(path)]
    return tree.may_hold(texts, source_suffixes()) if texts else []


def _mentions(path: str) -> set[str]:
    """Give texts of which any file that loads this path must hold one. Only code and JSON load without a suffix."""
    folder, name = posixpath.split(path)
    stem = name.lstrip(".").partition(".")[0]
    by_folder = layout.conventions_of(path).is_imported_by_folder(path) or name == "index.json"
    last_word = re.findall(r"\w+", posixpath.basename(folder) if by_folder else stem, re.ASCII)[-1:]
    if has_grammar(path):
        return {*last_word}
    directives = (directive for language in languages() for directive in language.paths.embed_directives)
    return {name, template_folder(path) or name, *directives, *(last_word if name.endswith(".json") else ())}


def _longest_word(text: str) -> bytes:
    return max(_WORD.findall(text.encode(errors="replace")), key=len, default=b"")
