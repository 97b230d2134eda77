"""JavaScript and TypeScript for the mutation check."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from thin_kernel.git.trees import Tree
from thin_kernel.languages.javascript.detect import packages
from thin_kernel.languages.shared.mutation.model import Function, Statement
from thin_kernel.languages.shared.mutation.splicing import Wrapper
from thin_kernel.languages.shared.mutation.switches import InterpretedDialect
from thin_kernel.syntax.source.constructs import arguments, callee, literal, unwrapped
from thin_kernel.syntax.source.nodes import ancestors, field, find, first, identifiers, items, name_of, text, unquoted
from thin_kernel.syntax.source.parsed import ParsedSource

_PROBE_MODULE = Path(__file__).parents[1] / "runners/injected/probe.cjs"
# A function declaration is hoisted, so it serves modules that import each other. In a browser it does nothing.
_LOADER = """
function __thinKernel() {{
  if (__thinKernel.probe) return __thinKernel.probe;
  if (typeof process !== "object" || !process.versions) return {{ hit: function () {{}}, on: function () {{}} }};
  var open = process[Symbol.for("thin-kernel-probe")];
  open = open || process.getBuiltinModule("module").createRequire({module})({module});
  return (__thinKernel.probe = open({folder}, globalThis));
}}
"""
_FIELDS = frozenset({"field_definition", "public_field_definition"})
_VARIABLES = frozenset({"lexical_declaration", "variable_declaration"})
_LOOPS = frozenset({"for_statement", "for_in_statement", "while_statement", "do_statement"})
_CASES = frozenset({"switch_case", "switch_default"})
_NAMED_BY = {"variable_declarator": "name", "assignment_expression": "left", "pair": "key"}
_NAMED_BY |= {"field_definition": "property", "public_field_definition": "name"}
_DEFAULTED = frozenset({"assignment_pattern", "object_assignment_pattern", "required_parameter", "optional_parameter"})
_HELP = frozenset({"description", "describe", "help", "usage", "summary"})


class JavaScriptDialect(InterpretedDialect):
    functions = frozenset({"function_declaration", "generator_function_declaration", "method_definition"})
    closures = frozenset({"arrow_function", "function_expression", "generator_function"})
    classes = frozenset({"class_declaration", "abstract_class_declaration", "class", "internal_module"})
    values = frozenset(
        {"export_statement", "expression_statement", "if_statement", "try_statement", "switch_statement"}
        | _VARIABLES
        | _FIELDS
        | _LOOPS
    )
    declarations = frozenset(
        {"import_statement", "interface_declaration", "type_alias_declaration", "ambient_declaration", "decorator"}
        | {"enum_declaration", "function_signature", "type_annotation", "type_arguments", "type_parameters"}
        | {"empty_statement", "hash_bang_line", "export_clause", "accessibility_modifier"}
    )
    fixed = frozenset({"jsx_attribute", "literal_type", "template_literal_type", "computed_property_name", "regex"})
    containers = frozenset({"array", "object"})
    binders = {
        **dict.fromkeys(("variable_declarator", "function_declaration", "class_declaration"), "name"),
        "method_definition": "name",
        "for_in_statement": "left",
        "catch_clause": "parameter",
    }

    logs = re.compile(
        r"(?:[\w.#]+\.)?[_#]?(?:console|log|logger|\w+Logger)\??\.(?:log|debug|info|warn|error|trace|verbose|fatal)\b"
        r"|debug\(|process\.emitWarning\("
    )
    raises = re.compile(
        r"throw\b|(?:return )?(?:Promise\.)?reject\(|process\.exit\((?!0?\))|(?:return )?assert(?:Never|Unreachable)\("
        r"|(?:return )?(?:cb|callback|done|next)\((?:err|error|new \w*Error)\b|(?:assert|invariant)[.(]"
    )
    declares = re.compile(
        r"(?:(?:const|let|var)\b[^=]*=)?require\(\"[^\"]*\"\)[\w.]*;?$|(?:const|let|var) \w+;?$"
        r"|(?:export )?const \w+=(?:Symbol(?:\.for)?|debug|createDebug|\w*[lL]ogger)\("
    )
    elsewhere = re.compile(
        r"\bprocess\.(?:platform|arch|versions)\b|\bos\.(?:platform|type)\(|\bis(?:Windows|Win|Mac\w*|Linux|Browser)\b"
        r"|\btypeof (?:window|document|navigator|Deno|Bun|define|self)\b|\brequire\.main\b|\bimport\.meta\.main\b"
    )
    pragma = re.compile(r"(?:/\*|//)\s*(?:istanbul|c8|v8|node:coverage) (?:ignore|disable)\b")
    unfinished = re.compile(r"(?i)throw new \w*Error\([\"'`](?:todo\b|(?:not|un)[ -]?(?:yet )?implemented)")
    display_names = frozenset({"toString", "[Symbol.toStringTag]", "[inspect.custom]", "[util.inspect.custom]"})
    built_in_services = frozenset({"fetch", "localStorage", "document", "window", "navigator", "process", "crypto"})

    probe = "__thinKernel()"

    def is_statement(self, node: Node, parent: Node) -> bool:
        if node.type == "statement_block" or not node.type.endswith(("_statement", "_declaration")):
            return False
        is_in_header = parent.type in _LOOPS and node != field(parent, "body")
        return not is_in_header and parent.type not in ("labeled_statement", "export_statement")

    def is_inert(self, node: Node, parent: Node) -> bool:
        if node.type == "pair":
            is_prose = getattr(field(node, "value"), "type", "") in ("string", "template_string")
            return is_prose and text(field(node, "key")) in _HELP and " " in text(field(node, "value"))
        return (node.type == "export_statement" and bool(field(node, "source"))) or super().is_inert(node, parent)

    def can_probe(self, statement: Statement, function: Function) -> bool:
        return statement.node.type not in _FIELDS and super().can_probe(statement, function)

    def name_of(self, node: Node) -> str:
        if node.type in self.values:
            inner = first(field(node, "declaration") or node)
            return _target(node if node.type in _FIELDS else inner)
        return name_of(node) or _target(node.parent)

    def results(self, statement: Statement, function: Function) -> Iterator[tuple[Node, str]]:
        node = statement.node
        inner = unwrapped(first(node)) if node.type != "return_statement" else first(node)
        if node == function.body:
            yield _bare(node), ""
        elif inner and node.type == "return_statement":
            yield _bare(inner), ""
        elif inner and (value := field(inner, "value") if node.type in _VARIABLES else _assigned(node, inner)):
            is_copied = value.type in ("identifier", "member_expression") and "augmented" not in inner.type
            if not is_copied:
                yield _bare(value), ""

    def without_call(self, statement: Statement) -> tuple[Node, str]:
        return items(statement.node)[0], "undefined"

    def third_party_names(self, source: ParsedSource, tree: Tree) -> set[str]:
        declared = {name for package in packages(tree) for name in package.dependencies}
        names = set(self.built_in_services)
        for node in find(source.root, ("import_statement", "variable_declarator")):
            required = re.match(r"""require\(["']([^"']+)""", text(field(node, "value")))
            module = required[1] if required else unquoted(field(node, "source"))
            package = "/".join(module.split("/")[: 2 if module.startswith("@") else 1])
            if package in declared or re.fullmatch(r"node:.*|[a-z_]+(?:/promises)?", module):
                names |= identifiers([field(node, "name") or node])
        return names

    def may_override(self, function: Function, source: ParsedSource, tree: Tree) -> bool:
        parent = function.node.parent
        if parent and parent.type == "class_body":
            return first(parent.parent, "class_heritage") is not None
        is_nested = any(each.type in (*self.functions, *self.closures) for each in ancestors(function.node))
        return (
            is_nested or parent is None or parent.type in ("object", "pair", "arguments") or bool(field(parent, "type"))
        )

    def hidden_errors(self, function: Function) -> Iterator[tuple[Node, bool]]:
        """The language cannot catch by type, so every handler catches everything."""
        for node in find(function.body, ("catch_clause", "call_expression")):
            if node.type == "catch_clause":
                if not self.handles(field(node, "body"), text(field(node, "parameter"))):
                    yield node, True
            elif callee(node)[1] == "catch" and (given := arguments(node)) and given[0][0].type in self.closures:
                handler = given[0][0]
                caught = text(field(handler, "parameter") or first(field(handler, "parameters"))).partition(":")[0]
                if not self.handles(field(handler, "body"), caught):
                    yield handler, True

    def defaults(self, function: Function) -> dict[str, str]:
        """The entries of a destructured object of options count too."""
        found = {}
        for each in find(self.parameters(function), _DEFAULTED):
            name, value = field(each, "pattern") or field(each, "left"), field(each, "value") or field(each, "right")
            is_known = literal(value) if value else each.type == "optional_parameter"
            if name and text(name).isidentifier() and is_known:
                found[text(name)] = text(value) or "undefined"
        return found

    def reset(self, switch: str, name: str, value: str) -> str:
        return f"{switch} && ({name} = {value}) && false"

    def before(self, expression: str, statement: Statement, function: Function, source: ParsedSource) -> Wrapper:
        node = statement.node
        if node == function.body:
            return Wrapper.around(node, f"({expression}, ", ")")
        if node.parent and node.parent.type in ("program", "statement_block", *_CASES):
            return Wrapper.around(node, f"{expression}; ")
        return Wrapper.around(node, f"{{ {expression}; ", " }")

    def choice(self, switch: str, mutated: str) -> tuple[str, str]:
        return f"({switch} ? ({mutated}) : (", "))"

    def preamble(self, source: ParsedSource, folder: Path) -> list[Wrapper]:
        start = source.data.find(b"\n") + 1 if source.data.startswith(b"#!") else 0
        loader = _LOADER.format(module=json.dumps(str(_PROBE_MODULE)), folder=json.dumps(str(folder)))
        unchecked = "// @ts-nocheck\n" if "ts" in source.path.rpartition(".")[2] else ""
        return [Wrapper(start, len(source.data) + 1, unchecked, loader)]


def _target(node: Node | None) -> str:
    """Name what a declaration, an assignment or a property sets."""
    named = field(node, _NAMED_BY[node.type]) if node and node.type in _NAMED_BY else None
    return (
        re.sub(r"^(?:module\.)?exports\.|\.prototype(?=\.)", "", text(named))
        if named and "\n" not in text(named)
        else ""
    )


def _assigned(statement: Node, inner: Node) -> Node | None:
    is_assignment = statement.type == "expression_statement" and inner.type.endswith("assignment_expression")
    return field(inner, "right") if is_assignment else None


def _bare(node: Node) -> Node:
    while node.type in ("parenthesized_expression", "as_expression", "satisfies_expression"):
        node = items(node)[0]
    return node


DIALECT = JavaScriptDialect()
