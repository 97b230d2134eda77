"""Which public names a Java library does not promise, or may still have though its source does not show them."""

import re

from thin_kernel.git.trees import Tree

_CONSTRUCTOR = r"\w*ArgsConstructor|Data|Value|Builder"
# The members that Lombok's annotations write, as patterns for a member's name and for the annotations.
_GENERATED = {
    r"(?:get|is)[A-Z]\w*": "Getter|Data|Value",
    r"set[A-Z]\w*": "Setter|Data",
    r"with[A-Z]\w*": "With",
    r"builder|toBuilder|\w+Builder(?:\.\w+)?": "Builder|SuperBuilder",
}


def is_promised(released: Tree, head: Tree, path: str, name: str) -> bool:
    if "/internal/" in path:
        return False
    if path not in head:
        return True
    old, new = (text if "import lombok" in text else "" for text in (released.text(path), head.text(path)))
    owner, _, member = name.partition(".")
    if not member:  # @Value makes a class final without the word
        return _uses(old, "Value") == _uses(new, "Value")
    if member == owner:
        return not (_uses(old, _CONSTRUCTOR) or _uses(new, _CONSTRUCTOR))
    return not any(re.fullmatch(members, member) and _uses(new, marks) for members, marks in _GENERATED.items())


def _uses(source: str, annotations: str) -> bool:
    return bool(re.search(rf"@(?:{annotations})\b", source))
