"""Ranges of toolchain versions, as PEP 440, Poetry and npm write them.

`packaging` and `semver` can only test a single version. A CI entry such as `3.12` or `20.x` is a range itself, so
ranges must be intersected, and then written in the one syntax that the set-up actions share.
"""

import re
from dataclasses import dataclass
from functools import reduce

Version = tuple[int, int, int]
_ZERO: Version = (0, 0, 0)
_ENDLESS: Version = (10**9, 0, 0)
_NUMBERS = r"v?(?:[x*]|\d{1,6})(?:\.(?:[x*]|\d{1,6})){0,3}"
_COMPARISON = re.compile(rf"(===?|~=|!=|[<>]=?|[=^~]?)({_NUMBERS})(?:[-.]?(?:a|b|rc|alpha|beta|dev)[.\d]*|-0)?")
_LONGEST_TEXT = 200


@dataclass(frozen=True)
class VersionRange:
    """Each of `spans` runs from a version up to, and not including, another. A range with no span is false."""

    spans: tuple[tuple[Version, Version], ...]

    def __bool__(self) -> bool:
        return bool(self.spans)

    def __and__(self, other: "VersionRange") -> "VersionRange":
        shared = {(max(a, c), min(b, d)) for a, b in self.spans for c, d in other.spans}
        return VersionRange(tuple(sorted((low, high) for low, high in shared if low < high)))

    @property
    def lowest(self) -> Version:
        return min(low for low, _ in self.spans)

    @property
    def limit(self) -> Version:
        return max(high for _, high in self.spans)

    def __str__(self) -> str:
        """Write the range as npm does, from its numbers alone."""
        return " || ".join(
            f">={dotted(low)}" + (f" <{dotted(high)}" if high != _ENDLESS else "") for low, high in self.spans
        )


def at_least(version: Version) -> VersionRange:
    return VersionRange(((version, _ENDLESS),))


ANY = at_least(_ZERO)
# A name such as `stable` stands for a release that is newer than any number, so no range with an upper limit has it.
LATEST = VersionRange((((10**7, 1, 0), (10**7, 2, 0)),))
BEFORE_LATEST = VersionRange((((10**7, 0, 0), (10**7, 1, 0)),))


def dotted(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))


def parse_range(text: str, *, pads: bool = False) -> VersionRange | None:
    """Read a range, or give None for text that is not one.

    With `pads`, `>3.8` means `>3.8.0`, as in Python. Without, it means `>=3.9.0`, as in npm.
    """
    if len(text) > _LONGEST_TEXT:
        return None
    text = re.sub(r"([^\s|]+)\s+-\s+([^\s|]+)", r">=\1 <=\2", text.lower())
    spans: list[tuple[Version, Version]] = []
    for alternative in re.split(r"\|\|?", re.sub(r"(?<=[<>=^~])\s+", "", text)):
        found = [_COMPARISON.fullmatch(word) for word in alternative.replace(",", " ").split()]
        if not found or None in found:
            return None
        spans += reduce(VersionRange.__and__, (_compared(each[1], each[2], pads) for each in found if each)).spans
    return VersionRange(tuple(spans)) & ANY


def _compared(operator: str, written: str, pads: bool) -> VersionRange:
    stated, *wildcard = re.split(r"[x*]", written)
    numbers = tuple(map(int, re.findall(r"\d+", stated)))[:3]
    if not numbers:
        return ANY
    low = _padded(numbers)
    # `==3.11` is taken for every 3.11, which is what people mean by it.
    after = _next(low if pads and not wildcard and operator in (">", "!=") else numbers)
    spans = {
        ">=": [(low, _ENDLESS)],
        ">": [(after, _ENDLESS)],
        "<": [(_ZERO, low)],
        "<=": [(_ZERO, _next(low) if pads and not wildcard else after)],
        "!=": [(_ZERO, low), (after, _ENDLESS)],
        "^": [(low, _next(numbers[: 1 if numbers[0] else 2]))],
        "~": [(low, _next(numbers[:2]))],
        "~=": [(low, _next(numbers[:-1] or numbers))],
    }
    return VersionRange(tuple(spans.get(operator, [(low, after)])))


def _padded(numbers: tuple[int, ...]) -> Version:
    major, minor, patch, *_ = (*numbers, 0, 0)
    return major, minor, patch


def _next(numbers: tuple[int, ...]) -> Version:
    return _padded((*numbers[:-1], numbers[-1] + 1))
