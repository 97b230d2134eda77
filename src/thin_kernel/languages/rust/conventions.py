"""The names of Rust's files and tools."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from thin_kernel.languages.shared.paths import PathConventions
from thin_kernel.languages.shared.tools import FailureMessages, Skill, ToolConventions

if TYPE_CHECKING:
    from thin_kernel.git.trees import Tree

_SET_UP_RUST = """\
- name: Set up Rust
  env:
    VERSION: $version
  run: rustup toolchain install --no-self-update "$VERSION" && rustup default "$VERSION"
"""
_EXAMPLE = re.compile(r"(?:^|/)(?:examples|benches)/[^/]+(?:/main)?\.rs\Z")


class RustPaths(PathConventions):
    source_suffixes = (".rs",)
    test_names = (r"tests?\.rs", r"[^/]*_tests?\.rs")
    manifests = (r"Cargo\.toml",)
    tool_settings = (r"(?:rustfmt|clippy|deny|rust-toolchain)\.toml", "rust-toolchain")
    build_caches = ("target/",)
    names_without_imports = True

    def is_imported_by_folder(self, path: str) -> bool:
        return posixpath.basename(path) == "mod.rs"

    def is_importable(self, tree: Tree, path: str, name: str) -> bool:
        from thin_kernel.languages.rust.visibility import is_importable

        return is_importable(tree, path, name)

    def stand_in(self, path: str) -> bytes | None:
        return b"//! An example.\nfn main() {}\n" if _EXAMPLE.search(path) else None


class RustTools(ToolConventions):
    runtimes = ("rust",)
    failures = FailureMessages(network=("failed to lookup address information", "Could not resolve host"))
    skills = (Skill("rust", r"\.rs|Cargo\.toml", "strong"),)

    def ci_steps(self, tree: Tree, words: Collection[str]) -> Iterator[str]:
        from thin_kernel.languages.rust.toolchain import TOOLCHAIN
        from thin_kernel.languages.shared.toolchain.steps import set_up_step

        if "cargo" in words or "Cargo.toml" in tree:
            yield from set_up_step(tree, TOOLCHAIN, _SET_UP_RUST)
