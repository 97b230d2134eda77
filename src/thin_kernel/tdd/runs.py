"""The runs: GREEN, RED and OLD, and only as many as the decision will need."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from thin_kernel.git.repository import Repository
from thin_kernel.profile.kinds import Kind
from thin_kernel.profile.resolve import Settings
from thin_kernel.tdd import selection as tests
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.bench import Bench, FreshTree, open_bench
from thin_kernel.tdd.evidence import Evidence, Run
from thin_kernel.tdd.green import Green, summarise
from thin_kernel.tdd.matching import scopes
from thin_kernel.tdd.red import Red, lacks_a_package, red_in
from thin_kernel.tdd.runners.interface import Selection

Progress = Callable[[str], None]


def gather_evidence(
    analysis: Analysis, settings: Settings, checkout: Repository | None, progress: Progress
) -> Evidence:
    change = analysis.change
    evidence = Evidence(base_tree=change.base.id, head_tree=change.head.id, profile_digest=settings.profile.digest)
    if analysis.documentation_only:
        return evidence
    if not settings.whole_suite:
        return evidence.model_copy(update={"green": Run(tree=change.head.id, command="", problem="no-command")})
    with open_bench(change, settings, checkout) as bench, ThreadPoolExecutor(1) as beside:
        try:
            runs = Runs(analysis, bench, progress).gather(beside)
        finally:
            bench.supervisor.close()  # or Ctrl-C would wait for the run beside this one
    return evidence.model_copy(update={**runs, "borrowed": tuple(bench.borrowed)})


@dataclass(frozen=True)
class Attempt:
    tree: FreshTree
    selection: Selection | None
    run: Run


@dataclass(frozen=True)
class Runs:
    analysis: Analysis
    bench: Bench
    progress: Progress

    def gather(self, beside: ThreadPoolExecutor) -> dict[str, Run | None]:
        analysis, change, profile = self.analysis, self.bench.change, self.bench.settings.profile
        needs_red = not (analysis.inert or analysis.undone or profile.tdd_default_mode == "bypass")
        self.progress("GREEN: running the whole suite on head")
        early: Future[Attempt] | None = (
            beside.submit(self.start_red) if needs_red and profile.parallel_test_runs else None
        )
        head = self.bench.fresh_tree("green", change.head, {}, change.head_commit)
        first = head.run()
        attempt = early.result() if early and first.problem != "timeout" else None
        again = None
        if deserves_another_try(first, crowded=early is not None):
            self.progress("GREEN: running it again, alone, to see whether the failure repeats")
            again = head.run()
        runs = {"green": first, "green_again": again}
        green = summarise(first, again)
        if green.failing:
            self.progress("Running the base's own suite, to see whether it fails too")
            runs["base"] = self.bench.fresh_tree("base", change.base, {}, change.base_commit).run()
        if not green.holds or analysis.undone:
            return runs
        if needs_red:
            # Two runs that got in each other's way have both shown nothing.
            runs |= self._red(self.start_red("red-alone") if attempt is None or again else attempt, head, green)
        runs["old"] = None if analysis.inert else self._old(anything_red=runs.get("red_again") is not None)
        return runs

    def start_red(self, name: str = "red") -> Attempt:
        self.progress("RED: running head's tests on the base's implementation")
        attempt = self._attempt(name, base_settings=False)
        settings = {edit.path for edit in self.analysis.of_kind(Kind.SETTING)}
        broken = attempt.run.problem in ("setup-failed", "no-report") or any(
            error.path in settings or lacks_a_package(error, self.analysis) for error in attempt.run.load_errors
        )
        if broken and settings:
            self.progress("RED: head's settings do not fit the base, so trying the base's own")
            second = self._attempt(f"{name}-base-settings", base_settings=True)
            return attempt if second.run.problem else second
        return attempt

    def _attempt(self, name: str, *, base_settings: bool) -> Attempt:
        change = self.bench.change
        edits = tests.red_edits(self.analysis, base_settings=base_settings)
        tree = self.bench.fresh_tree(name, change.head, edits, change.head_commit)
        selection = tests.affected_tests(self.analysis)
        return Attempt(tree, selection, tree.run(selection))

    def _red(self, attempt: Attempt, head: FreshTree, green: Green) -> dict[str, Run | None]:
        run = attempt.run
        if attempt.selection and run.problem not in ("timeout", "output-limit"):
            if found := red_in(run, self.analysis, green):
                self.progress("RED: checking that it repeats, and that the same tests pass on head by themselves")
                selection = _holding(attempt.selection, found)
                control = head.run(selection)
                if any(control.status_of(red.id) == "passed" for red in found):
                    return {"red": run, "red_on_head": control, "red_again": attempt.tree.run(selection)}
            self.progress("RED: no changed test is red, so running the whole suite on the base")
            run = attempt.tree.run()
        if not red_in(run, self.analysis, green):
            return {"red": run}
        self.progress("RED: checking that it repeats")
        return {"red": run, "red_again": attempt.tree.run()}

    def _old(self, *, anything_red: bool) -> Run | None:
        """None when it would be GREEN over again, or could show nothing."""
        selection = tests.shrunk_tests(self.analysis) if anything_red else None
        if not self.analysis.test_edits or selection == {}:
            return None
        self.progress("OLD: running the base's tests on head's implementation")
        change = self.bench.change
        return self.bench.fresh_tree("old", change.head, tests.old_edits(self.analysis), change.head_commit).run(
            selection
        )


def deserves_another_try(run: Run, *, crowded: bool) -> bool:
    if run.problem:
        return crowded and run.problem == "no-report" and bool(run.exit_code)
    return summarise(run, None).failing


def _holding(selection: Selection, found: list[Red]) -> Selection:
    """The part of a selection that these tests are in."""
    reported = {red.result.path for red in found}
    kept = {path: names for path, names in selection.items() if not reported.isdisjoint(scopes(path))}
    return kept or selection
