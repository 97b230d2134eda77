"""Read a source file in whichever language it is written."""

from thin_kernel.languages.base import Lacks, language_of, languages
from thin_kernel.syntax.source import Source


def source_suffixes() -> tuple[str, ...]:
    return tuple(suffix for language in languages() for suffix in language.paths.source_suffixes)


def has_grammar(path: str) -> bool:
    return language_of(path) is not None


def read_source(path: str, data: bytes) -> Source | None:
    """Parse the file at this repository path. The result is None when its language has no grammar."""
    language = language_of(path)
    if language is None or isinstance(reader := language.syntax(), Lacks):
        return None
    return reader.read(path, data)
