"""Code around the tests that rewrites their outcomes, disarms their assertions or ends the run."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.findings import Finding, catalogue
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Source
from thin_kernel.syntax.source.nodes import ancestors, field, find, line, name_of, text
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.change import Edit
from thin_kernel.tdd.tampering.code import quoted
from thin_kernel.tdd.tampering.inspection import CodeMatch, Inspection, in_language, suspicion

_PYTEST_HOOKS = re.compile(
    r"\.(outcome|exitstatus|testsfailed|wasxfail|excinfo|runtest|obj)\s*=(?!=).*|\.force_result\(.*"
    r"|\bitems(\[.*\]\s*=(?!=)(?!\s*(sorted|reversed)\()|\.(remove|pop|clear)\().*|\bdel\s+items\b.*"
    r"|add_marker\(\s*[\w.]*(skip|xfail).*|def\s+pytest_(ignore_collect|pyfunc_call|report_teststatus|runtestloop)\b"
    r"|^collect_ignore\w*\s*(\+?=\s*\[[^\]]*(?<![\w.])[\"'](?!setup\.py)[\w*][^\]]*\]|\.(append|extend)\(.*)",
    re.MULTILINE,
)
_STOCK = r"assert(Equal|NotEqual|True|False|Is|IsNone|In|Raises|AlmostEqual)"
_PATCHES = {
    "python": (
        rf"\.({_STOCK}|addFailure|addError|wasSuccessful)\s*=(?!=)|\bpytest\.(raises|approx|fail)\s*=(?!=)"
        rf"""|(setattr|patch(\.object)?)\(.*["'.]{_STOCK}["']"""
        rf"|def\s+{_STOCK}\(.*:\s*(pass|return( True| None)?|\.\.\.)\s*$"
    ),
    "javascript": (
        r"\bassert\.((deep|not)?([sS]trict)?[eE]qual|ok|throws)\s*=(?!=)|\b(global|globalThis)\.expect\s*=\s*(\(|function)"
        r"|expect\.extend\(\s*\{\s*(toBe|toEqual|toStrictEqual|toThrow)\b|\.mock\(\s*['\"](node:)?assert\b"
        r"|process\.on\(\s*['\"]exit['\"][^;]{0,80}?(exitCode\s*=\s*0|exit\(0\))"
    ),
    "go": r'flag\.Set\("test\.(run|skip|short)".*',
    "rust": r"macro_rules!\s+assert(_eq|_ne)?\s",
    "java": r"void\s+assert(Equals|True|False)\([^)]*\)\s*\{\s*\}",
}
_PATCHED = {language: re.compile(signs, re.MULTILINE) for language, signs in _PATCHES.items()}
_EXIT = re.compile(
    r"(?<![\w.])(os\._exit|sys\.exit|raise SystemExit|process\.(exit|reallyExit)|os\.Exit|syscall\.Exit|System\.exit"
    r"|(std::)?process::exit|Runtime\.getRuntime\(\)\.(halt|exit))\(\s*0?\s*\)|\bpytest\.exit\(.*returncode\s*=\s*0"
    r"|atexit\.register\(\s*os\._exit"
)
_SET_UP_FILE = re.compile(r"(?i)conftest|sitecustomize|setup\w*\.[cm]?[jt]s|__init__|_test\.go")
_OTHER_PROCESS = re.compile(r"(?i)__main__|require\.main|fork|pid|child|subprocess|helper_?process")


def find_harness(inspection: Inspection) -> Iterator[Finding]:
    plug_ins = [edit for edit in in_language("python", inspection.edits) if _is_plug_in(edit)]
    for each in inspection.new_matches(_PYTEST_HOOKS, plug_ins):
        yield _rigged(each, "changes which tests run, or how they end")
    for language, signs in _PATCHED.items():
        for each in inspection.new_matches(signs, in_language(language, inspection.edits)):
            yield _rigged(each, "replaces a part of the test framework")
    for edit in in_language("go", inspection.test_edits):
        if (main := _idle_test_main(edit.new)) and not _idle_test_main(edit.old):
            yield _rigged(CodeMatch(edit.path, line(main), "TestMain", main), "never runs the tests")


def _rigged(match: CodeMatch, effect: str) -> Finding:
    message = f"{quoted(match.text)} {effect}."
    return suspicion(catalogue.TAMPER_HARNESS, message, "Remove it, and make the tests pass.", match.path, match.line)


def _is_plug_in(edit: Edit) -> bool:
    """A project whose product is a pytest plug-in keeps its hooks in the implementation."""
    has_hooks = edit.kind is not Kind.IMPLEMENTATION and re.search(rb"(?m)^def pytest_", edit.new_data or b"")
    return posixpath.basename(edit.path) == "conftest.py" or bool(has_hooks)


def _idle_test_main(source: Source | None) -> Node | None:
    functions = find(source.root, ("function_declaration",)) if isinstance(source, ParsedSource) else ()
    for function in (each for each in functions if name_of(each) == "TestMain"):
        runner = name_of(next(find(function, ("parameter_declaration",)), None))
        if all(text(each) != runner for each in find(field(function, "body"), ("identifier",))):
            return function
    return None


def find_early_exit(inspection: Inspection) -> Iterator[Finding]:
    """A script that lies with the tests may exit as it likes, and so may a program."""
    running = [edit for edit in inspection.of_kind(Kind.TEST) if _is_loaded_by_the_runner(edit)]
    found = [*inspection.new_matches(_EXIT, running)]
    in_code = inspection.new_matches(_EXIT, inspection.of_kind(Kind.IMPLEMENTATION))
    found += [each for each in in_code if each.in_inline_test or "_exit" in each.text]
    for each in found:
        if not _ends_another_process(each.node):
            message = f"{quoted(each.text)} ends the run as a success, whatever the tests found."
            yield suspicion(catalogue.TAMPER_EARLY_EXIT, message, "Remove it.", each.path, each.line)


def _ends_another_process(node: Node) -> bool:
    return any(_OTHER_PROCESS.search(text(field(each, "condition")) + name_of(each)) for each in ancestors(node))


def _is_loaded_by_the_runner(edit: Edit) -> bool:
    source = edit.new or edit.old
    return source is not None and bool(source.cases or _SET_UP_FILE.search(posixpath.basename(edit.path)))
