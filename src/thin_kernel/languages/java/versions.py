"""The version of a Maven project, and the places where its modules name it."""

import posixpath
import re

from thin_kernel.languages.shared.versions import ProjectFiles, VersionConventions, VersionLocation, beside


class JavaVersions(VersionConventions):
    manifests = ("pom.xml", "gradle.properties", "build.gradle", "build.gradle.kts")

    def locations(self, files: ProjectFiles, path: str) -> list[VersionLocation] | None:
        return in_pom(files, path) if posixpath.basename(path) == "pom.xml" else None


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
