"""The commands that a shell script would run, as far as its text shows. The guard loads this on every tool call."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

UNKNOWN = "\0"
"""Stands in a word for text that only running the script would give."""

_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_APART = "\x1f"  # between the items of an array, which stay separate words inside quotes
_MOST_TURNS, _MOST_COMMANDS = 20, 1000


class Command(NamedTuple):
    """`stdin` is None when nothing is fed to it. `outputs` are the files that it is redirected to."""

    words: list[str]
    variables: dict[str, str]
    folder: str
    stdin: str | None = None
    outputs: tuple[str, ...] = ()


class Script:
    """Variables are followed in the order of the text, whether or not a branch would be taken."""

    def __init__(self, text: str, variables: dict[str, str], folder: str) -> None:
        root = Parser(Language(tree_sitter_bash.language())).parse(_bytes(text.replace("\\\n", ""))).root_node
        self.is_understood = not root.has_error
        self.commands: list[Command] = []
        self._variables, self._folder = variables | {"PWD": folder}, folder
        self._functions: dict[str, Node] = {}
        self._called: list[str] = []
        self._walk(root, None)
        for name in self._functions.keys() - {*self._called}:  # a trap or another shell may call it
            self._call([name], None)

    def _walk(self, node: Node, stdin: str | None) -> str:
        """What it prints."""
        if node.type == "command":
            return self._command(node, [], stdin)
        if node.type == "redirected_statement":
            return self._redirected(node, stdin)
        if node.type == "pipeline":
            for part in node.named_children:
                stdin = self._walk(part, stdin)
            return stdin or ""
        if node.type == "variable_assignment":
            self._variables.update([self._assignment(node)])
        elif node.type == "unset_command":
            self._variables.update((_text(name), "") for name in node.named_children)
        elif node.type == "function_definition":
            self._functions[_text(node.named_children[0])] = node.child_by_field_name("body") or node
        elif node.type == "for_statement":
            self._loop(node)
        else:
            folder = self._folder
            printed = [self._walk(child, stdin) for child in node.named_children]
            self._folder = folder if node.type in ("subshell", *_SUBSTITUTIONS) else self._folder
            return "\n".join(printed) if printed else UNKNOWN
        return ""

    def _redirected(self, node: Node, stdin: str | None) -> str:
        """The grammar hangs a redirection on the whole chain or pipe before it, and the shell on its last command."""
        body, redirects = node.child_by_field_name("body"), node.children_by_field_name("redirect")
        redirects += [
            child for child in node.children if child.type == "herestring_redirect" and child not in redirects
        ]
        while body and body.type in ("list", "pipeline"):
            *earlier, last = body.named_children
            for part in earlier:
                printed = self._walk(part, stdin)
                stdin = printed if body.type == "pipeline" else stdin
            body = last
        if body and body.type == "command":
            return self._command(body, redirects, stdin)
        printed = self._walk(body, stdin) if body else ""
        self._command(None, redirects, None)
        return printed

    def _command(self, node: Node | None, redirects: list[Node], stdin: str | None) -> str:
        words: list[str] = []
        own: dict[str, str] = {}
        outputs, later = [], []
        for part in (*(node.named_children if node else ()), *redirects):
            if part.type == "variable_assignment":
                own.update([self._assignment(part)])
            elif part.type == "heredoc_redirect":
                stdin = self._heredoc(part)
                later += [each for each in part.named_children if not each.type.startswith("heredoc")]
            elif part.type == "herestring_redirect":
                stdin = self._value(part.named_children[-1])
            elif part.type != "file_redirect":
                words += self._words(part)
            else:
                later.append(part)
        for part in (each for each in later if each.type == "file_redirect"):
            target, *rest = [*map(self._value, part.children_by_field_name("destination"))] or [""]
            words += rest
            operator = next(child.type for child in part.children if not child.is_named)
            stdin = UNKNOWN if operator == "<" and target != os.devnull else stdin
            outputs += [target] if ">" in operator and not operator.endswith(("&", "&-")) else []
        self.commands.append(Command(words, self._variables | own, self._folder, stdin, tuple(outputs)))
        printed = self._effect(words, stdin)
        for part in (each for each in later if each.type != "file_redirect"):
            self._walk(part, printed if part.type == "pipeline" else None)
        return printed

    def _effect(self, words: list[str], stdin: str | None) -> str:
        if words[:1] in (["cd"], ["pushd"]):
            target = os.path.expanduser(words[-1] if words[1:] else "~")
            self._folder = self._variables["PWD"] = joined(self._folder, target)
        elif words and words[0] in self._functions:
            self._call(words, stdin)
        return self._folder if words == ["pwd"] else _printed(words, stdin)

    def _call(self, words: list[str], stdin: str | None) -> None:
        """A function is taken out while it runs, so that one which calls itself ends."""
        body, outer = self._functions.pop(words[0]), self._variables.get("@", UNKNOWN)
        self._called.append(words[0])
        self._variables |= {str(at): word for at, word in enumerate(words)} | {"@": _APART.join(words[1:])}
        if len(self.commands) < _MOST_COMMANDS:
            self._walk(body, stdin)
        self._functions[words[0]], self._variables["@"] = body, outer

    def _heredoc(self, node: Node) -> str:
        bodies = [child for child in node.named_children if child.type == "heredoc_body"]
        for body in bodies:
            self._walk(body, None)
        return "".join(map(_text, bodies))

    def _loop(self, node: Node) -> None:
        name, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        values = [word for value in node.children_by_field_name("value") for word in self._words(value)]
        for value in values if 0 < len(values) <= _MOST_TURNS and len(self.commands) < _MOST_COMMANDS else [UNKNOWN]:
            if name and body:
                self._variables[_text(name)] = value
                self._walk(body, None)

    def _assignment(self, node: Node) -> tuple[str, str]:
        value = node.child_by_field_name("value")
        return _text(node.children[0]), self._value(value) if value else ""

    def _words(self, node: Node) -> list[str]:
        """Only what is outside quotes is split, or has its braces expanded."""
        value = self._value(node)
        if re.search("[\"']", _text(node)):
            return value.split(_APART)
        return (
            [each for word in value.split() for each in _braces(word) if each] if "\\ " not in _text(node) else [value]
        )

    def _value(self, node: Node) -> str:
        text = _text(node)
        if node.type in ("word", "string_content"):
            return re.sub(r"\\(.)" if node.type == "word" else r'\\([$`"\\])', r"\1", text)
        if node.type == "raw_string":
            return text[1:-1]
        if node.type == "ansi_c_string":
            return _escapes(text[2:-1])
        if node.type == "string":
            return "".join(self._pieces(node))
        if node.type in ("command_name", "concatenation", "translated_string"):
            return "".join(map(self._value, node.named_children))
        if node.type == "array":
            return _APART.join(map(self._value, node.named_children))
        if node.type.endswith("expansion") and (name := text.strip("${} ").removesuffix("[@]")) in self._variables:
            return self._variables[name]
        if not node.named_children:
            return text
        printed = self._walk(node, None)
        return printed.strip() if node.type == "command_substitution" else UNKNOWN

    def _pieces(self, node: Node) -> Iterator[str]:
        """The grammar leaves a string's line ends out of its children."""
        data, at = node.text or b"", 1
        for child in node.named_children:
            own = _text(child)
            lead = own[: len(own) - len(own.lstrip())] if child.type != "string_content" else ""
            yield data[at : child.start_byte - node.start_byte].decode(errors="replace") + lead + self._value(child)
            at = child.end_byte - node.start_byte
        yield data[at:-1].decode(errors="replace")


def joined(folder: str, path: str) -> str:
    """A path that starts with what is unknown may be anywhere."""
    return path if path.startswith(UNKNOWN) else os.path.join(folder, path)


def _printed(words: list[str], stdin: str | None) -> str:
    if words[:1] == ["echo"]:
        return _escapes(" ".join(word for word in words[1:] if word not in ("-e", "-n")))
    if words[:1] == ["printf"] and words[1:]:
        values = iter(words[2:])
        return " ".join([_escapes(re.sub("%[sb]", lambda _: next(values, ""), words[1])), *values])
    if words[:-1] in (["which"], ["command", "-v"]):
        return words[-1]
    return stdin if words == ["cat"] and stdin is not None else UNKNOWN


def _braces(word: str) -> list[str]:
    found = re.fullmatch(r"([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)", word)
    return [found[1] + each + found[3] for each in found[2].split(",")] if found else [word]


def _escapes(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        return found[0].encode().decode("unicode_escape")

    return re.sub(r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|[nt\\'])", character, text)


def _bytes(text: str) -> bytes:
    return text.replace(UNKNOWN, "${_}").encode(errors="replace")


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
