"""`risk exemptions`: a maintainer's standing consent, by category and path."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import get_args

from thin_kernel.profile import values
from thin_kernel.profile.globs import path_matcher
from thin_kernel.results.gate import RiskCategory

NEVER_EXEMPT = ("policy", "secrets", "declared")
_EXAMPLE = "write each as category=glob, such as auth=src/login/**"
_CATEGORY = "|".join(name.replace("-", "[- _]") for name in get_args(RiskCategory))
_ENTRY = re.compile(rf"(?:risk-)?({_CATEGORY})(?:\s*(?:[=:]|->|\u2192)\s*|\s+(?:(?:in|for|on)\b\s*)?|\Z)(.*)", re.I)


def read_exemptions(typed: str) -> tuple[str, ...]:
    """Read a list of `category=glob`. Further globs share the category before them, and none means every path."""
    globs: dict[str, list[str]] = {}
    category = None
    for item in values.items(typed):
        if entry := _ENTRY.fullmatch(item):
            category, item = re.sub("[ _]", "-", entry[1].lower()), entry[2]
            globs.setdefault(category, [])
        elif item.lower() in ("none", "=", ":", "in", "for", "on"):
            continue
        elif category is None or re.match(r"[\w -]+[=:]", item):
            raise ValueError(f"{_EXAMPLE}, where a category is one of {', '.join(get_args(RiskCategory))}")
        globs[category] += values.globs(item)
    return tuple(f"{category}={glob}" for category, own in globs.items() for glob in own or ["**"])


@lru_cache(maxsize=4)
def exemption_matcher(exemptions: tuple[str, ...]) -> Callable[[str, str], bool]:
    """Give a test for whether a category of risk is exempt at a path."""
    pairs = [entry.partition("=")[::2] for entry in exemptions]
    matchers = {
        category: path_matcher([glob for other, glob in pairs if other == category])
        for category, _ in pairs
        if category not in NEVER_EXEMPT
    }
    return lambda category, path: category in matchers and matchers[category](path)
