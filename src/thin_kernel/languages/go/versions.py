"""A Go module takes its version from its tags. Only the `require` lines of other modules repeat it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial

from thin_kernel.findings import blocked, catalogue
from thin_kernel.languages.shared.versions import (
    Copies,
    PackageManifest,
    ProjectFiles,
    VersionConventions,
    VersionLocation,
    beside,
)

_MODULE = re.compile(rb'^(?:\xef\xbb\xbf)?[ \t]*module[ \t]+"?([^\s"]+)', re.MULTILINE)
_REQUIRES = re.compile(rb"^[ \t]*require[ \t]*(?:\((?s:.*?)^[ \t]*\)|.*)", re.MULTILINE)
_REQUIREMENT = re.compile(rb'^[ \t]*(?:require[ \t]+)?"?([^\s"]+)"?[ \t]+v(\d[\w.+-]*)', re.MULTILINE)
_REPLACED_BY_FOLDER = re.compile(rb'^[ \t]*(?:replace[ \t]+)?"?([^\s"]+)"?[ \t]+=>[ \t]*"?\.', re.MULTILINE)
_MAJOR = re.compile(r"(?:^|/)v([2-9]|[1-9]\d+)\Z")


class GoVersions(VersionConventions):
    package_manifests = ("go.mod",)

    def takes_version_from_tags(self, files: ProjectFiles) -> bool:
        return "go.mod" in files.paths

    def package(self, files: ProjectFiles, path: str) -> PackageManifest | None:
        """Name a module by its folder. Go leaves a last folder such as `v2` out of the module's tags."""
        module, folder = _module(files, path), posixpath.dirname(path)
        if not module:
            return None
        short = posixpath.basename(_MAJOR.sub("", module))
        name = folder or (module if f"{short}/go.mod" in files.paths else short)
        tagged = _MAJOR.sub("", folder) if posixpath.basename(folder) == posixpath.basename(module) else folder
        return PackageManifest(path, name, (), posixpath.join(tagged, "v"))

    def pinned_siblings(self, files: ProjectFiles, packages: Sequence[PackageManifest]) -> Iterator[tuple[str, str]]:
        modules = {_module(files, package.path): package.path for package in packages}
        return ((each.path, target) for each in packages for target, _ in _pins(files, each.path, modules))

    def copies(self, files: ProjectFiles, packages: Sequence[PackageManifest]) -> Copies:
        modules = {_module(files, package.path): package.path for package in packages}
        for manifest in files.named("go.mod"):
            is_sibling = manifest == "go.mod" or manifest in modules.values()
            replaced = {modules.get(module) for module in _replaced(files, manifest)}
            yield from (pin for pin in _pins(files, manifest, modules) if is_sibling or pin[0] in replaced)


def _module(files: ProjectFiles, manifest: str) -> str:
    found = _MODULE.search(files.read(manifest))
    return found[1].decode(errors="replace") if found else ""


def _replaced(files: ProjectFiles, manifest: str) -> set[str]:
    return {module.decode(errors="replace") for module in _REPLACED_BY_FOLDER.findall(files.read(manifest))}


def _pins(files: ProjectFiles, manifest: str, modules: dict[str, str]) -> Copies:
    """Find the requirements that can move. A go.sum needs the checksum of a downloaded module, which needs its tag."""
    data, replaced = files.read(manifest), _replaced(files, manifest)
    has_checksums = beside(manifest, "go.sum") in files.paths
    for directive in _REQUIRES.finditer(data):
        for found in _REQUIREMENT.finditer(data, *directive.span()):
            module = found[1].decode(errors="replace")
            if module in modules and (module in replaced or not has_checksums):
                spelling = partial(_fitting, module)
                location = VersionLocation(files.target(manifest), found[2].decode(), *found.span(2), True, spelling)
                yield modules[module], location


def _fitting(module: str, version: str, path: str) -> str:
    """Refuse a version that Go would not accept for this module path."""
    major, suffix = version.partition(".")[0], re.search(r"[/.]v(\d+)\Z", module)
    if major not in ((suffix[1],) if suffix else ("0", "1")):
        message = f"{path} requires {module}, and Go accepts no v{version} of a module with that path."
        remedy = (
            "From v2 on, a module's path ends in its major version, such as /v2. "
            "Change the path and its imports first, or choose another version."
        )
        raise blocked(catalogue.RELEASE_BAD_VERSION, message, remedy, path=path)
    return version.partition("+")[0]
