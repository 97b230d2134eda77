"""How alike two texts are, by the words that carry their meaning."""

import re

_COMMON = """
a add all also an and any are as at be been but by can could do does each for from given had has have if in into is it
its may must no not of on one only or shall should so than that the their then there these this to use used was when
which will with would
"""
_STOP_WORDS = frozenset(_COMMON.split())
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")


def words_of(text: str) -> set[str]:
    """Give the stems of a text's words. A script that has no spaces gives its pairs of characters."""
    pairs = {run[at : at + 2] for run in _UNSPACED.findall(text) for at in range(max(len(run) - 1, 1))}
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _UNSPACED.sub(" ", text)).lower()
    words = (word for word in re.findall(r"[^\W\d_]{2,}", spaced) if word not in _STOP_WORDS)
    return pairs | {
        re.sub(r"(?<=\w{3})(?:ations?|ings?|ed|ers?|ies|es|ions?|ly|y|s|e)\Z", "", word)[:6] for word in words
    }


def likeness(one: str, other: str) -> float:
    """Give the share of their words that two texts have in common, from 0 to 1."""
    first, second = words_of(one), words_of(other)
    return 2 * len(first & second) / (len(first) + len(second)) if first and second else float(one == other)
