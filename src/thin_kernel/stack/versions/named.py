"""From one entry of the Profile's `version file` to every place that moves with it."""

import posixpath
from collections.abc import Callable

from thin_kernel.stack.versions import cargo, dotnet, maven, node, python
from thin_kernel.stack.versions.model import Files, Spot, beside, unusable
from thin_kernel.syntax.data import parse_key

_USUAL_KEYS = ("version", "Version", "VERSION", "__version__", "VERSION_NAME", "projectVersion")
_MAY_USE_TAGS = ("pyproject.toml", "setup.cfg", "setup.py", "uv.lock")
_MANIFEST_OF = {"Cargo.lock": "Cargo.toml", "uv.lock": "pyproject.toml", **dict.fromkeys(node.LOCKS, "package.json")}


def spots_of(files: Files, entry: str) -> list[Spot]:
    """`entry` is a path, with an optional `$.key.path` after a space. Empty when the file gives no version."""
    path, dollar, key = entry.partition(" $")
    if path not in files.paths or files.target(path) not in files.paths:
        raise unusable(path, "the repository has no such file")
    usual = _usual(files, path)
    if not dollar:
        return usual
    parts = parse_key(f"${key}")
    # In XML, people leave out the elements that lead to it.
    keys = (each for each in files.scalars(path) if each[-len(parts) :] == parts and each[0].lower() == "project")
    spots = files.version(path, *parts) or files.version(path, *next(keys, ()))
    if not spots:
        raise unusable(path, f"it has no version at ${key}")
    return usual if any((each.path, each.start) == (spots[0].path, spots[0].start) for each in usual) else spots


def stated_spots(files: Files, entry: str) -> list[Spot]:
    """A file that a person named must hold a version, unless it is a manifest that can take one from the tags."""
    spots = spots_of(files, entry)
    if not (spots or posixpath.basename(entry) in _MAY_USE_TAGS or dotnet.PROJECT_FILE.search(entry)):
        raise unusable(entry, "it holds no version that the kernel can find")
    return spots


def _usual(files: Files, path: str) -> list[Spot]:
    name = posixpath.basename(path)
    if name in _MANIFEST_OF and (manifest := beside(path, _MANIFEST_OF[name])) in files.paths:
        return _usual(files, manifest)
    if name in _READERS:
        return _READERS[name](files, path)
    if dotnet.PROJECT_FILE.search(name):
        return dotnet.in_project_file(files, path)
    if name.endswith(".py"):
        return python.in_module(files, path)
    return files.bare(path) or next(filter(None, (files.version(path, key) for key in _USUAL_KEYS)), [])


def _in_chart(files: Files, path: str) -> list[Spot]:
    """An `appVersion` that differs is some other program's."""
    own = files.version(path, "version")
    return own + [spot for spot in files.version(path, "appVersion") if own and spot.text == own[0].text]


_READERS: dict[str, Callable[[Files, str], list[Spot]]] = {
    "pyproject.toml": python.in_pyproject,
    "setup.py": python.in_setup_py,
    "setup.cfg": python.in_setup_cfg,
    "package.json": node.in_package_json,
    "Cargo.toml": cargo.in_cargo_toml,
    "pom.xml": maven.in_pom,
    "Chart.yaml": _in_chart,
}
