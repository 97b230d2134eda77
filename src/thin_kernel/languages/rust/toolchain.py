"""Which Rust a project is tested with."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.manifests import table
from thin_kernel.languages.shared.toolchain.ci import Step
from thin_kernel.languages.shared.toolchain.conventions import Request, Statement, ToolchainConventions
from thin_kernel.languages.shared.toolchain.files import lines_of, stated, toml_of
from thin_kernel.languages.shared.toolchain.ranges import LATEST, VersionRange, parse_range

_CHANNEL = re.compile(r"(?:(?P<number>1\.\d+(?:\.\d+)?)|stable|beta|nightly)(?:-\d{4}-\d\d-\d\d)?(?![^-])", re.ASCII)
_RUSTUP = re.compile(r"\brustup (?:default|override set) (\S+)")


class RustToolchain(ToolchainConventions):
    name = "rust"
    title = "Rust"
    manifests = ("Cargo.toml",)
    oldest = (1, 70, 0)
    version_manager_names = ("rust",)
    lock_files = ("Cargo.lock",)
    takes_ranges = False

    def pins(self, tree: Tree, folder: str) -> Iterator[Statement]:
        """The file with no suffix holds either TOML or a bare channel."""
        for path in (posixpath.join(folder, name) for name in ("rust-toolchain", "rust-toolchain.toml")):
            if document := toml_of(tree, path):
                yield from stated(table(document, "toolchain").get("channel"), path)
            else:
                yield from (Statement(line, path) for line in lines_of(tree, path)[:1])

    def requirements(self, tree: Tree, folder: str) -> Iterator[Statement]:
        manifest = toml_of(tree, path := posixpath.join(folder, "Cargo.toml"))
        for package in (table(manifest, "package"), table(manifest, "workspace", "package")):
            yield from stated(package.get("rust-version"), path)

    def set_up_by(self, steps: Sequence[Step]) -> Iterator[str]:
        """A job that runs `cargo test` and chooses no toolchain gets the runner's, which is stable."""
        chosen = [version for step in steps for version in _chosen_by(step)]
        yield from chosen or ["stable" for step in steps if "cargo test" in step.run]

    def read_version(self, text: str) -> Request | None:
        if not (channel := _CHANNEL.match(text)):
            return None
        range = parse_range(channel["number"] or "") or LATEST
        return Request(channel[0], range, usual=not text.startswith(("beta", "nightly")))

    def read_range(self, text: str) -> VersionRange | None:
        return parse_range(f">={text}")

    def spell(self, range: VersionRange) -> str:
        return "stable"

    def download_caches(self, tree: Tree, folders: Sequence[str]) -> list[str]:
        return ["~/.cargo/registry/cache"]


def _chosen_by(step: Step) -> list[str]:
    if "toolchain" in step.inputs:
        return [each.strip() for each in step.inputs["toolchain"].split(",")]
    action, _, ref = step.uses.partition("@")
    return [ref] if action == "dtolnay/rust-toolchain" else _RUSTUP.findall(step.run)


TOOLCHAIN = RustToolchain()
