"""Java for the mutation check."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.mutation.model import MOST_NUMBERS, Function, Mutant, Statement
from thin_kernel.languages.shared.mutation.splicing import Wrapper, replaced
from thin_kernel.languages.shared.mutation.switches import CompiledDialect
from thin_kernel.languages.shared.runner import prepend
from thin_kernel.syntax.source.constructs import BLOCKS
from thin_kernel.syntax.source.nodes import ancestors, field, find, first, name_of, spell, text
from thin_kernel.syntax.source.parsed import ParsedSource

_CHECKERS = ("checkstyle", "spotless.check", "spotless.apply", "rat", "pmd", "fmt", "formatter", "animal.sniffer")
_DELEGATION = "explicit_constructor_invocation"


class JavaDialect(CompiledDialect):
    functions = frozenset({"method_declaration", "constructor_declaration", "compact_constructor_declaration"})
    closures = frozenset[str]()
    classes = frozenset({"class_declaration", "interface_declaration", "enum_declaration", "record_declaration"})
    blocks = BLOCKS | {"constructor_body"}
    values = frozenset({"field_declaration", "constant_declaration", "enum_constant"})
    declarations = frozenset(
        {"import_declaration", "package_declaration", "modifiers", "annotation_type_declaration", "throws"}
        | {"type_arguments", "type_parameters", _DELEGATION}
    )
    fixed = frozenset({"switch_label"})
    containers = frozenset({"array_initializer", "argument_list"})
    binders = dict.fromkeys(("variable_declarator", "enhanced_for_statement", "method_declaration"), "name")

    logs = re.compile(r"(?:this\.)?(?:log|logger|LOG|LOGGER|System\.err)\.\w+\(|\w+\.printStackTrace\(")
    raises = re.compile(r"(?:throw|assert)\b|System\.exit\((?!0)|(?:Objects\.)?requireNonNull\(")
    declares = re.compile(r"[\w ]*\b(?:serialVersionUID=|Logger \w+=)")
    elsewhere = re.compile(r"\bos\.name\b|\bIS_OS_\w+|\bisWindows\b|\bIS_WINDOWS\b")
    pragma = re.compile(r"@\w*Generated\w*")
    unfinished = re.compile(r"(?i)throw new \w+\(\"(?:todo\b|(?:not|un)[ -]?(?:yet )?implemented)")
    display_names = frozenset({"toString"})

    def is_statement(self, node: Node, parent: Node) -> bool:
        if parent.type in self.blocks:
            return node.type != "block" and node.type not in self.classes
        is_in_header = parent.type == "for_statement" and node != field(parent, "body")
        is_statement = node.type.endswith("_statement") or node.type == "local_variable_declaration"
        return is_statement and not is_in_header and parent.type != "labeled_statement"

    def name_of(self, node: Node) -> str:
        return name_of(field(node, "declarator") or node)

    def results(self, statement: Statement, function: Function) -> Iterator[tuple[Node, str]]:
        owner = next(
            each for each in ancestors(statement.node) if each.type in (*self.functions, "lambda_expression", "program")
        )
        if statement.node.type == "return_statement" and (value := first(statement.node)):
            yield value, spell(field(owner, "type"))

    def altered(self, written: str, type_name: str) -> list[str]:
        if type_name in ("int", "long", "double", "float"):
            return [f"({written}) + 1", f"({written}) * 2 + 1"]
        if type_name == "String":
            return [f'({written}) + "XX"', '"XX"']
        return [f"!({written})"] if type_name == "boolean" else []

    def third_party_names(self, source: ParsedSource, tree: Tree) -> set[str]:
        own = {Path(path).stem for path in tree.entries if path.endswith(".java")}
        imported = (text(first(node)).split(".") for node in find(source.root, ("import_declaration",)))
        return {"System", *(words[-1] for words in imported if own.isdisjoint(words))}

    def may_override(self, function: Function, source: ParsedSource, tree: Tree) -> bool:
        owner = function.node.parent.parent if function.node.parent else None
        inherits = first(owner, "superclass", "super_interfaces") or getattr(owner, "type", "") != "class_declaration"
        return bool(inherits) or "@" in text(first(function.node, "modifiers"))

    def hidden_errors(self, function: Function) -> Iterator[tuple[Node, bool]]:
        for handler in find(function.body, ("catch_clause",)):
            caught = first(handler, "catch_formal_parameter")
            catches_all = re.search(r"\b(?:Exception|Throwable|RuntimeException)\b", text(first(caught, "catch_type")))
            if catches_all and not self.handles(field(handler, "body"), name_of(caught)):
                yield handler, False

    def probed(self, number: int, statement: Statement, source: ParsedSource) -> Wrapper:
        node, call = statement.node, f"{_probe_class(source)}.hit({number}); "
        parent = node.parent
        if parent and parent.type in (*self.blocks, "switch_block_statement_group"):
            return Wrapper.around(node, call)
        gives_a_value = node.type == "expression_statement" and parent is not None and _is_valued_rule(parent)
        return Wrapper.around(node, f"{{ {call}{'yield ' if gives_a_value else ''}", " }")

    def copied(self, function: Function, mutant: Mutant) -> str:
        """A constructor's call of `this` or `super` stays in front of the copies."""
        assert function.body
        delegation = first(function.body, _DELEGATION)
        return replaced(function.body, {mutant.node: mutant.text, **({delegation: ""} if delegation else {})})

    def copy(self, number: int, body: str, function: Function, source: ParsedSource) -> str:
        return f"if ({_probe_class(source)}.on({number})) {body} else"

    def with_copies(self, copies: str, function: Function, folder: Path) -> list[Wrapper]:
        assert function.body
        delegation = first(function.body, _DELEGATION)
        start = delegation.end_byte if delegation else function.body.start_byte + 1
        return [Wrapper(start, function.body.end_byte - 1, f"{copies} {{", "}")]

    def epilogue(self, source: ParsedSource, folder: Path) -> str:
        words = {"NAME": _probe_class(source), "NUMBERS": str(MOST_NUMBERS), "FOLDER": json.dumps(str(folder))}
        template = Path(__file__).with_name("Probe.java.txt").read_text()
        return "\n" + re.sub("|".join(words), lambda found: words[found[0]], template)

    def relax(self, env: dict[str, str]) -> None:
        prepend(env, "MAVEN_OPTS", " ".join(f"-D{checker}.skip=true" for checker in _CHECKERS), " ")


def _probe_class(source: ParsedSource) -> str:
    return f"ThinKernelProbeOf{Path(source.path).stem}"


def _is_valued_rule(node: Node) -> bool:
    """Tell whether a node is an arm of a `switch` that is used as a value."""
    holder = next((each.parent for each in ancestors(node) if each.type == "switch_expression"), None)
    return node.type == "switch_rule" and holder is not None and not holder.type.endswith(("block", "body", "group"))


DIALECT = JavaDialect()
