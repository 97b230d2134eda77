"""Python for the mutation check."""

import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.mutation.model import Function, Statement
from thin_kernel.languages.shared.mutation.splicing import Wrapper
from thin_kernel.languages.shared.mutation.switches import InterpretedDialect
from thin_kernel.syntax.source.constructs import is_prose, literal
from thin_kernel.syntax.source.nodes import ancestors, field, find, first, items, name_of, spell, text
from thin_kernel.syntax.source.parsed import ParsedSource

_COMPOUND = frozenset({f"{word}_statement" for word in ("if", "for", "while", "with", "try", "match")})
_HELP = frozenset({"help", "description", "epilog", "usage", "metavar", "short_help", "help_text", "doc"})
_LOGGER = r"(?:[\w.]+\.)?_*(?:log|logger|logging|LOG|LOGGER|\w+_logger)(?:\.getLogger\([^)]*\))?"


class PythonDialect(InterpretedDialect):
    functions = frozenset({"function_definition"})
    closures = frozenset[str]()
    classes = frozenset({"class_definition"})
    values = frozenset({"expression_statement", *_COMPOUND})
    declarations = frozenset(
        {"import_statement", "import_from_statement", "future_import_statement", "type", "type_alias_statement"}
        | {"pass_statement", "global_statement", "nonlocal_statement", "type_parameter", "decorator"}
    )
    fixed = frozenset({"case_pattern", "ellipsis"})
    containers = frozenset({"list", "tuple", "set", "dictionary", "expression_list"})
    binders = {
        **dict.fromkeys(("assignment", "for_statement", "for_in_clause"), "left"),
        **dict.fromkeys(("function_definition", "class_definition", "named_expression"), "name"),
        "as_pattern": "alias",
    }

    logs = re.compile(
        rf"{_LOGGER}\.(?:debug|info|warn|warning|error|exception|critical|log|trace)\(|(?:warnings\.)?warn\("
        r"|print\(.*file=sys\.stderr|sys\.stderr\.write\("
    )
    raises = re.compile(
        r"(?:raise|assert)\b|(?:sys\.|os\._)?exit\((?!0?\)|main\()|(?:\w+\.)?(?:assert_never|abort)\(|\w*parser\.error\("
    )
    declares = re.compile(
        r"__(?:all|slots|version|author|match_args|doc)\w*__\b|\.\.\.$"
        r"|\w+(?::[^=]+)?=(?:\w+\.)?(?:getLogger|get_logger|TypeVar|ParamSpec|NewType|namedtuple|NamedTuple|TypedDict)\("
        r"|\w+(?::[^=]+)?=(?:\w+\.)?(?:Literal|Union|Optional|Callable|Annotated)\["
    )
    elsewhere = re.compile(
        r"\b(?:sys\.(?:platform|version_info|implementation)|os\.name|platform\.\w+|TYPE_CHECKING|ImportError"
        r"|ModuleNotFoundError|__main__)\b|(?i:\b_?(?:is_|on_)?(?:windows|win32|macos|darwin|linux|pypy|py\d+\w*)\b)"
    )
    pragma = re.compile(r"(?i)#\s*(?:pragma[:\s]\s*no\s*cover|nocov\b)")
    unfinished = re.compile(r"(?i)raise NotImplementedError(?:\(\)|\(.*(?:todo|\byet\b|\blater\b).*)?$")
    display_names = frozenset({"__repr__", "__str__", "__rich_repr__", "_repr_html_", "_repr_pretty_"})

    true, false, negation = "True", "False", "not ({})"
    arithmetic = {**InterpretedDialect.arithmetic, "//": "*"}
    probe = "__thin_kernel__"

    def is_statement(self, node: Node, parent: Node) -> bool:
        is_definition = node.type in ("decorated_definition", "case_clause")
        return node.type == "elif_clause" or (parent.type == "block" and not is_definition)

    def is_inert(self, node: Node, parent: Node) -> bool:
        if node.type == "keyword_argument":
            return name_of(node) in _HELP and "string" in getattr(field(node, "value"), "type", "")
        inner = first(node) if node.type == "expression_statement" else None
        only_annotates = inner is not None and inner.type == "assignment" and not field(inner, "right")
        return only_annotates or super().is_inert(node, parent)

    def name_of(self, node: Node) -> str:
        target = field(first(node), "left") if node.type == "expression_statement" else None
        return text(target) if target and target.type == "identifier" else name_of(node)

    def results(self, statement: Statement, function: Function) -> Iterator[tuple[Node, str]]:
        inner = first(statement.node)
        if inner is None or statement.node.type not in ("return_statement", "expression_statement"):
            return
        if statement.node.type == "return_statement":
            yield inner, ""
        elif inner.type == "yield":
            yield from ((value, "") for value in items(inner) if not first(inner, "from"))
        elif (value := field(inner, "right")) and _is_stored_result(inner, value):
            yield value, ""

    def other_string(self, node: Node) -> str:
        return 'b"XX"' if re.match(r"(?i)r?b", text(node)) else '"XX"'

    def without_call(self, statement: Statement) -> tuple[Node, str]:
        return items(statement.node)[0], "None"

    def third_party_names(self, source: ParsedSource, tree: Tree) -> set[str]:
        own = {word.removesuffix(".py") for path in tree.entries if path.endswith(".py") for word in path.split("/")}
        names = set()
        for node in find(source.root, ("import_statement", "import_from_statement")):
            for each in node.children_by_field_name("name"):
                package = text(field(node, "module_name") or field(each, "name") or each).partition(".")[0]
                if package and package not in own:
                    names.add(text(field(each, "alias") or each).partition(".")[0])
        return names

    def may_override(self, function: Function, source: ParsedSource, tree: Tree) -> bool:
        around = next((each for each in ancestors(function.node) if each.type.endswith("_definition")), None)
        if around is None or around.type != "class_definition":
            return around is not None  # a decorator or an enclosing function hands it to some caller
        return bool(items(field(around, "superclasses"))) or name_of(function.node).startswith("__")

    def hidden_errors(self, function: Function) -> Iterator[tuple[Node, bool]]:
        for handler in find(function.body, ("except_clause",)):
            caught = field(handler, "value")
            block = first(handler, "block")
            if caught is None or re.search(r"\b(?:Base)?Exception\b", spell(caught)):
                alias = text(field(caught, "alias"))
                if not self.handles(block, alias):
                    yield handler, False
        for item in find(function.body, ("with_item",)):
            if re.fullmatch(r"(?:contextlib\.)?suppress\((?:Base)?Exception\)", spell(item)):
                yield item, False

    def defaults(self, function: Function) -> dict[str, str]:
        values = ((name_of(each), field(each, "value")) for each in items(self.parameters(function)))
        return {name: text(value) for name, value in values if value and literal(value)}

    def reset(self, switch: str, name: str, value: str) -> str:
        return f"{switch} and ({name} := {value}) and None"

    def before(self, expression: str, statement: Statement, function: Function, source: ParsedSource) -> Wrapper:
        node = statement.node
        if node.type == "elif_clause":
            return Wrapper.around(field(node, "condition") or node, f"({expression} or (", "))")
        if node.type in _COMPOUND:
            indent = source.data[node.start_byte - node.start_point[1] : node.start_byte]
            return Wrapper.around(node, f"{expression}\n{indent.decode('utf-8-sig')}")
        return Wrapper.around(node, f"{expression}; ")

    def choice(self, switch: str, mutated: str) -> tuple[str, str]:
        return f"(({mutated}) if {switch} else (", "))"

    def preamble(self, source: ParsedSource, folder: Path) -> list[Wrapper]:
        """Import the probe, which the tree's environment puts on the path, as early as the language allows."""
        code = (each for each in items(source.root) if not is_prose(each) and each.type != "future_import_statement")
        return [Wrapper(next(code).start_byte, len(source.data), f"import thin_kernel_probe as {self.probe}\n")]


def _is_stored_result(assignment: Node, value: Node) -> bool:
    """Tell whether an assignment keeps something computed. Storing an argument as it came is no computation."""
    is_copied = assignment.type == "assignment" and value.type in ("identifier", "attribute")
    return not is_copied and value.type not in ("assignment", "yield")


DIALECT = PythonDialect()
