"""A Go module takes its version from its tags."""

from thin_kernel.languages.shared.versions import ProjectFiles, VersionConventions


class GoVersions(VersionConventions):
    def takes_version_from_tags(self, files: ProjectFiles) -> bool:
        return "go.mod" in files.paths
