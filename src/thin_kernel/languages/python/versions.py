"""The version of a Python project: written out, or taken from an attribute or a file."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from packaging.utils import canonicalize_name

from thin_kernel.findings import blocked, catalogue
from thin_kernel.languages.python.assignments import assigned_strings
from thin_kernel.languages.shared.versions import (
    ProjectFiles,
    VersionConventions,
    VersionLocation,
    beside,
    normalised,
    unusable,
)

_ATTRIBUTES = ("__version__", "VERSION", "version")
_USUAL_MODULES = ("__init__", "__version__", "_version", "version", "__about__")
_DYNAMIC = ("tool", "setuptools", "dynamic", "version")
_FROM_TAGS = re.compile(rb"(?:poetry|uv)[-_]dynamic[-_]versioning")
_MAY_USE_TAGS = re.compile(rb"scm|versioneer|vcs|git.?versioning")
_MOST_IMPORTS = 3


class PythonVersions(VersionConventions):
    manifests = ("pyproject.toml", "setup.cfg", "setup.py")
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


def in_pyproject(files: ProjectFiles, path: str) -> list[VersionLocation]:
    if _FROM_TAGS.search(files.read(path)):
        return []
    locations = files.version(path, "project", "version") + files.version(path, "tool", "poetry", "version")
    locations = _as_python(locations or _dynamic(files, path))
    return locations and [*locations, *_locked(files, path)]


def in_setup_cfg(files: ProjectFiles, path: str) -> list[VersionLocation]:
    directive, _, name = (part.strip() for part in files.text(path, "metadata", "version").partition(":"))
    if directive == "attr":
        return _as_python(_attribute(files, path, name))
    return _as_python(
        files.bare(beside(path, name)) if directive == "file" else files.version(path, "metadata", "version")
    )


def in_module(files: ProjectFiles, path: str) -> list[VersionLocation]:
    keys = [("setup", "version"), *((name,) for name in _ATTRIBUTES)]
    return _as_python(next(filter(None, (files.version(path, *key) for key in keys)), []))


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
    for key in ((*_DYNAMIC, "file"), (*_DYNAMIC, "file", "0"), ("tool", "hatch", "version", "path")):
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
        elsewhere = sorted((path for path in files.paths if path.endswith(tails)), key=len)
        path = next((path for path in (*candidates, *elsewhere) if path in files.paths), "")
        imported = re.search(
            rf"(?m)^from +(\.?)([\w.]+) +import\b(?:[^\n(]*|\s*\([^)]*)\b{re.escape(name)}\b",
            files.read(path).decode("utf-8-sig", errors="replace"),
        )
        if path and not (files.version(path, name) or imported or _MAY_USE_TAGS.search(files.read(manifest))):
            raise unusable(path, f"{manifest} takes the version from its {name}, which is not written out")
        if files.version(path, name) or not imported:
            return files.version(path, name)
        package = module if path.endswith("/__init__.py") else module.rpartition(".")[0]
        module = f"{package}.{imported[2]}" if imported[1] else imported[2]
    return []


def _locked(files: ProjectFiles, manifest: str) -> Iterator[VersionLocation]:
    name = canonicalize_name(files.text(manifest, "project", "name"))
    for lock in files.nearest(posixpath.dirname(manifest), "uv.lock"):
        local = {key[:2] for key in files.scalars(lock) if key[2:] in (("source", "editable"), ("source", "virtual"))}
        for location in files.locked(lock, [name], local.__contains__):
            yield replace(location, spelling=_in_normal_form)


def _as_python(locations: list[VersionLocation]) -> list[VersionLocation]:
    return [replace(location, spelling=_as_written) for location in locations]


def _as_written(version: str, path: str) -> str:
    """Keep a version's spelling, once it is known that Python reads it as the same version."""
    _in_normal_form(version, path)
    return version


def _in_normal_form(version: str, path: str) -> str:
    spelled = normalised(version)
    # Python reads 1.0.0-1 as a release that comes after 1.0.0.
    if not spelled or ".post" in spelled:
        message = f"Python's tools would not read {version} in {path} as that version."
        remedy = "Write a prerelease as 1.2.0-alpha.1, 1.2.0-beta.1 or 1.2.0-rc.1."
        raise blocked(catalogue.RELEASE_BAD_VERSION, message, remedy, path=path)
    return spelled
