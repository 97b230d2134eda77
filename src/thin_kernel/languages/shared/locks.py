"""Compare what a change locks with what is installed."""

import re
from collections.abc import Callable, Iterable, Iterator

from thin_kernel.languages.shared.environment import TreeContext
from thin_kernel.languages.shared.package_lists import ListedPackage, numbered

TOML_ENTRY = r'^name = "([^"]+)"\r?\nversion = "([^"]+)"'


def outdated(
    context: TreeContext, locks: Iterable[str], entry: re.Pattern[str], installed: Callable[[str], str | None]
) -> list[str]:
    """Describe each package whose version the change moves, and that is installed at none of its locked versions.

    `entry` matches one package in a lock file, and its groups that take part are the name and the version.
    """
    found = []
    for path in locks:
        old, new = (_versions(entry, tree.text(path)) for tree in (context.base, context.head))
        for name, versions in new.items():
            if versions != old.get(name) and (version := installed(name)) and version not in versions:
                found.append(f"{name} {version} (locked: {', '.join(sorted(versions))})")
    return list(dict.fromkeys(found))


def locked_packages(entry: re.Pattern[str], lock: str) -> Iterator[ListedPackage]:
    """Yield each package that `entry` matches. Its groups that take part are the name and the version."""
    for line, found in numbered(entry, lock):
        name, version = filter(None, found.groups())
        yield ListedPackage(name, version, line, is_direct=False)


def _versions(entry: re.Pattern[str], lock: str) -> dict[str, set[str]]:
    versions: dict[str, set[str]] = {}
    for package in locked_packages(entry, lock):
        versions.setdefault(package.name, set()).add(package.version)
    return versions
