"""The version of a .NET project: an MSBuild property, or the one that it refers to."""

import re

from thin_kernel.stack.versions.model import Files, Spot

PROJECT_FILE = re.compile(r"\.(?:[cfv][sb]proj|props)\Z")
_PROPERTIES = ("Version", "VersionPrefix", "PackageVersion")
_FROM_TAGS = re.compile(rb'Include="(?:MinVer|GitVersion\.MsBuild|Nerdbank\.GitVersioning)"')


def in_project_file(files: Files, path: str) -> list[Spot]:
    if _FROM_TAGS.search(files.read(path)):
        return []
    spots = next(filter(None, (_property(files, path, name) for name in _PROPERTIES)), [])
    packaged = _property(files, path, "PackageVersion")
    return spots + [each for each in packaged for spot in spots if each.text == spot.text]


def _property(files: Files, path: str, name: str, *, follow: bool = True) -> list[Spot]:
    for key, scalar in files.scalars(path).items():
        if key[-1] != name or key[1:2] != ("PropertyGroup",):
            continue
        if spots := files.version(path, *key):
            return spots
        if follow and (other := re.match(r"\$\((\w+)\)", scalar.text)):
            places = [path, *(each for each in files.paths if each.endswith(".props"))]
            return next(filter(None, (_property(files, each, other[1], follow=False) for each in places)), [])
    return []
