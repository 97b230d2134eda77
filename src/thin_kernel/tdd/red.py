"""Which tests count as red."""

import re
from dataclasses import dataclass

from thin_kernel.languages import layout
from thin_kernel.languages.shared.results import LoadError, Result
from thin_kernel.languages.sources import has_grammar
from thin_kernel.profile.kinds import Kind
from thin_kernel.results.gate import RedKind
from thin_kernel.tdd.analysis import Analysis, NewCase, has_inline_tests
from thin_kernel.tdd.change import Edit
from thin_kernel.tdd.evidence import Evidence, Run
from thin_kernel.tdd.green import Green
from thin_kernel.tdd.matching import reported_name, scopes, words_in

_QUOTED = re.compile(r"""['"`]([^'"`\s]+)['"`]""")


@dataclass(frozen=True)
class Red:
    """A red test fails on the base's implementation and passes on head. `result` is the test's result in GREEN."""

    result: Result
    kind: RedKind
    message: str
    new_case: NewCase | None  # None when the change did not touch its text

    @property
    def id(self) -> str:
        return self.result.id

    @property
    def follows_a_name(self) -> bool:
        """Tell whether the test may fail on the base only because something there has another name."""
        return self.kind == "missing" or bool(self.new_case and self.new_case.uses_new_name)


def red_in(run: Run, analysis: Analysis, green: Green) -> list[Red]:
    if run.problem:
        return []
    changed_code = {edit.path: edit for edit in analysis.edits if edit.kind is not Kind.TEST}
    inline = {(path, name) for path, edit in changed_code.items() for name in _inline_tests(edit)}
    unloaded = (result for result in green.passed.values() if result.id not in run.by_id)
    with_edited_support = analysis.using_edited_support(unloaded) if run.load_errors else set()
    errors: dict[str, list[LoadError]] = {}
    for error in run.load_errors:
        errors.setdefault(error.path, []).append(error)
    unparsed_text = _UnparsedTests(analysis) if run.load_errors else ()
    found = []
    for result in green.passed.values():
        on_base = run.by_id.get(result.id)
        if result.was_retried or (on_base and on_base.status != "failed"):
            continue
        new_case = analysis.case_of(result)
        if result.path in changed_code and not new_case and reported_name(result) not in inline:
            continue  # a doctest, whose bytes differ between the two trees
        uses_new_name = new_case.uses_new_name if new_case else result.id in with_edited_support
        uses_new_name |= not new_case and result.name in unparsed_text
        if on_base and (kind := red_kind(on_base, analysis)):
            found.append(Red(result, kind, on_base.message, new_case))
        elif not on_base and uses_new_name and (message := _missing(new_case, result, errors, analysis)):
            found.append(Red(result, "missing", message, new_case))
    return found


class _UnparsedTests:
    """This holds the names of the new tests in files that have no grammar and that name one of the new modules."""

    def __init__(self, analysis: Analysis) -> None:
        edits = (edit for edit in analysis.of_kind(Kind.TEST) if not has_grammar(edit.path))
        texts = [[(data or b"").decode(errors="replace") for data in (each.old_data, each.new_data)] for each in edits]
        self._texts = [(old, new) for old, new in texts if not analysis.new_modules.isdisjoint(words_in(new))]

    def __contains__(self, name: str) -> bool:
        return any(name in new and name not in old for old, new in self._texts)


def first_red(evidence: Evidence, analysis: Analysis, green: Green) -> list[Red]:
    """List the tests that were red in the first RED run, less any that a narrowed run fails on head too."""
    found = red_in(evidence.red, analysis, green) if evidence.red else []
    control = evidence.red_on_head
    return [red for red in found if control is None or control.status_of(red.id) == "passed"]


def repeated_red(evidence: Evidence, analysis: Analysis, green: Green) -> list[Red]:
    again = {red.id for red in red_in(evidence.red_again, analysis, green)} if evidence.red_again else set()
    return [red for red in first_red(evidence, analysis, green) if red.id in again]


def lacks_a_package(failure: Result | LoadError, analysis: Analysis) -> bool:
    """Tell whether the module that was not found is a third party's, and not one that the change adds."""
    if failure.cause != "module":
        return False
    name = missing_module(failure)
    words = re.split(r"[./]", name) if name else re.split(r"/|-- ", failure.message.removesuffix(" (LoadError)"))
    return words[-1] not in analysis.new_modules


def missing_module(failure: Result | LoadError) -> str | None:
    quoted = _QUOTED.search(failure.message) if " -- " not in failure.message else None
    return layout.without_imported_suffix(quoted[1]) if quoted else None


def _inline_tests(edit: Edit) -> list[str]:
    return [case.name for case in edit.new.cases] if edit.new and has_inline_tests(edit) else []


def red_kind(failure: Result, analysis: Analysis) -> RedKind | None:
    if failure.cause in ("syntax", "network") or lacks_a_package(failure, analysis):
        return None
    return "assertion" if failure.cause == "assertion" else "exception"


def _missing(
    new_case: NewCase | None, result: Result, by_path: dict[str, list[LoadError]], analysis: Analysis
) -> str | None:
    """Say what the base lacks, if that is why this test could not load on the base."""
    path = new_case.path if new_case else result.path
    if new_case and new_case.edit.kind is Kind.IMPLEMENTATION and not new_case.edit.file.old:
        return f"{path} does not exist on the base."
    errors = [
        error for scope in dict.fromkeys([*scopes(path), *scopes(result.path)]) for error in by_path.get(scope, ())
    ]
    if any(error.cause == "syntax" for error in errors):
        return None
    return next((error.message for error in errors if _blames_the_change(error, analysis)), None)


def _blames_the_change(error: LoadError, analysis: Analysis) -> bool:
    if error.cause == "name":
        return not analysis.new_names.isdisjoint(re.findall(r"[\w$]+", error.message))
    # These bytes compile on head, so a compiler that refuses them on the base misses something that head has.
    return error.cause == "compile" or (error.cause == "module" and not lacks_a_package(error, analysis))
