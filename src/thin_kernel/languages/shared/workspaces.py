"""What npm's, uv's and Cargo's workspaces share: members that are released together move together."""

import posixpath
from collections.abc import Iterable, Mapping

from wcmatch import glob

from thin_kernel.languages.shared.versions import ProjectFiles, VersionLocation


def members(files: ProjectFiles, root: str, patterns: Iterable[str]) -> list[str]:
    """List the manifests in the folders that the globs name, after the root's own."""
    folder, name = posixpath.split(root)
    globs = []
    for pattern in patterns:
        manifest = posixpath.normpath(posixpath.join(folder, pattern.lstrip("!"), name))
        globs.append(f"!{manifest}" if pattern.startswith("!") else manifest)
    named = [path for path in files.paths if path.endswith(f"/{name}") and "node_modules/" not in path]
    return list(dict.fromkeys([root, *glob.globfilter(named, globs, flags=glob.GLOBSTAR | glob.BRACE | glob.NEGATE)]))


def moving_with(
    manifest: str, versions: Mapping[str, list[VersionLocation]], published: Iterable[str]
) -> dict[str, list[VersionLocation]]:
    """List the members at the manifest's version, or for a root that has none, at a published member's version."""
    leaders = versions.get(manifest) or [location for path in published for location in versions[path]]
    leaders = leaders or [location for locations in versions.values() for location in locations]
    wanted = {location.text for location in leaders}
    return {path: locations for path, locations in versions.items() if locations and locations[0].text in wanted}
