"""Native code inside a project of another language, such as a C extension."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from thin_kernel.languages.shared.results import LoadError

_SOURCE = re.compile(
    r"\.(?:[ch](?:c|h|pp|xx)?|pyx|pxd|pxi|rs|f90|mm?|cu|gyp)\Z|(?:^|/)(?:setup\.py|CMakeLists\.txt|meson\.build)\Z"
)
_COMPILED = re.compile(r"\.(?:so(?:\.\d+)*|dylib|pyd|node|[oa])\Z")
_EXECUTABLE_HEADERS = (b"\x7fELF", b"\xcf\xfa\xed\xfe")
_COMPILER_ERROR = re.compile(r"^ *\S+?(?::\d+)*: (?:fatal )?error: .*|^error(?:\[\w+\])?: .*\n +--> .*", re.MULTILINE)


def is_native_source(path: str) -> bool:
    """Say whether a file is native source, or says how native source is built."""
    return bool(_SOURCE.search(path))


def is_library(path: str) -> bool:
    return bool(_COMPILED.search(path))


def is_compiled(file: Path) -> bool:
    with file.open("rb") as content:
        return is_library(file.name) or content.read(4) in _EXECUTABLE_HEADERS


def compiler_error(output: str, changed: Iterable[str]) -> LoadError | None:
    """Find an error that names a changed file. A build may report one and succeed, if its extension is optional."""
    by_name = {posixpath.basename(path): path for path in changed if is_native_source(path)}
    for error in _COMPILER_ERROR.finditer(output):
        if name := next((word for word in re.findall(r"[\w.+-]+", error[0]) if word in by_name), None):
            return LoadError(path=by_name[name], cause="compile", message=error[0].strip()[:1000])
    return None
