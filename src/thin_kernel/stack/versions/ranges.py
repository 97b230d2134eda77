"""The upper bound of a version requirement, as package managers write one."""

import re

_COMPARATOR = re.compile(r"(?P<operator>[<>=!~^]*)\s*v?(?P<numbers>\d+(?:\.\d+){0,2})(?P<wildcard>\.[xX*])?[\w.+*-]*")


def is_within_its_bound(version: str, requirement: str) -> bool:
    """Say whether a version is under a requirement's upper bound. A lower bound is not looked at."""
    numbers = _numbers(re.split("[-+]", version)[0])
    alternatives = (_COMPARATOR.finditer(each) for each in requirement.split("||"))
    return any(all(_admits(comparator, numbers) for comparator in each) for each in alternatives)


def _admits(comparator: re.Match[str], version: list[int]) -> bool:
    operator, bound = comparator["operator"], _numbers(comparator["numbers"])
    if operator == "<":
        return version[: len(bound)] < bound
    if operator == "^":
        bound = bound[: 1 + next((at for at, number in enumerate(bound) if number), len(bound))]
    elif operator in ("~", "~="):
        bound = bound[:2] if operator == "~" else bound[:-1]
    elif operator != "<=" and not (comparator["wildcard"] and operator in ("", "=", "==")):
        return True
    return version[: len(bound)] <= bound


def _numbers(text: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", text)[:3]]
