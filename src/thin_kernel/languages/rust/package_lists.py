"""The crates in Cargo.toml and Cargo.lock."""

import re
from collections.abc import Iterator
from functools import partial

from thin_kernel.languages.shared.locks import TOML_ENTRY, locked_packages
from thin_kernel.languages.shared.package_lists import ListedPackage, PackageReaders, in_tables

_TABLES = re.compile(r"(?:workspace/|target/.+/)?(?:dev-|build-)?dependencies|patch/[^/]+")
_LOCKED = re.compile(rf"{TOML_ENTRY}\r?\nsource = ", re.MULTILINE)  # The workspace's own crates have no source.


def _declared(text: str) -> Iterator[ListedPackage]:
    return in_tables(text, lambda key: bool(_TABLES.fullmatch("/".join(key))))


READERS = PackageReaders(
    manifests={r"Cargo\.toml": _declared}, locks={r"Cargo\.lock": partial(locked_packages, _LOCKED)}
)
