"""Go for the mutation check."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tree_sitter import Node

from thin_kernel.git.trees import Tree
from thin_kernel.languages.go.detect import modules
from thin_kernel.languages.shared.mutation.model import MOST_NUMBERS, Function, Statement
from thin_kernel.languages.shared.mutation.splicing import Wrapper
from thin_kernel.languages.shared.mutation.switches import CompiledDialect
from thin_kernel.languages.shared.runner import prepend
from thin_kernel.syntax.source.nodes import field, find, first, items, name_of, spell, text, unquoted
from thin_kernel.syntax.source.parsed import ParsedSource

_SYSTEMS = "aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows"
_PROCESSORS = "386|amd64|arm|arm64|loong64|mips\\w*|ppc64\\w*|riscv64|s390x|wasm"
_STANDARD_METHODS = frozenset({"Read", "Write", "Less", "Is", "As", "Set", "Value", "Enabled", "Handle", "Seek"})
_NEW_ERROR = r"(?:[\w.]*[eE]rr[A-Z]\w*|io\.EOF|(?:fmt\.Errorf|errors\.\w+|&?[\w.]*(?:Error|Err)\w*)[({].*[)}])"
# A variable may hold no error, so `return amount, err` still gives a result.
_ONLY_AN_ERROR = r"""(?:(?:nil|0|-1|""|false|zero|[\w.]+\{\}),\s*)*[\w.]*[eE]rr(?:or)?\d?"""


class GoDialect(CompiledDialect):
    functions = frozenset({"function_declaration", "method_declaration"})
    closures = frozenset({"func_literal"})
    classes = frozenset[str]()
    values = frozenset({"const_spec", "var_spec"})
    declarations = frozenset({"import_declaration", "type_declaration", "package_clause", "empty_statement"})
    fixed = frozenset({"array_type", "struct_type", "label_name"})
    containers = frozenset({"literal_value"})
    binders = {
        **dict.fromkeys(("short_var_declaration", "range_clause"), "left"),
        **dict.fromkeys(("var_spec", "const_spec", "function_declaration", "method_declaration", "type_spec"), "name"),
    }

    logs = re.compile(
        r"(?:[\w.]+\.)?(?:log|slog|klog|glog|logrus|logger|Logger|Log)\.(?!Fatal|Panic)\w+\(|fmt\.Fprint\w*\(os\.Stderr"
    )
    raises = re.compile(
        r"(?s)panic\(|os\.Exit\((?!0)|(?:[\w.]+\.)?\w*[lL]og\w*\.(?:Fatal|Panic)"
        rf"|return\b ?(?:(?:.*,\s*)?{_NEW_ERROR}|{_ONLY_AN_ERROR})$"
    )
    error_check = re.compile(r"[\w.]*[eE]rr(?:or)?\d?!=nil")
    elsewhere = re.compile(r"\bruntime\.GO(?:OS|ARCH)\b")
    pragma = re.compile(r"//\s*(?:coverage[-:]ignore|notest\b|nocover\b)")
    unfinished = re.compile(r"(?i)panic\(\"(?:todo\b|(?:not|un)[ -]?(?:yet )?implemented|implement me)")
    display_names = frozenset({"String", "GoString", "Error"})

    def is_statement(self, node: Node, parent: Node) -> bool:
        is_else_if = node.type == "if_statement" and node == field(parent, "alternative")
        return is_else_if or (parent.type == "statement_list" and node.type != "block")

    def name_of(self, node: Node) -> str:
        receiver = re.search(r"\w+", text(field(first(field(node, "receiver")), "type")))
        return f"{receiver[0]}.{name_of(node)}" if receiver else name_of(node)

    def is_for_elsewhere(self, source: ParsedSource) -> bool:
        is_constrained = re.search(rb"(?m)^//go:build ", source.data)
        return bool(is_constrained or re.search(rf"_(?:{_SYSTEMS}|{_PROCESSORS})\.go$", source.path))

    def results(self, statement: Statement, function: Function) -> Iterator[tuple[Node, str]]:
        if statement.node.type != "return_statement":
            return
        owner = statement.node
        while owner.parent and owner.type not in (*self.functions, *self.closures):
            owner = owner.parent
        values, types = items(first(statement.node)), _result_types(field(owner, "result"))
        if len(values) == len(types):
            yield from zip(values, types, strict=True)

    def altered(self, written: str, type_name: str) -> list[str]:
        if re.fullmatch(r"u?int\d*|float\d+|byte|rune|time\.Duration", type_name):
            return [f"({written}) + 1", f"({written})*2 + 1"]
        if type_name == "string":
            return [f'{written} + "XX"', f'({written})[:0] + "XX"']
        return [f"!({written})"] if type_name == "bool" else []

    def without_call(self, statement: Statement) -> tuple[Node, str]:
        return statement.node, f"if false {{ {text(statement.node)} }}"

    def third_party_names(self, source: ParsedSource, tree: Tree) -> set[str]:
        imported = {unquoted(field(spec, "path")): name_of(spec) for spec in find(source.root, ("import_spec",))}
        own = tuple(f"{module}/" for module in modules(tree))
        foreign = {path: name for path, name in imported.items() if not f"{path}/".startswith(own)}
        return {name or re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2] for path, name in foreign.items()}

    def may_override(self, function: Function, source: ParsedSource, tree: Tree) -> bool:
        """A method does not name its interface, so look for a namesake: in an interface, or on another type."""
        name = name_of(function.node)
        if function.node.type != "method_declaration" or name in _STANDARD_METHODS:
            return function.node.type != "function_declaration"
        declared = re.compile(rf"(?m)^(?:func \([^)]*\) |\t|.*\binterface *{{ *){name}\(".encode())
        return sum(len(declared.findall(data)) for _, data in tree.read_each(tree.may_hold([name], [".go"]))) > 1

    def hidden_errors(self, function: Function) -> Iterator[tuple[Node, bool]]:
        for node in find(function.body, ("expression_statement", "assignment_statement")):
            if spell(node) in ("recover()", "_=recover()"):
                yield node, False

    def probed(self, number: int, statement: Statement, source: ParsedSource) -> Wrapper:
        node = statement.node
        if node.parent and node.parent.type == "if_statement":
            return Wrapper.around(node, f"{{ thinKernelHit({number}); ", " }")
        return Wrapper.around(node, f"thinKernelHit({number}); ")

    def copy(self, number: int, body: str, function: Function, source: ParsedSource) -> str:
        """A closure gives the copy its own labels and named results."""
        result = text(field(function.node, "result"))
        call = f"return func() {result} {body}()" if result else f"func() {body}(); return"
        return f"if thinKernelActive[{number}] {{ {call} }};"

    def with_copies(self, copies: str, function: Function, folder: Path) -> list[Wrapper]:
        assert function.body
        return [Wrapper(function.body.start_byte + 1, function.body.end_byte, copies)]

    def support_files(self, source: ParsedSource, folder: Path) -> Mapping[str, bytes]:
        """Give a package its probe, unless the file is a script that the package's own build leaves out."""
        if re.search(rb"(?m)^//go:build .*\b(?:ignore|tools|mage)\b", source.data):
            return {}
        words = {"PACKAGE": text(first(first(source.root, "package_clause"))), "NUMBERS": str(MOST_NUMBERS)}
        words["FOLDER"] = json.dumps(str(folder), ensure_ascii=False)
        template = Path(__file__).with_name("probe.go.txt").read_text()
        probe = re.sub("|".join(words), lambda found: words[found[0]], template)
        return {posixpath.join(posixpath.dirname(source.path), "thin_kernel_probe.go"): probe.encode()}

    def relax(self, env: dict[str, str]) -> None:
        prepend(env, "GOFLAGS", "-vet=off", " ")


def _result_types(result: Node | None) -> list[str]:
    if result is None or result.type != "parameter_list":
        return [spell(result)] if result else []
    counted = ((each, len(each.children_by_field_name("name")) or 1) for each in items(result))
    return [spell(field(each, "type")) for each, count in counted for _ in range(count)]


DIALECT = GoDialect()
