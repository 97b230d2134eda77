"""The changed functions, and what tests owe each of them. This reads the code and runs nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from thin_kernel.git.trees import Tree
from thin_kernel.languages.base import Lacks, language_of
from thin_kernel.languages.shared.mutation import exemptions
from thin_kernel.languages.shared.mutation.dialect import Dialect
from thin_kernel.languages.shared.mutation.model import Function, Mutant, Statement
from thin_kernel.languages.shared.mutation.mutants import ChangedStatement, Mutator
from thin_kernel.languages.shared.mutation.parameters import ignoring_new_parameters
from thin_kernel.syntax.source.constructs import CALLS
from thin_kernel.syntax.source.nodes import line, text
from thin_kernel.syntax.source.parsed import ParsedSource
from thin_kernel.tdd.change import Edit
from thin_kernel.tdd.mutation.statements import FunctionEdit, SourcePair, edited_functions

MOST_MUTANTS = 12  # of one function


@dataclass(frozen=True, eq=False)
class ChangedFunction:
    """`statements` are the changed ones that need a test. Those in `optional` need one only if any test runs them.

    `exemption` says why there are none. `new_pragmas` are the lines of the coverage pragmas that the change added.
    """

    edit: FunctionEdit
    source: ParsedSource
    statements: Sequence[ChangedStatement] = ()
    optional: frozenset[Statement] = frozenset()
    exemption: str | None = None
    new_pragmas: Sequence[int] = ()

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def function(self) -> Function:
        return self.edit.function

    @property
    def dialect(self) -> Dialect:
        return self.edit.pair.dialect

    @property
    def is_generated(self) -> bool:
        return exemptions.is_generated(self.source)

    @property
    def key(self) -> tuple[str, str, int]:
        return self.path, self.function.name, self.function.line

    @cached_property
    def mutants(self) -> list[Mutant]:
        mutator = Mutator(self.function, self.dialect, is_new=self.edit.before is None)
        changed = [each.statement for each in self.statements]
        ignoring = ignoring_new_parameters(self.function, self.edit.before, changed, self.dialect)
        return [*ignoring, *mutator.mutants(self.statements)][:MOST_MUTANTS]


def source_pairs(edits: Sequence[Edit]) -> list[SourcePair]:
    """Keep the files whose language can be measured, and whose two sides can be read."""
    pairs = []
    for edit in edits:
        language = language_of(edit.path)
        dialect = language.mutation() if language else None
        old, new = (side if isinstance(side, ParsedSource) and side.readable else None for side in (edit.old, edit.new))
        if dialect and not isinstance(dialect, Lacks) and (new or not edit.file.new):
            pairs.append(SourcePair(edit.path, dialect, old, new))
    return pairs


def changed_functions(pairs: Sequence[SourcePair], head: Tree) -> Iterator[ChangedFunction]:
    third_parties: dict[str, set[str]] = {}
    for edit in edited_functions(pairs):
        source, dialect = edit.pair.new, edit.pair.dialect
        assert source
        if source.path not in third_parties:
            third_parties[source.path] = dialect.third_party_names(source, head)
        changed = _with_exemptions(edit, source, third_parties[source.path])
        if not _only_declares(changed):
            yield changed


def _with_exemptions(edit: FunctionEdit, source: ParsedSource, third_parties: set[str]) -> ChangedFunction:
    function, dialect = edit.function, edit.pair.dialect
    if exemptions.is_generated(source):
        is_newly_marked = edit.pair.old is not None and not exemptions.is_generated(edit.pair.old)
        return ChangedFunction(edit, source, exemption="it is generated", new_pragmas=[1] if is_newly_marked else [])
    if dialect.is_display(function):
        return ChangedFunction(edit, source, exemption="it describes an object to a person")
    if exemptions.is_adapter(function, third_parties):
        return ChangedFunction(edit, source, exemption="it only hands its work to a third party")
    wanted = [each for each in edit.changed if not exemptions.needs_no_test(each.statement, function, dialect)]
    marks = {each.statement: list(exemptions.pragmas_over(each.statement, source, dialect)) for each in wanted}
    hiding = sorted({line(node) for nodes in marks.values() for node in nodes})
    new_pragmas = hiding if hiding and _gains_a_pragma(edit, source) else []
    statements = [each for each in wanted if not marks[each.statement]]
    if not statements:
        reason = "a coverage pragma leaves it out" if hiding else "its changed lines only log, declare or raise"
        return ChangedFunction(edit, source, exemption=reason, new_pragmas=new_pragmas)
    is_elsewhere = dialect.is_for_elsewhere(source)
    optional = (
        each.statement
        for each in statements
        if is_elsewhere or exemptions.may_be_for_elsewhere(each.statement, source, dialect)
    )
    return ChangedFunction(edit, source, statements, frozenset(optional), new_pragmas=new_pragmas)


def _gains_a_pragma(edit: FunctionEdit, source: ParsedSource) -> bool:
    """Tell whether more pragmas stand over a function's statements than did on the base."""
    old, dialect = edit.pair.old, edit.pair.dialect

    def marked(function: Function, within: ParsedSource) -> set[str]:
        nodes = {node for each in function.statements for node in exemptions.pragmas_over(each, within, dialect)}
        return {f"{line(node)} {text(node)[:80]}" for node in nodes}

    if old and edit.before:
        return len(marked(edit.function, source)) > len(marked(edit.before, old))
    # A new function may lie in a class or a branch that the base had marked.
    counts = [len(dialect.pragma.findall(side.data.decode(errors="replace"))) if side else 0 for side in (old, source)]
    return counts[1] > counts[0]


def _only_declares(changed: ChangedFunction) -> bool:
    """Tell whether a change leaves nothing to run or to break, as a new alias or a new parameter does."""
    if changed.exemption:
        return changed.function.is_value and not changed.new_pragmas
    runs = [each.statement for each in changed.statements if not each.statement.is_header]
    if changed.function.is_value:
        runs = [each for each in runs if each.node != changed.function.node or _is_a_call(each)]
    return not runs and not changed.mutants


def _is_a_call(statement: Statement) -> bool:
    return len(statement.parts) > 1 and statement.parts[1].type in CALLS
