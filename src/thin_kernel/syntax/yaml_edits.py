"""Additions to a YAML text that leave every other line as it was."""

import re

import yaml


def node_at(text: str, *keys: str) -> yaml.Node | None:
    node: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    for key in keys:
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        node = next((value for name, value in pairs if name.value == key), None)
    return node


def with_item(text: str, node: yaml.Node | None, word: str) -> str:
    """Add an item to a word, a list or a mapping, in flow or block style."""
    if node is None:
        return text
    start, end = node.start_mark.index, node.end_mark.index
    if not isinstance(node, yaml.CollectionNode):
        return f"{text[:start]}[{text[start:end]}, {word}]{text[end:]}"
    is_mapping = isinstance(node, yaml.MappingNode)
    if node.flow_style:
        item = f"{word}: {{}}" if is_mapping else word
        return f"{text[: start + 1]}{item}, {text[start + 1 :]}"
    return with_entry(text, node, [f"{word}:" if is_mapping else f"- {word}"])


def with_entry(text: str, node: yaml.Node | None, lines: list[str]) -> str:
    """Insert lines at the top of a block."""
    if not isinstance(node, yaml.CollectionNode) or node.flow_style:
        return text
    first = node.value[0][0] if isinstance(node, yaml.MappingNode) else node.value[0]
    start = text.rfind("\n", 0, first.start_mark.index) + 1
    indent = " " * (len(text[start:]) - len(text[start:].lstrip(" ")))
    start -= len(re.findall(r"(?m)(?:^[ \t]*#.*\n)*\Z", text[:start])[0])  # a comment stays with its entry
    newline = "\r\n" if "\r\n" in text else "\n"
    return text[:start] + "".join(indent + line + newline for line in lines) + text[start:]


def with_last_entry(text: str, node: yaml.Node | None, lines: list[str]) -> str:
    """Add lines at the end of a block mapping, after a blank one."""
    if not isinstance(node, yaml.MappingNode) or node.flow_style:
        return text
    newline, indent = "\r\n" if "\r\n" in text else "\n", " " * node.value[0][0].start_mark.column
    before = text[: node.end_mark.index].rstrip()
    return before + newline + "".join(newline + indent + line for line in lines) + (text[len(before) :] or newline)
