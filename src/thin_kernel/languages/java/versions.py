"""The version of a Maven project, and the places where its modules name it."""

import posixpath
import re

from thin_kernel.languages.shared.versions import ProjectFiles, VersionConventions, VersionLocation, beside

_ASSIGNED = re.compile(rb"^[ \t]*(?:project\.)?version[ \t]*=", re.MULTILINE)
_FROM_TAGS = re.compile(rb"(?i)scmVersion|git.?version|jgitver|nebula\.release|axion|reckon")


class JavaVersions(VersionConventions):
    manifests = ("pom.xml", "gradle.properties", "build.gradle", "build.gradle.kts")

    def locations(self, files: ProjectFiles, path: str) -> list[VersionLocation] | None:
        return in_pom(files, path) if posixpath.basename(path) == "pom.xml" else None

    def computes_version(self, files: ProjectFiles, path: str) -> bool:
        if _FROM_TAGS.search(files.read(path)):
            return False
        if posixpath.basename(path) == "pom.xml":
            return "${" in files.text(path, "project", "version")
        is_stated = files.version(beside(path, "gradle.properties"), "version")
        return path.endswith((".gradle", ".gradle.kts")) and not is_stated and bool(_ASSIGNED.search(files.read(path)))


def in_pom(files: ProjectFiles, path: str) -> list[VersionLocation]:
    if variable := re.match(r"\$\{([^}]+)\}", files.text(path, "project", "version")):
        return files.version(path, "project", "properties", variable[1])
    own = files.version(path, "project", "version")
    if not own:
        return []
    poms = [path]
    for pom in poms:  # it grows
        folders = (scalar.text for key, scalar in files.scalars(pom).items() if "modules" in key)
        found = (beside(pom, name if name.endswith(".xml") else f"{name}/pom.xml") for name in folders)
        poms += [module for module in found if module in files.paths and module not in poms]
    names = {files.text(pom, "project", "artifactId") for pom in poms}
    # Beside each artifactId of the build: a module's own version, its parent's, and its pins on its siblings.
    repeated = (
        location
        for pom in poms
        for key, scalar in files.scalars(pom).items()
        if key[-1] == "artifactId" and scalar.text in names and len(poms) > 1
        for location in files.pin(pom, *key[:-1], "version")
    )
    return own + [location for location in repeated if location.text == own[0].text]
