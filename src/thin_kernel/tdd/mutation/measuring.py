"""Measure the changed functions with the changed test files, and with the whole suite if those fall short."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from thin_kernel.languages import layout
from thin_kernel.languages.base import language_of
from thin_kernel.languages.shared.mutation.model import Mutant
from thin_kernel.languages.shared.mutation.splicing import encoded
from thin_kernel.languages.shared.results import Fate, Result
from thin_kernel.languages.shared.runner import Selection
from thin_kernel.process.supervisor import Usage
from thin_kernel.syntax.source.nodes import line
from thin_kernel.tdd import runaways
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.evidence import LONGEST_TEST_NAME, MOST_TESTS_NAMED, FunctionMeasure, NamedTest, Survivor
from thin_kernel.tdd.green import Green
from thin_kernel.tdd.matching import scopes
from thin_kernel.tdd.mutation.changes import ChangedFunction
from thin_kernel.tdd.mutation.tree import InstrumentedTree, ProbedRun
from thin_kernel.tdd.mutation.trials import Budget, Trial, Trials, trials_of
from thin_kernel.tdd.selection import changed_test_files
from thin_kernel.tdd.workspace import TestWorkspace

LEAST_SECONDS = 120.0  # The budget for mutants is this, or three times the suite if that is more.
LEAST_SECONDS_FOR_NOTES = 8.0
_TIMES_GREEN = 3
_MOST_BUILDS = 6
_LONGEST_SHOWN = 160


class Measurement:
    """`begin` may run beside GREEN, and `finish` runs after it."""

    def __init__(self, analysis: Analysis, workspace: TestWorkspace, name: str) -> None:
        self._analysis, self._workspace, self._name = analysis, workspace, name
        self._limits = replace(workspace.limits)
        self._budget = Budget(LEAST_SECONDS, LEAST_SECONDS_FOR_NOTES)
        self._wanted = [each for each in analysis.changed_functions if each.statements]
        self._obstacles = {each: why for each in self._wanted if (why := self._obstacle(each))}
        self._tree: InstrumentedTree | None = None
        self._probed: ProbedRun | None = None
        self._has_run_all = False
        self._hit: set[int] = set()
        self._fates: dict[int, Fate] = {}
        self._killers: dict[int, list[Result]] = {}
        self._tried: dict[int, set[str]] = {}  # by mutant, the ids of the tests that it has met
        self._is_thorough = False

    def scale_to(self, green: Usage) -> None:
        """Fit the limits and the budget to what the whole suite took, even for a run that is under way."""
        scaled = runaways.red_limits(green, self._workspace.limits)
        self._limits.seconds, self._limits.memory = max(scaled.seconds, LEAST_SECONDS), scaled.memory
        self._budget.seconds = max(LEAST_SECONDS, _TIMES_GREEN * green.seconds)
        self._budget.for_notes = max(LEAST_SECONDS_FOR_NOTES, green.seconds / 2)

    def cancel(self) -> None:
        self._limits.seconds = self._budget.seconds = 0

    def begin(self) -> None:
        functions = [each for each in self._wanted if each not in self._obstacles]
        if self._tree or not functions or not self._budget.seconds:
            return
        self._tree = InstrumentedTree(self._workspace, functions, self._name)
        if selection := changed_test_files(self._analysis):
            self._stage(selection)
        knows_the_runner = self._probed is None or bool(self._probed.execution.languages) or self._probed.run.problem
        if knows_the_runner and any(map(self._falls_short, self._tree.functions)):
            self._stage(None)

    def finish(self, green: Green, green_seconds: float, *, thoroughly: bool = False) -> tuple[FunctionMeasure, ...]:
        """Give the measures. With `thoroughly`, every mutant is tried against every test that reaches it.

        Otherwise only a quick suite is asked about the mutants that the changed test files let live.
        """
        has_begun, self._is_thorough = self._tree is not None, thoroughly
        self.begin()
        if self._tree and self._probed:
            is_quick = self._budget.spent + 2 * green_seconds < self._budget.for_notes
            leaves_tests_out = not green.passed.keys() <= self._probed.run.by_id.keys()
            asks_more = is_quick and leaves_tests_out and not self._has_run_all and "survived" in self._fates.values()
            if asks_more or (thoroughly and has_begun and any(map(self._falls_short, self._tree.functions))):
                self._stage(None)
        return tuple(self._measure(each, green) for each in self._wanted)

    def _obstacle(self, function: ChangedFunction) -> str | None:
        if not function.dialect.can_instrument(function.function):
            return "it may run at compile time"
        language = language_of(function.path)
        tests = (path for path in self._workspace.change.head.entries if language_of(path) is language)
        has_tests = function.dialect.has_inline_tests or function.source.inline_tests or any(map(layout.is_test, tests))
        return None if has_tests else "the project has no tests in its language"

    def _stage(self, selection: Selection | None) -> None:
        tree = self._tree
        assert tree
        if not self._budget.seconds:
            return
        purpose = f"seeing which changed lines {'the changed tests run' if selection else 'the whole suite runs'}"
        for _ in range(_MOST_BUILDS):
            probed = tree.run(purpose, selection, self._limits)
            is_refused = any(error.cause in ("compile", "syntax") for error in probed.run.load_errors)
            if not is_refused or not tree.drop_what_does_not_compile(probed.execution.output):
                break
        earlier, self._probed, self._has_run_all = self._probed, probed, selection is None
        self._hit |= probed.hits.keys()
        if earlier is None:
            self._budget.restart()
        trials = [
            trial
            for function in tree.functions
            if self._has_known_runner(function) and not probed.run.problem
            # A test may use what another test's call has cached, so the last word before a refusal goes to whole files.
            for trial in trials_of(function, tree, probed, by_file=selection is None and not self._is_tested(function))
            if self._is_open(trial)
        ]
        stage = Trials(tree, probed, selection, self._budget, self._limits)
        stage.run(trials, set(filter(self._is_tested, tree.functions)), thoroughly=self._is_thorough)
        for trial in trials:
            if trial.number in stage.fates:
                self._tried[trial.number] = {test.id for test in trial.tests}
            elif not self._is_tested(trial.function):
                self._fates.pop(trial.number, None)
        self._fates |= stage.fates
        self._killers |= stage.killers

    def _is_open(self, trial: Trial) -> bool:
        """Tell whether a mutant is alive, and has a test still to meet."""
        met = self._tried.get(trial.number, ())
        return self._fates.get(trial.number) != "killed" and any(test.id not in met for test in trial.tests)

    def _has_known_runner(self, function: ChangedFunction) -> bool:
        language = language_of(function.path)
        return bool(self._probed and language and language.name in self._probed.execution.languages)

    def _fates_of(self, function: ChangedFunction) -> list[Fate | None]:
        return list(self._fates_by_mutant(function).values())

    def _fates_by_mutant(self, function: ChangedFunction) -> dict[int, Fate | None]:
        """Give the fate of each mutant in code that a test runs. None stands for one that was not tried.

        A crash counts as a kill, unless the tests also accept a wrong result from the function.
        """
        assert self._tree
        instrumented = self._tree.functions[function]
        unreached = {statement for number, statement in instrumented.probes.items() if number not in self._hit}
        mutants = {number: each for number, each in instrumented.mutants.items() if each.statement not in unreached}
        is_unchecked = any(each.is_result and self._fates.get(number) == "survived" for number, each in mutants.items())
        crash: Fate = "void" if is_unchecked else "killed"
        return {number: crash if (fate := self._fates.get(number)) == "crashed" else fate for number in mutants}

    def _is_tested(self, function: ChangedFunction) -> bool:
        return "killed" in self._fates_of(function)

    def _uncovered(self, function: ChangedFunction) -> list[int]:
        assert self._tree
        probes = self._tree.functions[function].probes
        missed = (each for number, each in probes.items() if number not in self._hit and each not in function.optional)
        return sorted({line(statement.node) for statement in missed})

    def _falls_short(self, function: ChangedFunction) -> bool:
        fates = [fate for fate in self._fates_of(function) if fate != "void"]
        if self._probed is None or self._uncovered(function):
            return True
        return (
            any(fate != "killed" for fate in fates) if self._is_thorough else len(fates) > 1 and "killed" not in fates
        )

    def _measure(self, function: ChangedFunction, green: Green) -> FunctionMeasure:
        path, name, first_line = function.key
        measure = FunctionMeasure(path=path, name=name, line=first_line)
        if why := self._obstacles.get(function) or self._why_not_measured(function, green):
            return measure.model_copy(update={"not_measured": why})
        assert self._tree
        assert self._probed
        instrumented, fates = self._tree.functions[function], self._fates_of(function)
        survivors = (each for number, each in instrumented.mutants.items() if self._fates.get(number) == "survived")
        killed = (number for number, fate in self._fates_by_mutant(function).items() if fate == "killed")
        killers = (test for number in killed for test in self._killers.get(number, ()))
        written = tuple(new.case.name for new in self._analysis.new_cases)
        return FunctionMeasure(
            path=path,
            name=name,
            line=first_line,
            is_reached=not instrumented.probes or not self._hit.isdisjoint(instrumented.probes),
            uncovered=tuple(self._uncovered(function)),
            killed=fates.count("killed"),
            untried=fates.count(None),
            survivors=tuple(_shown(mutant, function) for mutant in sorted(survivors, key=_is_hard_to_read)),
            by_whole_suite=green.passed.keys() <= self._probed.run.by_id.keys(),
            killed_by=_named(sorted(killers, key=lambda test: test.name not in written)),
            reached_by=_named(self._probed.tests_seen_at(instrumented.probes, MOST_TESTS_NAMED, written)),
        )

    def _why_not_measured(self, function: ChangedFunction, green: Green) -> str | None:
        if not (self._tree and self._probed) or function not in self._tree.functions:
            return "probes could not be built into it"
        run = self._probed.run
        broken = next(self._broken_tests(function, green), None)
        is_enough = not self._falls_short(function) and (self._is_tested(function) or not broken)
        if self._has_known_runner(function) and is_enough:
            return None
        if run.problem or run.load_errors:
            return f"the tests did not run with probes in the code ({run.problem or run.load_errors[0].message[:200]})"
        if not self._has_known_runner(function):
            return "its tests have a runner that only gives a report, or none"
        return f"{broken} does not pass with probes in the code" if broken else None

    def _broken_tests(self, function: ChangedFunction, green: Green) -> Iterator[str]:
        """Yield the tests that pass on head but not with probes, and that might have checked this function."""
        assert self._tree
        assert self._probed
        run = self._probed.run
        reaching = {
            hit for number in self._tree.functions[function].probes for hit in self._probed.hits.get(number, ())
        }
        changed = {scope for edit in self._analysis.test_edits for scope in scopes(edit.path)}
        expected: Sequence[str] = [id for id in green.passed if self._has_run_all or id in run.by_id]
        for id in expected:
            result = run.by_id.get(id)
            if result is None and self._probed.run.exit_code:
                yield id
            elif result and result.status == "failed":
                reaches = any(path in (result.path, "") and name.endswith(result.name) for path, name in reaching)
                if reaches or result.path in changed:
                    yield id


def _named(tests: Iterable[Result]) -> tuple[NamedTest, ...]:
    def storable(text: str) -> str:
        return text[:LONGEST_TEST_NAME].encode(errors="replace").decode()

    names = dict.fromkeys((storable(test.path), storable(test.name or test.id)) for test in tests)
    return tuple(NamedTest(path=path, name=name) for path, name in list(names)[:MOST_TESTS_NAMED])


def _is_hard_to_read(mutant: Mutant) -> bool:
    return mutant.guard[:1] == ("alter",)


def _shown(mutant: Mutant, function: ChangedFunction) -> Survivor:
    """Show the first line that a mutant alters, before and after."""
    data, node = function.source.data, mutant.node
    start = data.rfind(b"\n", 0, node.start_byte) + 1
    end = data.find(b"\n", node.end_byte) % (len(data) + 1)
    before = data[start:end].split(b"\n")
    after = (data[start : node.start_byte] + encoded(mutant.text) + data[node.end_byte : end]).split(b"\n")
    at = next((at for at, (old, new) in enumerate(zip(before, after, strict=False)) if old != new), 0)
    old, new = (side[at].decode(errors="replace").strip()[:_LONGEST_SHOWN] for side in (before, after))
    return Survivor(line=line(node) + at, before=old, after=new)
