"""What npm's and Cargo's workspaces share: members that are released together move together."""

import posixpath
from collections.abc import Iterable, Mapping

from wcmatch import glob

from thin_kernel.stack.versions.model import Files, Spot


def members(files: Files, root: str, patterns: Iterable[str]) -> list[str]:
    """The manifests in the folders that the globs name, after the root's own."""
    folder, name = posixpath.split(root)
    globs = [
        "!" * pattern.startswith("!") + posixpath.normpath(posixpath.join(folder, pattern.lstrip("!"), name))
        for pattern in patterns
    ]
    named = [path for path in files.paths if path.endswith(f"/{name}") and "node_modules/" not in path]
    return list(dict.fromkeys([root, *glob.globfilter(named, globs, flags=glob.GLOBSTAR | glob.BRACE | glob.NEGATE)]))


def moving_with(manifest: str, versions: Mapping[str, list[Spot]], published: Iterable[str]) -> dict[str, list[Spot]]:
    """The members at the manifest's own version. For a root that has none, those at a published member's."""
    leaders = versions.get(manifest) or [spot for path in published for spot in versions[path]]
    leaders = leaders or [spot for spots in versions.values() for spot in spots]
    wanted = {spot.text for spot in leaders}
    return {path: spots for path, spots in versions.items() if spots and spots[0].text in wanted}
