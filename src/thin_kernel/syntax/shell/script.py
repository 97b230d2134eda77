"""The commands that a shell script would run, as far as its text shows."""

import os
import re
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Node

from thin_kernel.syntax.shell.budget import MAX_STEPS, Budget
from thin_kernel.syntax.shell.parsing import UNKNOWN, decode_escapes, heredoc_text, literal_value, parse, text_of

_SUBSHELLS = ("subshell", "command_substitution", "process_substitution")
_ITEM_SEPARATOR = "\x1f"  # between the items of an array, which stay separate words inside quotes
_MAX_LOOP_VALUES = 20
_MAX_GROWTH = 10_000  # by how many characters a variable may be longer than the script that sets it
_STEPS_FOR_REPEATS = MAX_STEPS / 5


class Command(NamedTuple):
    """This is one simple command. `stdin` is None when nothing is fed to it, and `outputs` are its redirections."""

    words: list[str]
    variables: Mapping[str, str]
    folder: str
    stdin: str | None = None
    outputs: tuple[str, ...] = ()


class Script:
    """A script's commands are listed in the order of its text, whether or not a branch would be taken.

    Raises OverBudgetError for a script that expands too far, and RecursionError for one that nests too deeply.
    """

    def __init__(self, text: str, variables: Mapping[str, str], folder: str, budget: Budget) -> None:
        budget.spend(10 + len(variables) / 20, characters=len(text) * 10)
        root = parse(text)
        self.is_understood = not root.has_error
        self.commands: list[Command] = []
        self._budget, self._folder = budget, folder
        self._variables = {**variables, "PWD": folder}
        self._are_variables_shared = False
        self._longest_value = len(text) + _MAX_GROWTH
        self._overgrown: set[str] = set()
        self._functions: dict[str, Node] = {}
        self._called: set[str] = set()
        self._followed: set[Hashable] = set()
        self._walk(root, None)
        for name in sorted(self._functions.keys() - self._called):  # a trap or another shell may call it
            self._call([name], None)

    def _walk(self, node: Node, stdin: str | None) -> str:
        """List the commands under a node, and return what they print."""
        self._budget.spend(1)
        if node.type == "command":
            return self._command(node, [], stdin)
        if _chain_of(node):
            return self._chain(node, stdin)
        if node.type == "redirected_statement":
            return self._redirected(node.child_by_field_name("body"), _redirects_of(node), stdin)
        if node.type == "pipeline":
            for part in node.named_children:
                stdin = self._walk(part, stdin)
            return stdin or ""
        if node.type == "variable_assignment":
            self._set(*self._assignment(node))
        elif node.type == "unset_command":
            for name in node.named_children:
                self._set(text_of(name), "")
        elif node.type == "function_definition":
            self._functions[text_of(node.named_children[0])] = node.child_by_field_name("body") or node
            self._followed.clear()
        elif node.type == "for_statement":
            self._loop(node)
        else:
            return self._block(node, stdin)
        return ""

    def _block(self, node: Node, stdin: str | None) -> str:
        folder = self._folder
        printed = [self._walk(child, stdin) for child in node.named_children]
        if node.type in _SUBSHELLS:
            self._folder = folder
        return "\n".join(printed) if printed else UNKNOWN

    def _chain(self, node: Node, stdin: str | None) -> str:
        """Follow `a && b || c` without recursion, since the grammar nests it one level for each command."""
        links = []
        while chain := _chain_of(node):
            links.append((chain.named_children[1:], _redirects_of(node)))
            node = chain.named_children[0]
        printed = [self._walk(node, stdin)]
        for parts, redirects in reversed(links):
            printed += [self._walk(part, stdin) for part in parts[:-1]]
            if redirects:
                printed = [self._redirected(parts[-1], redirects, stdin)]
            else:
                printed.append(self._walk(parts[-1], stdin))
        return "\n".join(printed)

    def _redirected(self, body: Node | None, redirects: list[Node], stdin: str | None) -> str:
        """The grammar hangs a redirection on the whole chain or pipe before it, and the shell on its last command."""
        while body and body.type in ("list", "pipeline"):
            *earlier, last = body.named_children
            for part in earlier:
                printed = self._walk(part, stdin)
                if body.type == "pipeline":
                    stdin = printed
            body = last
        if body and body.type == "command":
            return self._command(body, redirects, stdin)
        printed = self._walk(body, stdin) if body else ""
        self._command(None, redirects, None)
        return printed

    def _command(self, node: Node | None, redirects: list[Node], stdin: str | None) -> str:
        words: list[str] = []
        assigned: dict[str, str] = {}
        trailing = []  # file redirections, and what the grammar hangs on a heredoc, such as the rest of its pipe
        for part in (*(node.named_children if node else ()), *redirects):
            if part.type == "variable_assignment":
                assigned.update([self._assignment(part)])
            elif part.type == "heredoc_redirect":
                stdin = self._heredoc(part)
                trailing += [each for each in part.named_children if not each.type.startswith("heredoc")]
            elif part.type == "herestring_redirect":
                stdin = self._value(part.named_children[-1])
            elif part.type == "file_redirect":
                trailing.append(part)
            else:
                words += self._words(part)
        command = Command(words, self._snapshot(assigned), self._folder, stdin)
        for part in (each for each in trailing if each.type == "file_redirect"):
            command = self._with_redirect(command, part)
        self._budget.spend(2, characters=len(self._folder) + len(command.stdin or ""))
        self.commands.append(command)
        printed = self._run(command.words, command.stdin)
        for part in (each for each in trailing if each.type != "file_redirect"):
            self._walk(part, printed if part.type == "pipeline" else None)
        return printed

    def _with_redirect(self, command: Command, redirect: Node) -> Command:
        """The grammar takes the words after a redirection's target for more targets, and the shell for arguments."""
        target, *arguments = [*map(self._value, redirect.children_by_field_name("destination"))] or [""]
        command = command._replace(words=command.words + arguments)
        operator = next(child.type for child in redirect.children if not child.is_named)
        if operator == "<" and target != os.devnull:
            return command._replace(stdin=UNKNOWN)
        if ">" in operator and not operator.endswith(("&", "&-")):
            return command._replace(outputs=(*command.outputs, target))
        return command

    def _run(self, words: list[str], stdin: str | None) -> str:
        """Apply a command's effect on the shell, and return what it prints."""
        if words[:1] in (["cd"], ["pushd"]):
            self._folder = resolve_path(self._folder, words[-1] if words[1:] else "~")
            self._set("PWD", self._folder)
        elif words and words[0] in self._functions:
            self._call(words, stdin)
        return self._folder if words == ["pwd"] else _output_of(words, stdin)

    def _call(self, words: list[str], stdin: str | None) -> None:
        """A function is taken out while it runs, so that one which calls itself ends."""
        name, outer_arguments = words[0], self._variables.get("@", UNKNOWN)
        body = self._functions.pop(name)
        self._called.add(name)
        for position, word in enumerate(words):
            self._set(str(position), word)
        self._set("@", _ITEM_SEPARATOR.join(words[1:]))
        self._budget.spend(len(self._variables) / 4)
        if self._should_follow((body.id, stdin, self._folder, *self._variables.items())):
            self._walk(body, stdin)
        self._functions[name] = body
        self._set("@", outer_arguments)

    def _loop(self, node: Node) -> None:
        """Follow the body for each value, or else once with a value that is unknown."""
        name, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        values = [word for value in node.children_by_field_name("value") for word in self._words(value)]
        if not (0 < len(values) <= _MAX_LOOP_VALUES and self._should_follow((node.id, *values))):
            values = [UNKNOWN]
        if name and body:
            for value in values:
                self._set(text_of(name), value)
                self._walk(body, None)

    def _should_follow(self, loop_or_call: Hashable) -> bool:
        """Say whether to follow a loop or a call in full. A repeat is followed only while there are steps to spare."""
        is_new = loop_or_call not in self._followed
        self._followed.add(loop_or_call)
        return is_new or self._budget.spent < _STEPS_FOR_REPEATS

    def _heredoc(self, node: Node) -> str:
        """List the commands that a heredoc substitutes, each once, and return its text."""
        bodies = [child for child in node.named_children if child.type == "heredoc_body"]
        for body in bodies:
            expansions = {child.text: child for child in body.named_children if child.type != "heredoc_content"}
            for expansion in expansions.values():
                self._walk(expansion, None)
        return "".join(map(heredoc_text, bodies))

    def _assignment(self, node: Node) -> tuple[str, str]:
        value = node.child_by_field_name("value")
        return text_of(node.children[0]), self._value(value) if value else ""

    def _set(self, name: str, value: str) -> None:
        """Set a variable. One that keeps growing keeps its first words, and a line that is unknown for the rest."""
        if len(value) > self._longest_value or (name in self._overgrown and UNKNOWN in value):
            self._overgrown.add(name)
            first_words = re.split(r"[^\w ./-]", value[:100])[0]
            value = f"{first_words}\n{UNKNOWN}"
        if self._are_variables_shared:
            self._budget.spend(len(self._variables) / 20)
            self._variables, self._are_variables_shared = dict(self._variables), False
        self._variables[name] = value

    def _snapshot(self, assigned: dict[str, str]) -> Mapping[str, str]:
        """Give the variables that a command sees. Commands share one mapping until a variable is set."""
        if assigned:
            self._budget.spend(len(self._variables) / 20)
            return self._variables | assigned
        self._are_variables_shared = True
        return self._variables

    def _words(self, node: Node) -> list[str]:
        """Give the words that a node becomes. Only what is outside quotes is split, or has its braces expanded."""
        value, written = self._value(node), text_of(node)
        if '"' in written or "'" in written:
            words = value.split(_ITEM_SEPARATOR)
        elif "\\ " in written:
            words = [value]
        else:
            words = [each for word in value.split() for each in self._expand_braces(word) if each]
        self._budget.spend(len(words) / 2)
        return words

    def _expand_braces(self, word: str) -> list[str]:
        found = "{" in word and re.fullmatch(r"([^{}]*)\{([^{},]*,[^{}]*)\}([^{}]*)", word)
        if not found:
            return [word]
        before, choices, after = found.groups()
        self._budget.spend(characters=len(before + after) * choices.count(","))
        return [before + choice + after for choice in choices.split(",")]

    def _value(self, node: Node) -> str:
        value = literal_value(node)
        if value is None:
            value = self._expand(node)
        self._budget.spend(0.5, characters=len(value))
        return value

    def _expand(self, node: Node) -> str:
        if node.type == "string":
            return "".join(self._string_pieces(node))
        if node.type in ("command_name", "concatenation", "translated_string"):
            return "".join(map(self._value, node.named_children))
        if node.type == "array":
            return _ITEM_SEPARATOR.join(map(self._value, node.named_children))
        text = text_of(node)
        if node.type.endswith("expansion") and (name := text.strip("${} ").removesuffix("[@]")) in self._variables:
            return self._variables[name]
        if not node.named_children:
            return text
        printed = self._walk(node, None)
        return printed.strip() if node.type == "command_substitution" else UNKNOWN

    def _string_pieces(self, node: Node) -> Iterator[str]:
        """Give the parts of a string in double quotes, with the line ends that the grammar leaves between them."""
        source, at = node.text or b"", 1
        for child in node.named_children:
            yield source[at : child.start_byte - node.start_byte].decode(errors="replace")
            if child.type != "string_content":
                written = text_of(child)
                yield written.removesuffix(written.lstrip())
            yield self._value(child)
            at = child.end_byte - node.start_byte
        yield source[at:-1].decode(errors="replace")


def resolve_path(folder: str, path: str) -> str:
    """Give a path as seen from a folder, with `~` expanded. A path that starts with what is unknown may be anywhere."""
    first, slash, rest = path.partition("/")
    if first.startswith("~") and UNKNOWN in first:
        return UNKNOWN + slash + rest
    if path.startswith(UNKNOWN):
        return path
    return os.path.join(folder, os.path.expanduser(path))


def _chain_of(node: Node) -> Node | None:
    """Give the `&&` or `||` list that a node is, with or without redirections."""
    body = node.child_by_field_name("body") if node.type == "redirected_statement" else node
    return body if body and body.type == "list" and body.named_child_count > 1 else None


def _redirects_of(node: Node) -> list[Node]:
    redirects = node.children_by_field_name("redirect")
    herestrings = [child for child in node.children if child.type == "herestring_redirect" and child not in redirects]
    return redirects + herestrings


def _output_of(words: list[str], stdin: str | None) -> str:
    """Give what a command prints, where its words alone show that."""
    if words[:1] == ["echo"]:
        return decode_escapes(" ".join(word for word in words[1:] if word not in ("-e", "-n")))
    if words[:1] == ["printf"] and words[1:]:
        values = iter(words[2:])
        return " ".join([decode_escapes(re.sub("%[sb]", lambda _: next(values, ""), words[1])), *values])
    if words[:-1] in (["which"], ["command", "-v"]):
        return words[-1]
    return stdin if words == ["cat"] and stdin is not None else UNKNOWN
