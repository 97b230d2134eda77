"""One key of the Profile, for a command that must not wait for the whole Profile to load."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from thin_kernel.git.trees import Tree
from thin_kernel.profile import lines
from thin_kernel.syntax.markdown import Section

Value = TypeVar("Value")


def stated(tree: Tree, key: str, read: Callable[[str], Value]) -> Value | None:
    section = _section(tree)
    settings = list(lines.settings_in(section.items, (key,))) if section else []
    setting = lines.by_key(settings, (key,), lines.PROFILE_PATH).get(key)
    if setting is None:
        return None
    try:
        return read(setting.value)
    except ValueError as error:
        raise lines.bad_value(setting, str(error), lines.PROFILE_PATH) from None


@lru_cache(maxsize=2)
def _section(tree: Tree) -> Section | None:
    return lines.section_in(lines.document_in_tree(tree), lines.PROFILE_PATH)
