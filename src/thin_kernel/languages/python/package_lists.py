"""The packages in pyproject.toml and requirements files, and in the lock files of uv, Poetry, PDM and pip."""

import re
from collections.abc import Iterator
from functools import partial

from thin_kernel.languages.python.conventions import REQUIREMENTS_FILE
from thin_kernel.languages.python.dependencies import normalised
from thin_kernel.languages.shared.locks import TOML_ENTRY, locked_packages
from thin_kernel.languages.shared.package_lists import ListedPackage, PackageReaders, in_tables, strings_with_lines

_NOT_ITS_OWN = re.compile(rf"{TOML_ENTRY}(?!\r?\nsource = . (?:editable|virtual) )", re.MULTILINE)
_REQUIREMENT = re.compile(r"\s*(\w[\w.-]*+)(?![+:/])\s*(?:\[[^]]*\])?([^;#\\]*)")
_LISTS = re.compile(
    r"project/dependencies|project/optional-dependencies/[^/]+|dependency-groups/[^/]+|build-system/requires"
    r"|tool/uv/dev-dependencies|tool/pdm/dev-dependencies/[^/]+"
)
_POETRY = re.compile(r"tool/poetry/(?:group/[^/]+/|dev-)?dependencies")


def _requirement(text: str, line: int) -> Iterator[ListedPackage]:
    if found := _REQUIREMENT.match(text):
        version = found[2].partition("--hash")[0].strip()
        yield ListedPackage(found[1], re.sub(r"\A==\s*(?=[\w.+!]+\Z)", "", version), line)


def _in_pyproject(text: str) -> Iterator[ListedPackage]:
    for key, requirement, line in strings_with_lines("toml", text):
        if _LISTS.fullmatch("/".join(key[:-1])):
            yield from _requirement(requirement, line)
    yield from in_tables(text, lambda key: bool(_POETRY.fullmatch("/".join(key))))


def _in_requirements(text: str) -> Iterator[ListedPackage]:
    """In a compiled file, the comment under a package says why it is there: a direct one comes from an input file."""
    line = 1
    for entry in re.split(r"(?m)^(?=\w)", text):
        via = entry.partition("# via")[2]
        is_direct = not via or "-r " in via or ".toml" in via
        yield from (each._replace(is_direct=is_direct) for each in _requirement(entry.partition("\n")[0], line))
        line += entry.count("\n")


READERS = PackageReaders(
    manifests={r"pyproject\.toml": _in_pyproject, REQUIREMENTS_FILE: _in_requirements},
    locks={r"(?:uv|poetry|pdm)\.lock|pylock(?:\.[^/]+)?\.toml": partial(locked_packages, _NOT_ITS_OWN)},
    identity=normalised,
)
