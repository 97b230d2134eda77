"""The dependencies, plugins and parent of a Maven project. Gradle's build files are programs, and are not read."""

import re
from collections.abc import Iterator

from thin_kernel.languages.shared.package_lists import ListedPackage, PackageReaders, strings_with_lines

_HOLDERS = ("dependency", "plugin", "parent", "extension")


def _in_pom(text: str) -> Iterator[ListedPackage]:
    """A version that is a property of the same file is given as that property's value, at that property's line."""
    strings = {key: (value, line) for key, value, line in strings_with_lines("xml", text)}
    for key, (artifact, line) in strings.items():
        holder = key[:-1]
        if key[-1] == "artifactId" and next((each for each in reversed(holder) if not each.isdigit()), "") in _HOLDERS:
            group = strings.get((*holder, "groupId"))
            version = strings.get((*holder, "version"), ("", line))
            if variable := re.fullmatch(r"\$\{([^}]+)\}", version[0]):
                version = strings.get(("project", "properties", variable[1]), version)
            yield ListedPackage(f"{group[0]}:{artifact}" if group else artifact, *version)


READERS = PackageReaders(manifests={r"pom\.xml": _in_pom})
