"""The modules that go.mod requires or replaces. go.sum only holds checksums, so it is not read."""

import re
from collections.abc import Iterator

from thin_kernel.languages.shared.package_lists import ListedPackage, PackageReaders

_DIRECTIVE = re.compile(r"(require|replace|exclude|retract|tool|godebug|ignore|module|go|toolchain)\b(.*)")


def _in_go_mod(text: str) -> Iterator[ListedPackage]:
    """The versions of Go and of its toolchain count as packages, as they do for `go get`."""
    block = ""
    for line, written in enumerate(text.split("\n"), 1):
        content, _, comment = written.strip().partition("//")
        found = None if block else _DIRECTIVE.match(content)
        directive, words = (found[1], found[2].split()) if found else (block, content.split())
        if words in (["("], [")"]):
            block = directive if words == ["("] else ""
        elif directive == "require" and len(words) == 2:
            yield ListedPackage(words[0], words[1], line, is_direct=not comment.strip().startswith("indirect"))
        elif directive == "replace" and "=>" in words:
            yield ListedPackage(words[0], " ".join(words[words.index("=>") :]), line)
        elif directive in ("go", "toolchain") and words:
            yield ListedPackage(directive, words[0], line)


READERS = PackageReaders(manifests={r"go\.mod": _in_go_mod})
