"""Try mutants against the tests that reach them, in as few runs as will do."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from thin_kernel.languages.shared.results import Fate, Result
from thin_kernel.languages.shared.runner import Selection
from thin_kernel.process.supervisor import Limits, Usage
from thin_kernel.tdd import runaways
from thin_kernel.tdd.mutation.changes import ChangedFunction
from thin_kernel.tdd.mutation.tree import InstrumentedTree, ProbedRun, needs_own_build

MUTANTS_ONCE_TESTED = 4  # After a function's first kill, further mutants only give notes.


@dataclass
class Budget:
    """The budget is the time for all trials. Only `for_notes` of it may go to functions that already have a kill."""

    seconds: float
    for_notes: float
    started: float = field(default_factory=time.monotonic)

    def restart(self) -> None:
        self.started = time.monotonic()

    @property
    def spent(self) -> float:
        return time.monotonic() - self.started


@dataclass(frozen=True, eq=False)
class Trial:
    """`rank` counts the function's earlier mutants. `can_fork` is False for code that runs before the tests begin."""

    function: ChangedFunction
    number: int
    rank: int
    tests: Sequence[Result]
    is_guarded: bool
    can_fork: bool
    wants_an_assertion: bool


class Trials:
    """These are the trials of one stage. Its `probed` run, of `selection` with no mutant on, is their control."""

    def __init__(
        self, tree: InstrumentedTree, probed: ProbedRun, selection: Selection | None, budget: Budget, limits: Limits
    ) -> None:
        self._tree, self._probed, self._selection, self._budget, self._limits = tree, probed, selection, budget, limits
        self._controls: dict[frozenset[str], ProbedRun] = {}
        self.fates: dict[int, Fate] = {}
        self.killers: dict[int, list[Result]] = {}  # by mutant, the tests that were seen to fail because of it
        self._tested: set[ChangedFunction] = set()
        self._is_thorough = False

    def run(self, trials: Sequence[Trial], tested: set[ChangedFunction], *, thoroughly: bool) -> None:
        """Try each function's mutants until one is killed and a few have run, or with `thoroughly` try them all."""
        self._tested, self._is_thorough = set(tested), thoroughly
        ordered = sorted(trials, key=lambda trial: trial.rank)
        self._in_forks([trial for trial in ordered if trial.can_fork])
        while group := self._next_group([trial for trial in ordered if self._is_wanted(trial)]):
            self._in_one_run(group)

    def _is_wanted(self, trial: Trial) -> bool:
        if trial.number in self.fates or self._budget.spent > self._budget.seconds:
            return False
        if self._is_thorough or trial.function not in self._tested:
            return True
        return trial.rank < MUTANTS_ONCE_TESTED and self._budget.spent < self._budget.for_notes

    def _in_forks(self, trials: Sequence[Trial]) -> None:
        wanted = list(filter(self._is_wanted, trials))
        if len(wanted) < 2 or not self._probed.execution.can_fork:
            return
        budget = self._budget
        for_notes = (budget.seconds if self._is_thorough else budget.for_notes) - budget.spent
        requests = [
            {
                "mutant": trial.number,
                "function": str(trial.function.key),
                "tests": [test.id for test in trial.tests],
                "spare": trial.rank >= MUTANTS_ONCE_TESTED and not self._is_thorough,
                "seconds_if_tested": for_notes,
                "wants_an_assertion": trial.wants_an_assertion,
            }
            for trial in wanted
        ]
        selection = self._select([test for trial in wanted for test in trial.tests])
        limits = Limits(
            min(self._limits.seconds, budget.seconds - budget.spent), self._limits_like(self._probed).memory
        )
        done = self._tree.run(f"trying {len(wanted)} mutants", selection, limits, trials=requests)
        for trial in wanted:
            if fate := done.execution.fates.get(trial.number):
                self._record(trial, done, fate)
                killer = done.execution.killers.get(trial.number)
                self.killers[trial.number] = [] if killer is None else list(trial.tests[killer : killer + 1])

    def _next_group(self, wanted: Sequence[Trial]) -> list[Trial]:
        """Pick mutants that no test has in common, so that each failure points to one. Untested functions go first."""
        group: list[Trial] = []
        taken: set[str] = set()
        for trial in sorted(wanted, key=lambda each: each.function in self._tested):
            ids = {test.id for test in trial.tests}
            is_apart = taken.isdisjoint(ids) and all(each.function is not trial.function for each in group)
            if not group or (is_apart and not needs_own_build(trial.function)):
                group.append(trial)
                taken |= ids
        return group

    def _in_one_run(self, group: Sequence[Trial]) -> None:
        tests = [test for trial in group for test in trial.tests]
        numbers = [trial.number for trial in group]
        purpose = f"trying a mutant of {', '.join(trial.function.function.name for trial in group[:3])}"
        done = self._tree.run(purpose, self._select(tests), self._limits_like(self._probed), numbers)
        run = done.run
        is_unclear = bool(run.problem or run.load_errors) or any(test.id not in run.by_id for test in tests)
        if is_unclear and len(group) > 1:
            for trial in group:
                self._in_one_run([trial])
            return
        for trial in group:
            if any(error.cause in ("compile", "syntax") for error in run.load_errors):
                self.fates[trial.number] = "void"
                continue
            unpassed = [test for test in trial.tests if run.status_of(test.id) != "passed"]
            if unpassed and trial.function not in self._tested and not self._pass_without_mutants(unpassed, tests):
                self.fates[trial.number] = "void"
            elif not unpassed:
                self._record(trial, done, "survived")
            else:
                is_asserted = any(each.cause == "assertion" for test in unpassed if (each := run.by_id.get(test.id)))
                self._record(trial, done, "crashed" if trial.wants_an_assertion and not is_asserted else "killed")
                self.killers[trial.number] = self._failed_by_the_mutant(unpassed, tests, done)

    def _failed_by_the_mutant(
        self, unpassed: Sequence[Result], beside: Sequence[Result], done: ProbedRun
    ) -> list[Result]:
        """Keep the tests that were reported as failed, and that pass in a control run which has already been made."""
        control = self._controls.get(frozenset(test.id for test in beside))
        control = control or (self._probed if self._select(beside) == self._selection else None)
        failed = (test for test in unpassed if done.run.status_of(test.id) == "failed")
        return [test for test in failed if control and control.run.status_of(test.id) == "passed"]

    def _pass_without_mutants(self, unpassed: Sequence[Result], beside: Sequence[Result]) -> bool:
        """Tell whether one of these tests passes in a control run, so that narrowing alone did not make it fail."""
        key = frozenset(test.id for test in beside)
        if key not in self._controls:
            selection = self._select(beside)
            limits = self._limits_like(self._probed)
            is_known = selection == self._selection
            control = self._probed if is_known else self._tree.run("the same tests with no mutant", selection, limits)
            self._controls[key] = control
        return any(self._controls[key].run.status_of(test.id) == "passed" for test in unpassed)

    def _record(self, trial: Trial, done: ProbedRun, fate: Fate) -> None:
        if trial.is_guarded and trial.number not in done.hits:
            self.fates[trial.number] = "void"
            return
        self.fates[trial.number] = fate
        if fate == "killed":
            self._tested.add(trial.function)

    def _select(self, tests: Sequence[Result]) -> Selection | None:
        is_everything = len({test.id for test in tests}) == len(self._probed.run.having("passed"))
        return self._selection if is_everything else self._tree.selection_of(tests) or self._selection

    def _limits_like(self, probed: ProbedRun) -> Limits:
        usage: Usage = probed.execution.usage
        return runaways.red_limits(usage, self._limits)


def trials_of(
    function: ChangedFunction, tree: InstrumentedTree, probed: ProbedRun, *, by_file: bool
) -> Iterator[Trial]:
    """Pair each mutant with the tests that reach its statement. Code with no probe may matter to any test."""
    instrumented = tree.functions[function]
    probes = {statement: number for number, statement in instrumented.probes.items()}
    reaching = {each: probed.tests_reaching([number], by_file=by_file) for each, number in probes.items()}
    everything = probed.run.having("passed")
    reached = [each for each in instrumented.mutants.items() if reaching.get(each[1].statement, everything)]
    # An edit to an old function may only mend a crash, and a test of that has nothing to assert.
    has_a_result = function.edit.before is None and any(mutant.is_result for _, mutant in reached)
    for rank, (number, mutant) in enumerate(reached):
        hits = probed.hits.get(probes.get(mutant.statement, 0), ())
        can_fork = bool(hits) and all(name for _, name in hits)
        tests, wants_an_assertion = reaching.get(mutant.statement, everything), has_a_result and not mutant.is_result
        yield Trial(function, number, rank, tests, bool(mutant.guard), can_fork, wants_an_assertion)
