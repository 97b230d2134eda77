"""The result of `toolchain`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from thin_kernel.findings import Verdict


@dataclass(frozen=True)
class Toolchain:
    """`version` is what to ask the set-up action for, or null for the runner's own.

    `source` is the file that decided, `input` or `default`. `fallback` is for when `version` has no build.
    """

    version: str | None
    source: str
    fallback: str | None = None


@dataclass(frozen=True)
class DownloadCache:
    """These are the key and the path patterns for actions/cache."""

    key: str
    paths: Sequence[str]


@dataclass(frozen=True)
class ToolchainResult(Verdict):
    """`toolchains` has an entry for each of `python`, `node`, `go`, `rust` and `java` that the project uses."""

    toolchains: Mapping[str, Toolchain] | None = None
    package_managers: Sequence[str] | None = None
    download_cache: DownloadCache | None = None
