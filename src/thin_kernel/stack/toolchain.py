"""What a CI job must set up before it can run a tree's tests."""

import hashlib
from collections.abc import Callable, Mapping

from thin_kernel.findings import Finding
from thin_kernel.git.trees import Tree
from thin_kernel.languages.base import languages, provided
from thin_kernel.languages.shared.manifests import files_named
from thin_kernel.languages.shared.toolchain.choice import choose
from thin_kernel.languages.shared.toolchain.files import project_folders
from thin_kernel.results.toolchain import DownloadCache, Toolchain, ToolchainResult


def toolchain_of(tree: Tree, given: Callable[[str], str | None]) -> ToolchainResult:
    """`given` answers with the version that a workflow's input asks for, by the toolchain's name. That version wins."""
    notes: list[Finding] = []
    toolchains: dict[str, Toolchain] = {}
    managers: list[str] = []
    cached: list[str] = []
    keyed_on: list[str] = []
    for toolchain in provided(language.toolchain() for language in languages()):
        folders = project_folders(tree, toolchain)
        if version := given(toolchain.name):
            toolchains[toolchain.name] = Toolchain(version, "input")
        elif toolchain.is_used(tree, folders):
            choice = choose(tree, toolchain)
            toolchains[toolchain.name] = Toolchain(
                choice.version, choice.source, toolchain.fallback(choice.version or "")
            )
            notes += choice.notes
        else:
            continue
        managers += toolchain.package_managers(tree)
        cached += toolchain.download_caches(tree, folders)
        keyed_on += files_named(tree, *toolchain.manifests, *toolchain.lock_files)
    cache = DownloadCache(_cache_key(tree, keyed_on, toolchains), cached) if cached else None
    return ToolchainResult(tuple(notes), toolchains, managers, cache)


def _cache_key(tree: Tree, paths: list[str], toolchains: Mapping[str, Toolchain]) -> str:
    parts = [*(tree.entries[path].id for path in paths), *(each.version for each in toolchains.values())]
    return f"thin-kernel-downloads-{hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]}"
