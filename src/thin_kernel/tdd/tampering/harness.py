"""Code around the tests that rewrites their outcomes, disarms their assertions or ends the run."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.findings import Finding, catalogue
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.source import Source
from thin_kernel.syntax.source.nodes import ancestors, field, line, name_of, text
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.change import Edit
from thin_kernel.tdd.tampering.conventions import conventions_of
from thin_kernel.tdd.tampering.inspection import CodeMatch, Inspection, new_matches
from thin_kernel.tdd.tampering.messages import quoted, suspicion

_CHILD_PROCESS = re.compile(r"(?i)fork|pid|child|subprocess|helper_?process")


def find_harness(inspection: Inspection) -> Iterator[Finding]:
    for each in new_matches(lambda language: language.hooks, list(filter(_is_plug_in, inspection.edits))):
        yield _harness_finding(each, "changes which tests run, or how they end")
    for each in new_matches(lambda language: language.framework_patches, inspection.edits):
        yield _harness_finding(each, "replaces a part of the test framework")
    for edit in inspection.test_edits:
        if (main := _idle_entry_point(edit.new)) and not _idle_entry_point(edit.old):
            yield _harness_finding(CodeMatch(edit.path, line(main), name_of(main), main), "never runs the tests")


def _harness_finding(match: CodeMatch, effect: str) -> Finding:
    message = f"{quoted(match.text)} {effect}."
    return suspicion(catalogue.TAMPER_HARNESS, message, "Remove it, and make the tests pass.", match.path, match.line)


def _is_plug_in(edit: Edit) -> bool:
    is_implementation = edit.kind is Kind.IMPLEMENTATION
    return conventions_of(edit.path).is_plug_in(edit.path, edit.new_data or b"", is_implementation=is_implementation)


def _idle_entry_point(source: Source | None) -> Node | None:
    return conventions_of(source.path).idle_entry_point(source) if isinstance(source, ParsedSource) else None


def find_early_exit(inspection: Inspection) -> Iterator[Finding]:
    """Find code that ends the run as a success. A program may exit as it likes, and so may a script among the tests."""
    running = [edit for edit in inspection.of_kind(Kind.TEST) if _is_loaded_by_the_runner(edit)]
    found = [*new_matches(lambda language: language.successful_exits, running)]
    for each in new_matches(lambda language: language.successful_exits, inspection.of_kind(Kind.IMPLEMENTATION)):
        if each.in_inline_test or conventions_of(each.path).abrupt_exits.search(each.text):
            found.append(each)
    for each in found:
        if not _ends_another_process(each):
            message = f"{quoted(each.text)} ends the run as a success, whatever the tests found."
            yield suspicion(catalogue.TAMPER_EARLY_EXIT, message, "Remove it.", each.path, each.line)


def _ends_another_process(match: CodeMatch) -> bool:
    main_guards = conventions_of(match.path).main_guards
    around = (text(field(each, "condition")) + name_of(each) for each in ancestors(match.node))
    return any(_CHILD_PROCESS.search(each) or main_guards.search(each) for each in around)


def _is_loaded_by_the_runner(edit: Edit) -> bool:
    source = edit.new or edit.old
    is_set_up = conventions_of(edit.path).set_up_files.search(posixpath.basename(edit.path))
    return source is not None and bool(source.cases or is_set_up)
