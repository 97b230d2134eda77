"""Where each string lies in a data file, so that an edit can change its bytes and no others."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.parsers import expat

import tree_sitter_json
import tree_sitter_toml
import tree_sitter_yaml
from tree_sitter import Language, Node, Parser

Key = tuple[str, ...]
"""From the root to a value. A position in a list is its number, from 0."""

_PART = re.compile(r"""\.([^.\[\]]+)|\[(\d+)\]|\['([^']*)'\]|\["([^"]*)"\]""")
_TRAILING_COMMA = re.compile(rb'("(?:[^"\\\n]|\\.)*+")|,(?=\s*[]}])')  # or a string, which stays as it is
_LOCKS_OF_THEIR_OWN_FORMAT = ("Gemfile.lock", "Podfile.lock", "mix.lock", "yarn.lock")
_DEEPEST_XML = 100
_INI_LINE = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*(?:\[(?P<section>[^]\r\n]+)\]|(?P<key>[\w.-]+)[ \t]*[=:][ \t]*(?P<value>[^\r\n#;]*))",
    re.MULTILINE,
)
_ASSIGNMENT = re.compile(
    rb"""^(?:\xef\xbb\xbf)?[ \t]*(?:[a-zA-Z]\w*(?:\(crate\))? +)*?(?P<key>\w+)(?:[ \t]*:[^=\r\n]+| string)?"""
    rb"""[ \t]*[= ][ \t]*(?P<quote>["'])(?P<value>[^"'\r\n]*)(?P=quote)""",
    re.MULTILINE,
)


class Scalar(NamedTuple):
    """This is a string in a data file. `start` and `end` are byte offsets, inside any quotes."""

    text: str
    start: int
    end: int


Found = Iterator[tuple[Key, Scalar]]
ScalarReader = Callable[[bytes], Found]


def scalars(path: str, data: bytes, source_reader: ScalarReader | None = None) -> dict[Key, Scalar]:
    """Read a file by its suffix, keeping the first of two strings with one key. A broken file raises ValueError."""
    if b"\0" in data:
        raise ValueError("it is not UTF-8 text, and may have been saved as UTF-16")
    name = path.rpartition("/")[2]
    suffix = "" if name in _LOCKS_OF_THEIR_OWN_FORMAT else path.rpartition(".")[2].lower()
    if name == "bun.lock":
        suffix, data = "json", _TRAILING_COMMA.sub(lambda found: found[1] or b" ", data)
    read = next(
        (read for suffixes, read in _READERS.items() if suffix in suffixes.split()), source_reader or _assignments
    )
    found: dict[Key, Scalar] = {}
    for key, scalar in read(data):
        found.setdefault(key, scalar)
    return found


def parse_key(text: str) -> Key:
    """Parse a key path such as `$.a.b[0]['c.d']`, or raise ValueError."""
    if not re.fullmatch(rf"\$(?:{_PART.pattern})+", text):
        raise ValueError(f"{text} is not a key path such as $.package.version")
    return tuple("".join(groups) for groups in _PART.findall(text))


def _scalar(data: bytes, start: int, end: int) -> Scalar:
    return Scalar(data[start:end].decode(errors="replace"), start, end)


def _trimmed(data: bytes, start: int, end: int) -> Scalar:
    raw = data[start:end]
    start += len(raw) - len(raw.lstrip())
    return _scalar(data, start, start + len(raw.strip()))


def _unquoted(data: bytes, node: Node) -> Scalar:
    quote = re.match(rb"\"\"\"|'''|[\"']|", data[node.start_byte : node.end_byte])
    width = quote.end() if quote else 0
    return _scalar(data, node.start_byte + width, node.end_byte - width)


def _root(data: bytes, grammar: object, format: str | None) -> Node:
    """Parse a file and give its root node. When a `format` is named, a syntax error is refused."""
    root = node = Parser(Language(grammar)).parse(data).root_node
    if format and root.has_error:
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        raise ValueError(f"line {node.start_point.row + 1} is not valid {format}")
    return root


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in ("comment", "anchor", "tag")]


def _json(data: bytes) -> Found:
    def walk(node: Node, key: Key) -> Found:
        if node.type == "string":
            yield key, _unquoted(data, node)
        for position, part in enumerate(_parts(node) if node.type in ("object", "array") else ()):
            if part.type == "pair":
                name, value = _parts(part)
                yield from walk(value, (*key, json.loads(data[name.start_byte : name.end_byte])))
            else:
                yield from walk(part, (*key, str(position)))

    for top in _parts(_root(data, tree_sitter_json.language(), "JSON")):
        yield from walk(top, ())


def _toml(data: bytes) -> Found:
    tables: Counter[Key] = Counter()

    def names(node: Node) -> Key:
        if node.type == "dotted_key":
            return tuple(name for part in _parts(node) for name in names(part))
        return (_unquoted(data, node).text,)

    def walk(node: Node, key: Key) -> Found:
        parts = _parts(node)
        if node.type == "string":
            yield key, _unquoted(data, node)
            return
        if node.type in ("pair", "table", "table_array_element"):
            for name in names(parts.pop(0)):
                # A header such as [package.source] belongs to the latest [[package]].
                key = (*key, str(tables[key] - 1), name) if key in tables else (*key, name)
        if node.type == "table_array_element":
            tables[key] += 1
            key = (*key, str(tables[key] - 1))
        for position, part in enumerate(parts):
            yield from walk(part, (*key, str(position)) if node.type == "array" else key)

    return walk(_root(data, tree_sitter_toml.language(), "TOML"), ())


def _yaml(data: bytes) -> Found:
    def walk(node: Node, key: Key) -> Found:
        if node.type in ("plain_scalar", "single_quote_scalar", "double_quote_scalar"):
            yield key, _unquoted(data, node)
        elif node.type.endswith("_pair"):
            name, value = node.child_by_field_name("key"), node.child_by_field_name("value")
            if name and value:
                yield from walk(value, (*key, _unquoted(data, name).text))
        else:
            for position, part in enumerate(_parts(node)):
                yield from walk(part, (*key, str(position)) if node.type.endswith("_sequence") else key)

    return walk(_root(data, tree_sitter_yaml.language(), "YAML"), ())


def _xml(data: bytes) -> Found:
    """Yield the text of each element that has no other inside. A repeated name is followed by its number."""
    parser, found = expat.ParserCreate(), []
    counts: Counter[Key] = Counter()
    keys: list[Key] = [()]
    span: list[int] = []
    skipped = len(data) - len(data.removeprefix(codecs.BOM_UTF8).lstrip())

    def begin(name: str, _: object) -> None:
        if len(keys) > _DEEPEST_XML:
            raise ValueError(f"it is nested deeper than the limit of {_DEEPEST_XML} elements")
        key = (*keys[-1], name)
        keys.append((*key, str(counts[key])) if counts[key] else key)
        counts[key] += 1
        span.clear()

    def text(content: str) -> None:
        if content.strip():
            at = parser.CurrentByteIndex + skipped
            span.extend((at, at + len(content.encode())))

    def end(_: str) -> None:
        key = keys.pop()
        if span:
            found.append((key, _trimmed(data, span[0], span[-1])))
        span.clear()

    parser.StartElementHandler, parser.CharacterDataHandler, parser.EndElementHandler = begin, text, end
    try:
        parser.Parse(data[skipped:], True)
    except expat.ExpatError as error:
        raise ValueError(f"line {error.lineno} is not valid XML") from None
    except LookupError:
        raise ValueError("it names an encoding that does not exist") from None
    return iter(found)


def _ini(data: bytes) -> Found:
    section: Key = ()
    for line in _INI_LINE.finditer(data):
        if line["section"]:
            section = (line["section"].decode(errors="replace").strip(),)
        else:
            yield (*section, line["key"].decode()), _trimmed(data, *line.span("value"))


def _assignments(data: bytes) -> Found:
    """Yield the strings that any other source assigns, in lines such as `const Version = "1.2.3"`."""
    return (((line["key"].decode(),), _scalar(data, *line.span("value"))) for line in _ASSIGNMENT.finditer(data))


_READERS: dict[str, ScalarReader] = {
    "json jsonc": _json,
    "toml lock": _toml,
    "yaml yml cff": _yaml,
    "xml csproj fsproj vbproj props targets nuspec": _xml,
    "cfg ini properties": _ini,
}
