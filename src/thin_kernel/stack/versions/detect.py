"""Which files hold the version of a project whose Profile does not say."""

import posixpath
import re
from collections.abc import Iterable

from thin_kernel.stack import layout
from thin_kernel.stack.versions import dotnet, node, python
from thin_kernel.stack.versions.model import Files, Spot
from thin_kernel.stack.versions.named import spots_of

_MANIFESTS = (
    *("pyproject.toml", "setup.cfg", "setup.py", "package.json", "Cargo.toml", "pom.xml"),
    *("gradle.properties", "build.gradle", "build.gradle.kts", "Chart.yaml", "VERSION", "VERSION.txt", "version.txt"),
)
_DEEPEST = 2  # as in packages/cart/package.json; one that lies deeper is some helper's
_FOLLOWERS = ("manifest.json", "jsr.json", "deno.json", "composer.json", "lerna.json")
_NOT_THE_PRODUCT = re.compile(r"(?i)(?:^|/)(?:vendor|third[-_]party|samples?|examples?|website|[^/]*[.-]tests?)/")


def detect(files: Files) -> list[str]:
    """The manifests at the root, or failing those in folders; then the files that state the same version."""
    is_solution = any(re.fullmatch(r"[^/]+\.(?:slnx?|[cfv][sb]proj)", path) for path in files.paths)
    own = sorted(path for path in files.paths if _is_manifest(path))
    at_root = [path for path in own if "/" not in path or (is_solution and dotnet.PROJECT_FILE.search(path))]
    found = _stating(files, at_root)
    leading = [path for path, spots in found.items() if not _is_tooling(files, path, spots)]
    from_tags = (
        is_solution or "go.mod" in files.paths or "version" in files.listed("pyproject.toml", "project", "dynamic")
    )
    if not leading and from_tags:
        found = _stating(files, (path for path in own if _is_chart_of_the_project(files, path)))
    elif not found:
        found = _stating(
            files, (path for path in own if path.count("/") <= _DEEPEST and not node.is_private(files, path))
        )
    versions = {spot.text for path in leading or found for spot in found[path] if not spot.repeats}
    found |= _stating(files, [*(path for path in _FOLLOWERS if path in files.paths), *python.usual_modules(files)])
    chosen: list[str] = []
    covered: set[str] = set()
    for path, spots in found.items():
        if (not versions and path in _FOLLOWERS[1:3]) or (spots[0].text in versions and spots[0].path not in covered):
            chosen.append(path)
            covered |= {spot.path for spot in spots if not spot.repeats}
    return chosen


def _is_manifest(path: str) -> bool:
    if posixpath.basename(path) not in _MANIFESTS and not dotnet.PROJECT_FILE.search(path):
        return False
    folder = f"{posixpath.dirname(path)}/"
    return not any(is_one(folder) for is_one in (layout.is_test, layout.is_setting, layout.is_leftover, _is_aside))


def _is_aside(folder: str) -> bool:
    return bool(_NOT_THE_PRODUCT.search(folder))


def _stating(files: Files, paths: Iterable[str]) -> dict[str, list[Spot]]:
    return {path: spots for path in paths if (spots := spots_of(files, path))}


def _is_tooling(files: Files, path: str, spots: list[Spot]) -> bool:
    """A manifest that may be there only to install a formatter or the like."""
    return spots[0].is_placeholder or (node.is_private(files, path) and spots[0].path == path)


def _is_chart_of_the_project(files: Files, path: str) -> bool:
    return path.endswith("Chart.yaml") and len(spots_of(files, path)) > 1
