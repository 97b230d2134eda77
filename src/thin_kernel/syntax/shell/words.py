"""The words of a shell command as they are written, with nothing expanded."""

from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.syntax.shell.parsing import heredoc_text, literal_value, parse, text_of, unescape_quoted

_SEPARATORS = frozenset({";", ";;", "&", "&&", "|", "|&", "||", "(", ")", "((", "))", "$(", "$((", "<(", ">("})
_QUOTED = ("string", "raw_string", "ansi_c_string")


def simple_commands(command: str) -> list[list[str]]:
    """Give the words of each command in a chain or a pipe. Raises ValueError for a quote that is never closed."""
    root = parse(command)
    source = root.text or b""
    commands: list[list[str]] = [[]]
    previous_end = root.start_byte
    for token in _tokens(root):
        gap = source[previous_end - root.start_byte : token.start_byte - root.start_byte]
        previous_end = token.end_byte
        if b"\n" in gap:
            commands.append([])
        if token.type in _SEPARATORS:
            commands.append([])
        elif token.type == "heredoc_body":  # it may be a script, so each line counts as a command
            commands += [*map(str.split, heredoc_text(token).splitlines()), []]
        elif gap or not commands[-1]:
            commands[-1].append(_unquoted(token))
        else:
            commands[-1][-1] += _unquoted(token)
    return [words for words in commands if words]


def _tokens(root: Node) -> Iterator[Node]:
    """Give the tree's leaves in the order of the text, without comments. A quoted string counts as one leaf."""
    pending = list(reversed(root.children))
    while pending:
        node = pending.pop()
        if node.children and node.type not in (*_QUOTED, "heredoc_body"):
            pending += reversed(node.children)
        elif node.type != "comment" and not node.is_missing:
            yield node


def _unquoted(token: Node) -> str:
    text = text_of(token)
    is_stray_quote = token.type == '"' or (token.is_error and ("'" in text or '"' in text))
    if is_stray_quote or (token.type == "string" and token.children[-1].is_missing):
        raise ValueError("a quote is never closed")
    if token.type == "string":
        return unescape_quoted(text[1:-1])
    value = literal_value(token)
    return text if value is None else value
