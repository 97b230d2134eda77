"""Find the files that hold the version of a project whose Profile does not name them."""

import posixpath
import re
from collections.abc import Iterable

from thin_kernel.languages import layout
from thin_kernel.languages.shared.versions import ProjectFiles, VersionLocation
from thin_kernel.stack.versions.named import CONVENTIONS, locations_of

_DEEPEST = 2  # as in packages/cart/; a manifest that lies deeper is some helper's
_NOT_THE_PRODUCT = re.compile(r"(?i)(?:^|/)(?:vendor|third[-_]party|samples?|examples?|website|[^/]*[.-]tests?)/")


def detect(files: ProjectFiles) -> list[str]:
    """List the manifests at the root, or failing those in folders, and then the files that state the same version."""
    own = sorted(path for path in files.paths if _is_manifest(path))
    as_good_as_root = {path for each in CONVENTIONS for path in each.parts_of_the_root_project(files)}
    found = _stating(files, [path for path in own if "/" not in path or path in as_good_as_root])
    leading = [path for path, locations in found.items() if not _is_tooling(files, path, locations)]
    from_tags = any(each.takes_version_from_tags(files) for each in CONVENTIONS)
    if not leading and from_tags:
        found = _stating(files, (path for path in own if any(each.follows_tags(files, path) for each in CONVENTIONS)))
    elif not found:
        found = _stating(files, (path for path in own if path.count("/") <= _DEEPEST and not _is_private(files, path)))
    versions = {location.text for path in leading or found for location in found[path] if not location.repeats}
    found |= _stating(files, (path for each in CONVENTIONS for path in each.followers if path in files.paths))
    found |= _stating(files, (path for each in CONVENTIONS for path in each.modules_with_a_version(files)))
    nested = (path for each in CONVENTIONS for path in each.followers_in_folders(files))
    found |= _stating(files, (path for path in nested if path not in found and is_in_the_product(path)))
    can_lead = {path for each in CONVENTIONS for path in each.followers_that_can_lead}
    chosen: list[str] = []
    covered: set[str] = set()
    for path, locations in found.items():
        first = locations[0]
        if (not versions and path in can_lead) or (first.text in versions and first.path not in covered):
            chosen.append(path)
            covered |= {location.path for location in locations if not location.repeats}
    return chosen


def _is_manifest(path: str) -> bool:
    name = posixpath.basename(path)
    return any(each.is_manifest(name) for each in CONVENTIONS) and is_in_the_product(path)


def is_in_the_product(path: str) -> bool:
    """Say whether a path lies outside the folders of tests, examples, tools and other people's code."""
    folder = f"{posixpath.dirname(path)}/"
    if _NOT_THE_PRODUCT.search(folder):
        return False
    return not any(is_one(folder) for is_one in (layout.is_test, layout.is_setting, layout.is_leftover))


def _stating(files: ProjectFiles, paths: Iterable[str]) -> dict[str, list[VersionLocation]]:
    return {path: locations for path in paths if (locations := locations_of(files, path))}


def _is_private(files: ProjectFiles, path: str) -> bool:
    return any(each.is_private(files, path) for each in CONVENTIONS)


def _is_tooling(files: ProjectFiles, path: str, locations: list[VersionLocation]) -> bool:
    """Say whether a manifest may be there only to install a formatter or the like."""
    return locations[0].is_placeholder or (_is_private(files, path) and locations[0].path == path)
