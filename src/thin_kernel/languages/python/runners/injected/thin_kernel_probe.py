"""Instrumented code calls this module to say that a statement runs, and to ask whether a mutant is switched on."""

from __future__ import annotations

import operator
import os
from numbers import Number
from typing import Any

TEST_VARIABLE = "THIN_KERNEL_TEST"  # tells a subprocess which test started it
FOLDER = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "probes")
_OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
_DEEPEST = 4

# Tests may patch `os` or close every descriptor, so the functions are taken now and the file is opened for each line.
_open, _write, _close, _environ = os.open, os.write, os.close, os.environ
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT
_HITS = os.path.join(FOLDER, "hits")
_test = _environ.get(TEST_VARIABLE, "\t")
_seen: set[int] = set()


def _read_active() -> set[int]:
    with open(os.path.join(FOLDER, "active"), encoding="ascii") as file:
        return set(map(int, file.read().split()))


_active = _read_active()
on = _active.__contains__


def switch_on(numbers: list[int]) -> None:
    """Switch mutants on in this process, and in those that it starts."""
    with open(os.path.join(FOLDER, "active"), "w", encoding="ascii") as file:
        file.write(" ".join(map(str, numbers)))
    _active.clear()
    _active.update(numbers)


def enter_test(path: str = "", name: str = "") -> None:
    """Credit the hits from now on to this test. With no test, they may matter to any."""
    global _test
    _test = _environ[TEST_VARIABLE] = f"{path}\t{name}"
    _seen.clear()


def hit(number: int) -> None:
    if number not in _seen:
        _seen.add(number)
        file = _open(_HITS, _APPEND)
        _write(file, f"{number}\t{_test}\n".encode("utf-8", "replace"))
        _close(file)


def calculate(number: int, left: Any, sign: str, other_sign: str, right: Any) -> Any:
    """Calculate with another operator if both sides are numbers. A hit says that the fault was really made."""
    if isinstance(left, Number) and isinstance(right, Number):
        hit(number)
        return _OPERATORS[other_sign](left, right)
    return _OPERATORS[sign](left, right)


def alter(number: int, value: Any, thoroughly: int) -> Any:
    """Give another value of the same type and shape, or the same value if its type is not a plain one."""
    other = _altered(value, bool(thoroughly), _DEEPEST)
    if other is not value:
        hit(number)
    return other


def _altered(value: Any, thoroughly: bool, depth: int) -> Any:
    kind = type(value)
    if kind is bool:
        return not value
    if kind in (int, float) or kind.__name__ in ("Decimal", "Fraction"):
        return value * 2 + 1 if thoroughly and value != -1 else value + 1
    if kind in (str, bytes):
        mark = "XX" if kind is str else b"XX"
        return mark if thoroughly and value != mark else value + mark
    if kind not in (list, tuple, dict, set, frozenset) or not depth:
        return value
    entries = list(value.values() if kind is dict else value)
    is_altered = False
    for at in reversed(range(len(entries))):
        other = _altered(entries[at], thoroughly, depth - 1)
        is_altered, entries[at] = is_altered or other is not entries[at], other
        if is_altered and not thoroughly:
            break
    if not is_altered:
        return value
    return {key: entries[at] for at, key in enumerate(value)} if kind is dict else kind(entries)
