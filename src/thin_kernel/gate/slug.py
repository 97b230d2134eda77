"""Slugs: from an English title to the one name that its branch and worktree may have."""

import re
import unicodedata

from thin_kernel.findings import blocked, catalogue

MAX_LENGTH = 60

_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ħ": "h", "\u0131": "i"}
    | dict.fromkeys("'\u2019\u02bc\u00ad", "")
)
_FILLER = """
a about again all an and another any are as at be by for from in into is it its just me more my no of on or other our
so some that the these this those to up v we with
"""
_NUMBERS = """
one two three four five six seven eight nine ten first second third last next final st nd rd th
"""
_GENERIC = """
add adjust attempt bar baz branch bug bugfix change chore clean cleanup code commit create dev do doc done draft edit
error feat feature file finish fix fixup foo general hotfix impl implement implementation improve improvement issue
item job main make master minor misc miscellaneous modify new number num part patch phase pr problem progress quick
refactor round simple small stage step story stuff subtask task tbd temp test thing ticket tmp todo try tweak untitled
update various version wip work xxx
"""
_EMPTY_WORDS = frozenset((_FILLER + _NUMBERS + _GENERIC).split())
_ENDINGS = ("", "s", "es", "d", "ed", "ing")
_BETTER = "Say in English what changes and where, as in 'Round cart totals to whole cents'."


def slug_of(title: str) -> str:
    """Give a title's slug, or raise a Refusal when the title cannot name a branch."""
    bare = "".join(character for character in title if unicodedata.category(character) != "So")
    decomposed = unicodedata.normalize("NFKD", bare).casefold().translate(_LETTERS)
    folded = "".join(character for character in decomposed if not unicodedata.combining(character))
    if any(character.isalnum() and not character.isascii() for character in folded):
        message = f"'{title[:200]}' has words in another script, which a slug would lose."
        raise blocked(catalogue.SLUG_NOT_ENGLISH, message, _BETTER)
    slug = "-".join(re.findall(r"[a-z0-9]+", folded))
    if len(slug) > MAX_LENGTH:
        slug = slug[: MAX_LENGTH + 1].rpartition("-")[0]
    if says_nothing(slug):
        message = f"'{title[:200]}' says nothing about the work, in its first {MAX_LENGTH} characters."
        raise blocked(catalogue.SLUG_MEANINGLESS, message, _BETTER)
    return slug


def says_nothing(slug: str) -> bool:
    return all(map(_is_empty, re.split("[-.]", slug)))


def branch_name(type: str, slug: str) -> str:
    return f"{type}/{slug}"


def worktree_path(slug: str) -> str:
    return f".worktree/{slug}"


def _is_empty(word: str) -> bool:
    if len(word) <= 1:
        return True
    letters = re.sub(r"\A\d+|\d+[a-z]?\Z", "", word)
    stems = {letters.removesuffix(ending) for ending in _ENDINGS if len(letters) - len(ending) >= 3} | {letters}
    return not letters or not _EMPTY_WORDS.isdisjoint(stems | {f"{stem}e" for stem in stems - {letters}})
