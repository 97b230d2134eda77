"""Version files that belong to no language with a folder here: plain files, Helm charts and .NET projects."""

import posixpath
import re
from collections.abc import Iterable

from thin_kernel.languages.other import dotnet
from thin_kernel.languages.shared.versions import ProjectFiles, VersionConventions, VersionLocation


class OtherVersions(VersionConventions):
    manifests = ("Chart.yaml", "VERSION", "VERSION.txt", "version.txt")
    followers = ("composer.json",)

    def is_manifest(self, name: str) -> bool:
        return super().is_manifest(name) or bool(dotnet.PROJECT_FILE.search(name))

    def locations(self, files: ProjectFiles, path: str) -> list[VersionLocation] | None:
        if posixpath.basename(path) == "Chart.yaml":
            return _in_chart(files, path)
        return dotnet.in_project_file(files, path) if dotnet.PROJECT_FILE.search(path) else None

    def may_use_tags(self, name: str) -> bool:
        return bool(dotnet.PROJECT_FILE.search(name))

    def takes_version_from_tags(self, files: ProjectFiles) -> bool:
        return _is_solution(files)

    def parts_of_the_root_project(self, files: ProjectFiles) -> Iterable[str]:
        return filter(dotnet.PROJECT_FILE.search, files.paths) if _is_solution(files) else ()

    def follows_tags(self, files: ProjectFiles, path: str) -> bool:
        """A chart whose `appVersion` is its own version is the project's own."""
        return path.endswith("Chart.yaml") and len(_in_chart(files, path)) > 1


def _is_solution(files: ProjectFiles) -> bool:
    return any(re.fullmatch(r"[^/]+\.(?:slnx?|[cfv][sb]proj)", path) for path in files.paths)


def _in_chart(files: ProjectFiles, path: str) -> list[VersionLocation]:
    """Find a chart's versions. An `appVersion` that differs from the chart's is some other program's, and stays."""
    own = files.version(path, "version")
    return own + [location for location in files.version(path, "appVersion") if own and location.text == own[0].text]
