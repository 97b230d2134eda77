"""The names of Rust's files and tools."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from thin_kernel.languages.shared.paths import PathConventions
from thin_kernel.languages.shared.tools import FailureMessages, Skill, ToolConventions

if TYPE_CHECKING:
    pass


class RustPaths(PathConventions):
    source_suffixes = (".rs",)
    test_names = (r"tests?\.rs", r"[^/]*_tests?\.rs")
    manifests = (r"Cargo\.toml",)
    tool_settings = (r"(?:rustfmt|clippy|deny|rust-toolchain)\.toml", "rust-toolchain")
    build_caches = ("target/",)

    def is_imported_by_folder(self, path: str) -> bool:
        return posixpath.basename(path) == "mod.rs"


class RustTools(ToolConventions):
    failures = FailureMessages(network=("failed to lookup address information",))
    skills = (Skill("rust", r"\.rs|Cargo\.toml", "strong"),)
