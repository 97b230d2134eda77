"""Additions to a JSON settings file that leave every other byte alone, comments and trailing commas included."""

import json
import re
from typing import Any

import tree_sitter_json
from tree_sitter import Language, Node, Parser

_STRING = rb'"(?:\\.|[^"\\])*"'
_COMMENT = re.compile(rb"(%s)|//[^\r\n]*|/\*.*?\*/|\A\xef\xbb\xbf" % _STRING, re.DOTALL)
_TRAILING_COMMA = re.compile(rb"(%s)|,(?=\s*[]}])" % _STRING)


class JsonSettings:
    """This edits a JSON object. A file of another shape than is asked for raises ValueError, with the cause."""

    def __init__(self, data: bytes) -> None:
        self.data = data if _blanked(data).strip() else data + b"{}\n"
        if not isinstance(self.get(), dict):
            raise ValueError("it is not a JSON object")

    def get(self, *path: str) -> Any:
        value = json.loads(_blanked(self.data).decode())
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def add(self, path: tuple[str, ...], value: object) -> None:
        """Add a value as its object's last key. A key that is there already stays as it is."""
        if self._node(path):
            return
        if not self._node(path[:-1]):
            self.add(path[:-1], {path[-1]: value})
        else:
            self._insert(path[:-1], "object", f"{json.dumps(path[-1])}: ", value)

    def append(self, path: tuple[str, ...], value: object) -> None:
        if not self._node(path):
            self.add(path, [value])
        elif not isinstance(self.get(*path), list) or value not in self.get(*path):
            self._insert(path, "array", "", value)

    def replace(self, path: tuple[str, ...], value: object) -> None:
        if node := self._node(path):
            self.data = self.data[: node.start_byte] + json.dumps(value).encode() + self.data[node.end_byte :]

    def _node(self, path: tuple[str, ...]) -> Node | None:
        node = Parser(Language(tree_sitter_json.language())).parse(_blanked(self.data)).root_node.named_children[0]
        for key in path:
            pairs = [pair.named_children for pair in node.named_children if pair.type == "pair"]
            found = [value for name, value in pairs if json.loads(name.text or b"") == key]
            if not found:
                return None
            node = found[-1]
        return node

    def _insert(self, path: tuple[str, ...], kind: str, lead: str, value: object) -> None:
        node = self._node(path)
        if node is None or node.type != kind:
            raise ValueError(f"`{'.'.join(path)}` is not an {kind}")
        newline = "\r\n" if b"\r\n" in self.data else "\n"
        indented = re.search(rb'(?m)^([ \t]+)"', self.data)
        step = indented[1].decode() if indented else "  "
        outer = newline + step * len(path)
        text = f"\n{lead}{json.dumps(value, indent=step)}".replace("\n", outer + step)
        items = node.named_children
        at, text = (items[-1].end_byte, f",{text}") if items else (node.start_byte + 1, text + outer)
        self.data = self.data[:at] + text.encode() + self.data[at:]


def _blanked(data: bytes) -> bytes:
    """Blank out what plain JSON does not allow, and keep every other byte where it was."""
    for pattern in (_COMMENT, _TRAILING_COMMA):
        data = pattern.sub(lambda found: found[1] or re.sub(rb"[^\r\n]", b" ", found[0]), data)
    return data
