"""The version of a .NET project: an MSBuild property, or the one that it refers to."""

import re

from thin_kernel.languages.shared.versions import ProjectFiles, VersionLocation

PROJECT_FILE = re.compile(r"\.(?:[cfv][sb]proj|props)\Z")
_PROPERTIES = ("Version", "VersionPrefix", "PackageVersion")
_FROM_TAGS = re.compile(rb'Include="(?:MinVer|GitVersion\.MsBuild|Nerdbank\.GitVersioning)"')


def in_project_file(files: ProjectFiles, path: str) -> list[VersionLocation]:
    if _FROM_TAGS.search(files.read(path)):
        return []
    locations = next(filter(None, (_property(files, path, name) for name in _PROPERTIES)), [])
    packaged = _property(files, path, "PackageVersion")
    return locations + [each for each in packaged for location in locations if each.text == location.text]


def _property(files: ProjectFiles, path: str, name: str, *, follow: bool = True) -> list[VersionLocation]:
    for key, scalar in files.scalars(path).items():
        if key[-1] != name or key[1:2] != ("PropertyGroup",):
            continue
        if locations := files.version(path, *key):
            return locations
        if follow and (other := re.match(r"\$\((\w+)\)", scalar.text)):
            places = [path, *(each for each in files.paths if each.endswith(".props"))]
            return next(filter(None, (_property(files, each, other[1], follow=False) for each in places)), [])
    return []
