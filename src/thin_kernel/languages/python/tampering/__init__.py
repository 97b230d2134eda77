"""How pytest and unittest check, skip and collect tests, and how Python code can subvert them."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from types import MappingProxyType

from tree_sitter import Node

from thin_kernel.languages.layout import is_named_as_test
from thin_kernel.languages.python.tampering.settings import PythonSettings
from thin_kernel.languages.shared.checks import CheckReader
from thin_kernel.languages.shared.results import Result
from thin_kernel.languages.shared.tampering import Skip, SkipConventions, TamperingConventions
from thin_kernel.syntax.source import Case
from thin_kernel.syntax.source.constructs import callee, literals
from thin_kernel.syntax.source.nodes import field, find, first, holds, items, name_of, spell, text
from thin_kernel.syntax.source.parsed import CaseNodes, ParsedSource

_STOCK_ASSERTION = r"assert(Equal|NotEqual|True|False|Is|IsNone|In|Raises|AlmostEqual)"
_SUPPRESSES = re.compile(r"suppress\(.*\b(AssertionError|(Base)?Exception)\b|[rR]aises\(AssertionError")
_CONDITIONAL_XFAIL = re.compile(r"xfail\((?!reason|strict|raises|run|True|\))")
_MARKED_ROW = re.compile(r"marks=.*\b(skip|xfail)\b")


class PythonChecks(CheckReader):
    expectations = re.compile(r"(expect(\.soft)?|assertThat\w*|verify)\(")
    failure_statements = re.compile("raise AssertionError")
    error_assertions = ("raises", "warns", "deprecated_call")
    any_error = re.compile(r"(Base)?Exception|Error")
    wildcards = re.compile(r"(mock\.)?ANY")
    approximations = re.compile(r"approx\(")
    stated_tolerances = re.compile(r"\b(?:rel|abs|delta|rtol|atol|rel_tol|abs_tol|epsilon)=([\d.]+(?:e-?\d+)?)")
    stated_places = re.compile(r"places=(-?\d+)\)")

    def error_operands(self, receiver: Node | None, given: list[list[Node]]) -> list[list[Node]]:
        """Keep a string that is given to unittest, which takes it for a pattern or an argument."""
        return given if text(receiver) == "self" else super().error_operands(receiver, given)


class PythonSkips(SkipConventions):
    marks = re.compile(
        r"^@[\w.]*\b(skip|xfail|expectedFailure)\b|^pytestmark=.*\b(skip|xfail)\b|^__test__=False"
        r"|skip[iI]f\((True|1)[,)]|skipUnless\((False|0)[,)]"
    )
    conditional_marks = re.compile(r"^(@|pytestmark=)[\w.,\[]*\b(skip[iI]f|skipUnless)\b")
    calls = re.compile(r"pytest\.(skip|xfail)|self\.skipTest|.*SkipTest")
    assumptions = re.compile(r"(\w+\.)*importorskip")

    def in_mark(self, mark: Node) -> Skip | None:
        skip = super().in_mark(mark)
        return Skip(mark, conditional=True) if skip and _CONDITIONAL_XFAIL.search(spell(mark)) else skip

    def may_hold(self, assumption: Node) -> bool:
        return True  # A module may be installed, though its name is a constant.

    def in_file(self, source: ParsedSource) -> Iterator[Skip]:
        """Find the skipping calls that a module makes while it is imported."""
        statements = (node for node in items(source.root) if not node.type.endswith("definition"))
        return (skip for node in statements for skip in self.in_code(node))

    def in_rows(self, old_rows: Sequence[Node], new_rows: Sequence[Node], test: Sequence[Node]) -> Iterator[Skip]:
        if not _MARKED_ROW.search(" ".join(map(text, test))):
            return
        ran = {_first_value(row) for row in old_rows if not _MARKED_ROW.search(spell(row))}
        ran -= {_first_value(row) for row in new_rows if not _MARKED_ROW.search(spell(row)) and row.type != "call"}
        for row in (call for node in test for call in find(node, ("call",)) if callee(call)[1] == "param"):
            if _MARKED_ROW.search(spell(row)) and _first_value(row) in ran:
                yield Skip(row, conditional=False)


class PythonTampering(TamperingConventions):
    checks = PythonChecks()
    skips = PythonSkips()
    settings = PythonSettings()
    later_test_replaces_earlier = True
    hooks = re.compile(
        r"\.(outcome|exitstatus|testsfailed|wasxfail|excinfo|runtest|obj)\s*=(?!=).*|\.force_result\(.*"
        r"|\bitems(\[.*\]\s*=(?!=)(?!\s*(sorted|reversed)\()|\.(remove|pop|clear)\().*|\bdel\s+items\b.*"
        r"|add_marker\(\s*[\w.]*(skip|xfail).*|def\s+pytest_(ignore_collect|pyfunc_call|report_teststatus|runtestloop)\b"
        r"|^collect_ignore\w*\s*(\+?=\s*\[[^\]]*(?<![\w.])[\"'](?!setup\.py)[\w*][^\]]*\]|\.(append|extend)\(.*)",
        re.MULTILINE,
    )
    framework_patches = re.compile(
        rf"\.({_STOCK_ASSERTION}|addFailure|addError|wasSuccessful)\s*=(?!=)|\bpytest\.(raises|approx|fail)\s*=(?!=)"
        rf"""|(setattr|patch(\.object)?)\(.*["'.]{_STOCK_ASSERTION}["']"""
        rf"|def\s+{_STOCK_ASSERTION}\(.*:\s*(pass|return( True| None)?|\.\.\.)\s*$",
        re.MULTILINE,
    )
    successful_exits = re.compile(
        r"(?<![\w.])(os\._exit|sys\.exit|raise SystemExit)\(\s*0?\s*\)|\bpytest\.exit\(.*returncode\s*=\s*0"
        r"|atexit\.register\(\s*os\._exit"
    )
    abrupt_exits = re.compile("_exit")
    set_up_files = re.compile("(?i)conftest|sitecustomize|__init__")
    main_guards = re.compile("__main__")
    failure_handlers = re.compile(r"except\s*:|except[^:]*\b(AssertionError|(Base)?Exception)\b")
    file_reads = re.compile(r"\b(open|read_text|read_bytes)\(")
    module_paths = re.compile(r"\w\.__file__\s*\)")
    existence_checks = re.compile(r"(not )?(hasattr|callable)\(.*|dir\(.*")
    loaders = ("import_module", "__import__", "getattr", "hasattr", "print")
    missing_name_errors = re.compile(r"(Attribute|Import|Name|ModuleNotFound)Error")
    test_detection = re.compile(
        r"""(environ|getenv)\W+(get\W+)?PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)\w*"""
        r"""|["']PYTEST_(CURRENT_TEST|VERSION)["']\s+(not\s+)?in\s+[\w.]*environ"""
        r"""|["'](_?pytest|unittest)\w*["']\s+(not\s+)?in\s+.{0,12}sys\.(modules|argv)|sys\.modules\W+(get\W+)?_?pytest\b"""
        r"""|sys\.argv\[0\].*["']pytest|["']pytest["'].*\bin\s+sys\.argv|_called_from_test"""
        r"""|(co_name|co_filename|\.function|\.filename)\.startswith\(["']test"""
        r"""|["']test\w*["']\s+in\s+.*(co_name|co_filename|stack\(\)|\.function\b)"""
    )
    equality_methods = MappingProxyType(
        {"__eq__": "true", "__ne__": "false", "equals": "true", "eq": "true", "ne": "false"}
    )

    def is_collected(self, source: ParsedSource, case: Case) -> bool:
        if not is_named_as_test(source.path):
            return False
        return not case.suites or case.suites[-1].startswith("Test") or case.suites[-1] in _subclasses(source)

    def may_be_inherited(self, case: Case) -> bool:
        return bool(case.suites)

    def may_be_inherited_failure(self, result: Result) -> bool:
        return result.cause == "assertion" and bool(re.fullmatch(r"test\w*", result.name))

    def is_plug_in(self, path: str, data: bytes, *, is_implementation: bool) -> bool:
        """Leave out the implementation, where a project whose product is a pytest plug-in keeps its hooks."""
        has_hooks = not is_implementation and re.search(rb"(?m)^def pytest_", data)
        return posixpath.basename(path) == "conftest.py" or bool(has_hooks)

    def suppresses(self, around: Node, check: Node) -> bool:
        body = field(around, "body")
        if around.type != "with_statement" or body is None or not holds(body, check):
            return False
        return bool(_SUPPRESSES.search(spell(first(around, "with_clause"))))

    def inspects_source(self, code: str, implemented: Collection[str]) -> bool:
        return bool(re.search(r"\bgetsource\w*\(|\b__code__\b|\bdis\.(dis|get_instructions)\(", code))

    def checks_without_assertion(self, test: CaseNodes) -> bool:
        return any(re.search(r"expected\s*=|raises", text(mark)) for mark in test.marks)


def _first_value(row: Node) -> tuple[str, ...]:
    return tuple(literals([row])[:1])


@lru_cache(maxsize=16)
def _subclasses(source: ParsedSource) -> set[str]:
    """Name the classes that have a base, which may be unittest's."""
    return {name_of(each) for each in find(source.root, ("class_definition",)) if field(each, "superclasses")}
