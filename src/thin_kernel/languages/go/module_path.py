"""Go takes a module's tag only if the module's path ends in the tag's major version, from v2 on."""

import posixpath
import re
from collections.abc import Iterator

from semver import Version

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.git.trees import Tree

_MODULE = re.compile(r"""^[ \t]*module\b[\s(]*["`]?(?P<path>[^\s"`()]+)""", re.MULTILINE)


def wrong_module_path(head: Tree, folder: str, version: Version) -> Iterator[Finding]:
    # A major version may also live in a folder of its own, such as v2/.
    places = (posixpath.join(folder, f"v{version.major}", "go.mod"), posixpath.join(folder, "go.mod"))
    manifest = next((path for path in places[version.major < 2 :] if path in head), None)
    found = _MODULE.search(re.sub(r"//.*", "", head.text(manifest))) if manifest else None
    if not found:
        return
    path = found["path"]
    if path.startswith("gopkg.in/"):
        wanted = re.sub(r"\.v\d+(?=(?:-unstable)?\Z)", f".v{version.major}", path)
    else:
        wanted = re.sub(r"/v(?:[2-9]|[1-9]\d+)\Z", "", path) + (f"/v{version.major}" if version.major > 1 else "")
    if path != wanted:
        message = f"{manifest} names the module {path}, and `go get` takes v{version} only from {wanted}."
        remedy = (
            f"A tag is never moved, so first change the path to {wanted}, there and in the module's own imports. "
            "Or choose another version."
        )
        yield Finding(catalogue.RELEASE_GO_MODULE_PATH, Outcome.NOTE, message, remedy, manifest)
