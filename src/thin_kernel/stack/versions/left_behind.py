"""Find the copies of a version that a bump does not move.

The same digits are often a dependency's or a piece of history, so they count only after a key such as `VERSION =`, or
after the project's own name.
"""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from thin_kernel.findings import Refusal
from thin_kernel.languages import layout
from thin_kernel.languages.shared.versions import ProjectFiles, VersionLocation
from thin_kernel.stack.versions.named import CONVENTIONS, locations_of
from thin_kernel.stack.versions.text import line_before, line_number

_NOT_SEARCHED = re.compile(
    r"(?i)(?:^|/)(?:_?vendor(?:ed)?|third[-_]party|samples?|examples?|(?:__)?fixtures(?:__)?|dist|\.yarn|\.licenses)/"
    r"|\.(?:min\.\w+|map|snap|svg|png|jpe?g|gif|ico|webp|pdf|zip|t?gz|jar|wasm|woff2?|ttf|mp[34]|bin|po|patch|diff)\Z"
)
_LOCK = re.compile(r"[.-]lock(?:\.\w+|file)?\Z|shrinkwrap\.json\Z|\.resolved\Z")
_KEY = re.compile(
    rb"(?i)(?P<qualifier>[\w.-]*?)(?:version|(?<![\w-])(?:release|tag))(?:_?(?:name|string|str|number|info))?_*"
    rb"""(?:["']? *(?::[ &'\w]+| string)?:?= *|["']?: *|>|[ (]+(?=["']))["'`]?v?\Z"""
)
_OF_SOMETHING_ELSE = re.compile(rb"(?i)min|max|require|schema|model|spec|since|deprecat|remov|old|prev|first|legacy")
_COMMENT = re.compile(rb"\s*(?://|#(?!define)|--)")


def left_behind(
    files: ProjectFiles, locations: Sequence[VersionLocation], version: str, paths: Collection[str]
) -> Iterator[tuple[str, int]]:
    """Give the path and the line of each copy of `version` in `paths` that is none of the `locations`."""
    digits = re.escape(version.encode())
    as_tuple = rb", *".join(map(re.escape, version.encode().split(b".")))
    copy = re.compile(rb"%s(?!\w|\.\d|-(?:rc|alpha|beta|dev))|\(%s[,)]" % (digits, as_tuple))
    names = b"|".join(re.escape(name.encode()) for name in _names(files, locations)) or b"(?!)"
    after_name = re.compile(rb"""(?i)(?<![\w-])(?:%s)(?:[@/:]|["']? *(?:==?|:) *["']?[~^]?| \()v?\Z""" % names)
    for path, data in files.each([path for path in paths if _is_searched(path)]):
        offsets = [found.start() for found in copy.finditer(data)]
        if not offsets or b"\0" in data or files.target(path) != path:
            continue
        moved = [range(each.start - 1, each.end) for each in locations if each.path == path]
        own = _own_version(files, path)
        for offset in (offset for offset in offsets if not any(offset in span for span in moved)):
            before = line_before(data, offset)
            is_snippet = layout.is_document(path) and before.endswith(b"<version>")  # a README's advice to users
            if is_snippet or after_name.search(before) or (_follows_a_key(before) if own is None else offset in own):
                yield path, line_number(data, offset)


def _is_searched(path: str) -> bool:
    if layout.is_document(path):
        return path.lower().startswith("readme")
    return not (_NOT_SEARCHED.search(path) or layout.is_test(path) or layout.is_leftover(path))


def _names(files: ProjectFiles, locations: Sequence[VersionLocation]) -> set[str]:
    """Name the packages whose version moves."""
    paths = {location.path for location in locations if not location.repeats}
    names = set()
    for conventions in CONVENTIONS:
        for name in conventions.package_manifests:
            for path in {name, *(path for path in paths if posixpath.basename(path) == name)}:
                with suppress(Refusal):
                    package = conventions.package(files, path)
                    names |= {package.name} if package else set()
    return names


def _own_version(files: ProjectFiles, path: str) -> Collection[int] | None:
    """Say where a file that also lists the versions of others states its own. The result is None for any other file."""
    if _LOCK.search(path) or layout.is_document(path):
        return ()
    if not any(each.is_manifest(posixpath.basename(path)) for each in CONVENTIONS):
        return () if layout.is_manifest(path) else None
    try:
        return [each.start for each in locations_of(files, path) if each.path == path and not each.repeats]
    except Refusal:
        return ()


def _follows_a_key(before: bytes) -> bool:
    key = _KEY.search(before)
    return bool(key and not _OF_SOMETHING_ELSE.search(key["qualifier"]) and not _COMMENT.match(before))
