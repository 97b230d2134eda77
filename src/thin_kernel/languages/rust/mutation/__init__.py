"""Rust for the mutation check."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.manifests import files_named
from thin_kernel.languages.shared.mutation.model import Function, Statement
from thin_kernel.languages.shared.mutation.splicing import Wrapper
from thin_kernel.languages.shared.mutation.switches import CompiledDialect
from thin_kernel.syntax.source.constructs import unwrapped
from thin_kernel.syntax.source.nodes import ancestors, field, find, first, identifiers, items, name_of, spell, text
from thin_kernel.syntax.source.parsed import ParsedSource

# A project may deny any lint, and a denied lint is not a warning.
_ALLOWED = "#[allow(warnings, unused, unused_qualifications, unreachable_pub, unused_results, clippy::all)] "
_BRANCHING = frozenset({"if_expression", "match_expression", "block", "unsafe_block", "loop_expression"})


class RustDialect(CompiledDialect):
    functions = frozenset({"function_item"})
    closures = frozenset({"closure_expression"})
    classes = frozenset({"impl_item", "trait_item", "mod_item"})
    values = frozenset({"const_item", "static_item"})
    declarations = frozenset(
        {"use_declaration", "struct_item", "enum_item", "type_item", "attribute_item", "inner_attribute_item"}
        | {"macro_definition", "extern_crate_declaration", "empty_statement", "label", "type_arguments"}
    )
    fixed = frozenset({"match_pattern", "array_type", "range_pattern", "tuple_struct_pattern", "const_block"})
    containers = frozenset({"array_expression", "tuple_expression", "field_initializer_list"})
    binders = {
        **dict.fromkeys(("let_declaration", "for_expression", "let_condition"), "pattern"),
        **dict.fromkeys(("function_item", "const_item", "static_item", "struct_item"), "name"),
    }

    logs = re.compile(r"(?:(?:log|tracing)::)?(?:trace|debug|info|warn|error|eprintln|eprint|dbg)!")
    raises = re.compile(
        r"(?:return )?Err\(|(?:\w+::)?(?:panic|unreachable|bail|todo|unimplemented|(?:debug_)?assert\w*)!"
        r"|(?:std::)?process::exit\((?!0)"
    )
    elsewhere = re.compile(r"\bcfg!?\(")
    pragma = re.compile(r"coverage\(off\)|\bno_coverage\b|tarpaulin_include|(?:LCOV|GRCOV)_EXCL_|mutants::skip")
    unfinished = re.compile(r"(?:todo|unimplemented)!")
    display_names = frozenset({"fmt"})

    has_inline_tests = True
    # A difference of unsigned numbers would panic, which any test notices.
    arithmetic = {**CompiledDialect.arithmetic, "+": "*"}

    def is_statement(self, node: Node, parent: Node) -> bool:
        if node.type == "block" or node.type.endswith("_item"):
            return False
        is_arm = parent.type == "match_arm" and node == field(parent, "value")
        return is_arm or parent.type in ("block", "else_clause")

    def is_inert(self, node: Node, parent: Node) -> bool:
        is_nested_item = parent.type == "block" and node.type.endswith("_item")
        return is_nested_item or super().is_inert(node, parent)

    def can_instrument(self, function: Function) -> bool:
        """A `const fn` cannot call a probe."""
        return "const" not in text(first(function.node, "function_modifiers")).split()

    def name_of(self, node: Node) -> str:
        return name_of(node) or re.sub(r"<.*", "", spell(field(node, "type")))

    def is_negatable(self, condition: Node) -> bool:
        return condition.type not in ("let_condition", "let_chain")

    def results(self, statement: Statement, function: Function) -> Iterator[tuple[Node, str]]:
        value = unwrapped(statement.node)
        if value and value.type == "return_expression":
            value = first(value)
        elif not _is_tail(statement.node, function):
            return
        type_name = spell(field(function.node, "return_type"))
        if value is None or value.type in _BRANCHING or any(each.type in self.closures for each in ancestors(value)):
            return
        wrapped = re.match(r"(?:\w+::)*(?:Result|Option)<([\w&]+)[,>]", type_name)
        if wrapped and text(field(value, "function")) in ("Ok", "Some"):
            yield items(field(value, "arguments"))[0], wrapped[1]
        else:
            yield value, type_name

    def altered(self, written: str, type_name: str) -> list[str]:
        if re.fullmatch(r"[iu](?:\d+|size)", type_name):
            return [f"({written}) ^ 1", f"({written}) ^ 6"]
        if type_name in ("f32", "f64"):
            return [f"({written}) + 1.0", f"({written}) * 2.0 + 1.0"]
        if type_name == "String":
            return [f'format!("{{}}XX", {written})', 'String::from("XX")']
        return [f"!({written})"] if type_name == "bool" else []

    def third_party_names(self, source: ParsedSource, tree: Tree) -> set[str]:
        own = {word.removesuffix(".rs") for path in tree.entries if path.endswith(".rs") for word in path.split("/")}
        own |= {"crate", "self", "super"}
        manifests = "\n".join(tree.text(path) for path in files_named(tree, "Cargo.toml"))
        crates = {name.replace("-", "_") for name in re.findall(r"(?m)^([\w-]+)\s*=", manifests)} - own | {"std"}
        used = (field(node, "argument") for node in find(source.root, ("use_declaration",)))
        return crates | set(identifiers(each for each in used if text(each).partition("::")[0] in crates))

    def may_override(self, function: Function, source: ParsedSource, tree: Tree) -> bool:
        return any(each.type == "trait_item" or field(each, "trait") for each in ancestors(function.node))

    def hidden_errors(self, function: Function) -> Iterator[tuple[Node, bool]]:
        for arm in find(function.body, ("match_arm",)):
            if spell(field(arm, "pattern")) == "Err(_)" and not self.handles(field(arm, "value"), ""):
                yield arm, True

    def probed(self, number: int, statement: Statement, source: ParsedSource) -> Wrapper:
        node, call = statement.node, f"thin_kernel_probe::hit({number}); "
        if node.parent and node.parent.type != "block":
            return Wrapper.around(node, f"{{ {call}", " }")
        # An attribute must stay with its statement.
        while (earlier := node.prev_named_sibling) and earlier.type == "attribute_item":
            node = earlier
        return Wrapper(node.start_byte, statement.node.end_byte, call)

    def copy(self, number: int, body: str, function: Function, source: ParsedSource) -> str:
        return f"if thin_kernel_probe::on({number}) {body} else"

    def with_copies(self, copies: str, function: Function, folder: Path) -> list[Wrapper]:
        """Each function gets a probe module of its own, which needs no path to reach."""
        assert function.body
        template = " ".join(Path(__file__).with_name("probe.rs.txt").read_text().split())
        probe = template.replace("FOLDER", json.dumps(str(folder), ensure_ascii=False))
        return [Wrapper.around(function.node, _ALLOWED), Wrapper.around(function.body, f"{{ {probe} {copies}", " }")]


def _is_tail(node: Node, function: Function) -> bool:
    """Tell whether an expression's value is the function's result."""
    while node != function.body:
        parent = node.parent
        if parent is None or text(node).endswith(";"):
            return False
        if parent.type == "block" and items(parent)[-1] != node:
            return False
        if parent.type not in (*_BRANCHING, "else_clause", "match_arm", "match_block", "expression_statement"):
            return False
        node = parent
    return True


DIALECT = RustDialect()
