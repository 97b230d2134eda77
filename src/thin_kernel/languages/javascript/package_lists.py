"""The packages in package.json, and in the lock files of npm, pnpm and Yarn."""

import re
from collections.abc import Iterator
from functools import partial

from thin_kernel.languages.shared.locks import locked_packages
from thin_kernel.languages.shared.package_lists import ListedPackage, PackageReaders, strings_with_lines

LOCKS = ("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock")
LOCKED = re.compile(
    r'node_modules/((?:@[\w.-]+/)?[\w.-]+)": \{\s+"version": "([^"]+)"'  # npm
    r"|^  '?/?(@?[\w./-]+)@(\d[\w.+-]*)"  # pnpm
    r'|^"?(@?[\w./-]+)@.*:\r?\n  version:? "?([\w.+-]+)',  # yarn
    re.MULTILINE,
)
_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def _declared(text: str) -> Iterator[ListedPackage]:
    for key, version, line in strings_with_lines("json", text):
        if len(key) == 2 and key[0] in _GROUPS:
            yield ListedPackage(key[1], version, line)


READERS = PackageReaders(
    manifests={r"package\.json": _declared}, locks={"|".join(map(re.escape, LOCKS)): partial(locked_packages, LOCKED)}
)
