"""Source files, read through syntax trees."""

from importlib import import_module
from posixpath import splitext

from thin_kernel.syntax.source.model import Case, Definition, Export, Source

__all__ = ["SUFFIXES", "Case", "Definition", "Export", "Source", "has_grammar", "read_source"]

# By suffix: the package that reads it, imported with its grammar on first use.
_LANGUAGES = {
    **dict.fromkeys((".py", ".pyi"), "python"),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"), "javascript"),
    ".go": "go",
    ".rs": "rust",
    ".java": "java",
}
SUFFIXES = tuple(_LANGUAGES)


def has_grammar(path: str) -> bool:
    return splitext(path)[1] in _LANGUAGES


def read_source(path: str, data: bytes) -> Source | None:
    """The file at this repository path, or None when its language has no grammar."""
    language = _LANGUAGES.get(splitext(path)[1])
    if language is None:
        return None
    source: Source = import_module(f"{__name__}.{language}").read(path, data)
    return source
