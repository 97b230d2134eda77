"""The version of a Python project: written out, or taken from an attribute or a file."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from thin_kernel.findings import Refusal
from thin_kernel.languages.python import workspace
from thin_kernel.languages.python.assignments import assigned_strings
from thin_kernel.languages.python.spelling import as_numbers, as_written
from thin_kernel.languages.shared.versions import (
    Copies,
    PackageManifest,
    ProjectFiles,
    VersionConventions,
    VersionLocation,
    beside,
    unusable,
)
from thin_kernel.languages.shared.workspaces import moving_with

_ATTRIBUTES = ("__version__", "VERSION", "version")
_USUAL_MODULES = ("__init__", "__version__", "_version", "version", "__about__")
_DYNAMIC = ("tool", "setuptools", "dynamic", "version")
_NAMES_A_FILE = ((*_DYNAMIC, "file"), (*_DYNAMIC, "file", "0"), ("tool", "hatch", "version", "path"))
_FROM_TAGS = re.compile(rb"(?:poetry|uv)[-_]dynamic[-_]versioning")
_MAY_USE_TAGS = re.compile(rb"scm|versioneer|vcs|git.?versioning")
_FROM_ELSEWHERE = re.compile(_MAY_USE_TAGS.pattern + rb"|versioningit|dunamai|\bpbr\b|maturin")
_SETUP_ARGUMENT = re.compile(rb"\bsetup\((?s:.*)\bversion\s*=")
_TUPLE = re.compile(rb"(?im)^(\w*version\w*)(?: *:[^=\n]+)? *= *\( *(\d+, *\d+, *\d+),? *\)")
_MOST_IMPORTS = 3


class PythonVersions(VersionConventions):
    manifests = ("pyproject.toml", "setup.cfg", "setup.py")
    package_manifests = ("pyproject.toml",)
    source_reader = assigned_strings

    def locations(self, files: ProjectFiles, path: str) -> list[VersionLocation] | None:
        readers = {"pyproject.toml": in_pyproject, "setup.py": in_setup_py, "setup.cfg": in_setup_cfg}
        if read := readers.get(posixpath.basename(path)):
            return read(files, path)
        return in_module(files, path) if path.endswith(".py") else None

    def manifest_of_lock(self, name: str) -> str | None:
        return "pyproject.toml" if name == "uv.lock" else None

    def may_use_tags(self, name: str) -> bool:
        return name in (*self.manifests, "uv.lock")

    def takes_version_from_tags(self, files: ProjectFiles) -> bool:
        return "version" in files.listed("pyproject.toml", "project", "dynamic")

    def modules_with_a_version(self, files: ProjectFiles) -> Iterator[str]:
        return usual_modules(files)

    def computes_version(self, files: ProjectFiles, path: str) -> bool:
        manifests = [beside(path, name) for name in self.manifests]
        texts = b"".join(map(files.read, manifests))
        if path not in manifests or _FROM_TAGS.search(texts) or _FROM_ELSEWHERE.search(texts):
            return False
        is_wanted = "version" in files.listed(path, "project", "dynamic") or _SETUP_ARGUMENT.search(files.read(path))
        is_stated = any(self.locations(files, each) for each in manifests if each in files.paths)
        return bool(is_wanted) and not is_stated

    def package(self, files: ProjectFiles, path: str) -> PackageManifest | None:
        name, locations = workspace.name_of(files, path), _own(files, path)
        is_dynamic = "version" in files.listed(path, "project", "dynamic")
        return PackageManifest(path, name, locations) if name and (locations or is_dynamic) else None

    def read_with_packages(self, files: ProjectFiles, manifests: Sequence[str]) -> Iterator[str]:
        dynamic = [path for path in manifests if "version" in files.listed(path, "project", "dynamic")]
        yield from (beside(path, files.text(path, *key)) for path in dynamic for key in _NAMES_A_FILE)
        folders = "|".join(re.escape(path.removesuffix("pyproject.toml")) for path in dynamic)
        shape = re.compile(rf"(?:{folders})(?:src/)?\w+/(?:{'|'.join(_USUAL_MODULES)})\.py")
        yield from filter(shape.fullmatch, files.paths if dynamic else ())

    def pinned_siblings(self, files: ProjectFiles, packages: Sequence[PackageManifest]) -> Iterator[tuple[str, str]]:
        return workspace.pinned_siblings(files, [package.path for package in packages])

    def copies(self, files: ProjectFiles, packages: Sequence[PackageManifest]) -> Copies:
        return workspace.copies(files, [package.path for package in packages])


def in_pyproject(files: ProjectFiles, path: str) -> list[VersionLocation]:
    versions = {path: _own(files, path)}
    if not versions[path] and workspace.name_of(files, path):
        return []
    everyone = workspace.around(files, [path])
    files.preload(everyone)
    for member in everyone:
        with suppress(Refusal):  # a member whose version cannot be read does not share this one
            versions[member] = _own(files, member)
    moving = moving_with(path, versions, ())
    locations = [location for each in moving.values() for location in each]
    if not versions[path] and len({location.text for location in locations}) > 1:
        return []  # a root that only gathers members with versions of their own
    return locations and [*locations, *(location for _, location in workspace.copies(files, list(moving)))]


def _own(files: ProjectFiles, path: str) -> list[VersionLocation]:
    if _FROM_TAGS.search(files.read(path)):
        return []
    locations = files.version(path, "project", "version") + files.version(path, "tool", "poetry", "version")
    return _as_python(locations or _dynamic(files, path))


def in_setup_cfg(files: ProjectFiles, path: str) -> list[VersionLocation]:
    directive, _, name = (part.strip() for part in files.text(path, "metadata", "version").partition(":"))
    if directive == "attr":
        return _as_python(_attribute(files, path, name))
    return _as_python(
        files.bare(beside(path, name)) if directive == "file" else files.version(path, "metadata", "version")
    )


def in_module(files: ProjectFiles, path: str) -> list[VersionLocation]:
    keys = [("setup", "version"), *((name,) for name in _ATTRIBUTES)]
    return _as_python(next(filter(None, (files.version(path, *key) for key in keys)), []) or _joined(files, path))


def _joined(files: ProjectFiles, path: str) -> list[VersionLocation]:
    """Find the three numbers that `__version__` is made of, as in `".".join(map(str, version_info))`."""
    data = files.read(path)
    for found in _TUPLE.finditer(data):
        joined = rb"""["']\.["']\.join\(.*\b%s[])]+""" % found[1]
        formatted = rb"""["']%%[sd]\.%%[sd]\.%%[sd]["'] *%% *%s""" % found[1]
        if re.search(rb"(?m)^__version__[^=\n]*= *(?:%s|%s)\s*(?:#.*)?$" % (joined, formatted), data):
            version = ".".join(re.findall(r"\d+", found[2].decode()))
            return [VersionLocation(files.target(path), version, *found.span(2), spelling=as_numbers)]
    return []


def in_setup_py(files: ProjectFiles, path: str) -> list[VersionLocation]:
    """Find the version in setup.py. One that is computed from a `__version__` is taken to be its package's."""
    locations, text = in_module(files, path), files.read(path)
    if locations or "/" in path or b"__version__" not in text or _MAY_USE_TAGS.search(text):
        return locations
    return [location for module in usual_modules(files) for location in in_module(files, module)]


def usual_modules(files: ProjectFiles) -> Iterator[str]:
    """List the modules in which a package at the root may repeat the version as `__version__`."""
    shape = re.compile(rf"(?:src/)?(?!tests?/)\w+/(?:{'|'.join(_USUAL_MODULES)})\.py")
    return (path for path in files.paths if shape.fullmatch(path) and files.version(path, "__version__"))


def _dynamic(files: ProjectFiles, path: str) -> list[VersionLocation]:
    if attribute := files.text(path, *_DYNAMIC, "attr"):
        return _attribute(files, path, attribute)
    for key in _NAMES_A_FILE:
        if name := files.text(path, *key):
            return files.bare(beside(path, name)) or in_module(files, beside(path, name))
    if files.text(path, "tool", "pdm", "version", "source") == "file":
        return in_module(files, beside(path, files.text(path, "tool", "pdm", "version", "path")))
    if "flit" in files.text(path, "build-system", "build-backend"):
        module = files.text(path, "tool", "flit", "module", "name") or files.text(path, "project", "name")
        return _attribute(files, path, f"{module.replace('-', '_')}.__version__")
    return []


def _attribute(files: ProjectFiles, manifest: str, dotted: str) -> list[VersionLocation]:
    """Find the string that `package.module.name` holds, following `from … import name`."""
    module, _, name = dotted.rpartition(".")
    for _ in range(_MOST_IMPORTS):
        stems = (beside(manifest, f"{root}/{module.replace('.', '/')}") for root in (".", "src", "lib", "python"))
        candidates = (f"{stem}{ending}" for stem in stems for ending in ("/__init__.py", ".py"))
        tails = tuple(f"/{module.replace('.', '/')}{ending}" for ending in ("/__init__.py", ".py"))
        path = next((path for path in candidates if path in files.paths), "")
        path = path or min((path for path in files.paths if path.endswith(tails)), key=len, default="")
        imported = re.search(
            rf"(?m)^from +(\.?)([\w.]+) +import\b(?:[^\n(]*|\s*\([^)]*)\b{re.escape(name)}\b",
            files.read(path).decode("utf-8-sig", errors="replace"),
        )
        stated = files.version(path, name) or (_joined(files, path) if name == "__version__" else [])
        if path and not (stated or imported or _MAY_USE_TAGS.search(files.read(manifest))):
            raise unusable(path, f"{manifest} takes the version from its {name}, which is not written out")
        if stated or not imported:
            return stated
        package = module if path.endswith("/__init__.py") else module.rpartition(".")[0]
        module = f"{package}.{imported[2]}" if imported[1] else imported[2]
    return []


def _as_python(locations: list[VersionLocation]) -> list[VersionLocation]:
    return [replace(location, spelling=location.spelling or as_written) for location in locations]
