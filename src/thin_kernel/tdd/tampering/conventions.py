"""Each language's conventions for the tampering rules."""

from functools import cache

from thin_kernel.languages.base import Lacks, language_of, languages
from thin_kernel.languages.shared.tampering import TamperingConventions

_UNKNOWN = TamperingConventions()


def conventions_of(path: str) -> TamperingConventions:
    """Return the conventions of a source file's language. Any other file gets ones that recognise nothing."""
    language = language_of(path)
    return _by_language().get(language.name, _UNKNOWN) if language else _UNKNOWN


def all_conventions() -> list[TamperingConventions]:
    return list(_by_language().values())


@cache
def _by_language() -> dict[str, TamperingConventions]:
    offered = {language.name: language.tampering() for language in languages()}
    return {name: conventions for name, conventions in offered.items() if not isinstance(conventions, Lacks)}
