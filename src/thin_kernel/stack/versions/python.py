"""The version of a Python project: written out, or taken from an attribute or a file."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from packaging.utils import canonicalize_name

from thin_kernel.stack.versions.model import Files, Spot, beside, unusable

_ATTRIBUTES = ("__version__", "VERSION", "version")
_USUAL_MODULES = ("__init__", "__version__", "_version", "version", "__about__")
_DYNAMIC = ("tool", "setuptools", "dynamic", "version")
_FROM_TAGS = re.compile(rb"(?:poetry|uv)[-_]dynamic[-_]versioning")
_MAY_USE_TAGS = re.compile(rb"scm|versioneer|vcs|git.?versioning")
_MOST_IMPORTS = 3


def in_pyproject(files: Files, path: str) -> list[Spot]:
    if _FROM_TAGS.search(files.read(path)):
        return []
    spots = files.version(path, "project", "version") + files.version(path, "tool", "poetry", "version")
    spots = _as_python(spots or _dynamic(files, path))
    return spots and [*spots, *_locked(files, path)]


def in_setup_cfg(files: Files, path: str) -> list[Spot]:
    directive, _, name = (part.strip() for part in files.text(path, "metadata", "version").partition(":"))
    if directive == "attr":
        return _as_python(_attribute(files, path, name))
    return _as_python(
        files.bare(beside(path, name)) if directive == "file" else files.version(path, "metadata", "version")
    )


def in_module(files: Files, path: str) -> list[Spot]:
    keys = [("setup", "version"), *((name,) for name in _ATTRIBUTES)]
    return _as_python(next(filter(None, (files.version(path, *key) for key in keys)), []))


def in_setup_py(files: Files, path: str) -> list[Spot]:
    """One that computes its version from a `__version__` is taken to read that of its package."""
    spots, text = in_module(files, path), files.read(path)
    if spots or "/" in path or b"__version__" not in text or _MAY_USE_TAGS.search(text):
        return spots
    return [spot for module in usual_modules(files) for spot in in_module(files, module)]


def usual_modules(files: Files) -> Iterator[str]:
    """Where a package at the root may repeat the version as `__version__`."""
    shape = re.compile(rf"(?:src/)?(?!tests?/)\w+/(?:{'|'.join(_USUAL_MODULES)})\.py")
    return (path for path in files.paths if shape.fullmatch(path) and files.version(path, "__version__"))


def _dynamic(files: Files, path: str) -> list[Spot]:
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


def _attribute(files: Files, manifest: str, dotted: str) -> list[Spot]:
    """`package.module.name`, followed through `from … import name`."""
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


def _locked(files: Files, manifest: str) -> Iterator[Spot]:
    name = canonicalize_name(files.text(manifest, "project", "name"))
    for lock in files.nearest(posixpath.dirname(manifest), "uv.lock"):
        local = {key[:2] for key in files.scalars(lock) if key[2:] in (("source", "editable"), ("source", "virtual"))}
        for spot in files.locked(lock, [name], local.__contains__):
            yield replace(spot, spelling="python-normalised")


def _as_python(spots: list[Spot]) -> list[Spot]:
    return [replace(spot, spelling="python") for spot in spots]
