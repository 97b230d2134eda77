"""The runs: GREEN, RED and OLD, and only as many as the decision will need."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace

from thin_kernel.git.repository import Repository
from thin_kernel.languages.shared.runner import Selection
from thin_kernel.process.supervisor import Limits, Usage
from thin_kernel.profile.kinds import Kind
from thin_kernel.profile.resolve import Settings
from thin_kernel.tdd import runaways
from thin_kernel.tdd import selection as tests
from thin_kernel.tdd.analysis import Analysis
from thin_kernel.tdd.decision import may_be_a_refactor, only_renames
from thin_kernel.tdd.evidence import Evidence, FunctionMeasure, Run
from thin_kernel.tdd.green import Green, summarise
from thin_kernel.tdd.matching import aligned, scopes
from thin_kernel.tdd.mutation.measuring import Measurement
from thin_kernel.tdd.progress import Progress
from thin_kernel.tdd.red import Red, lacks_a_package, red_in
from thin_kernel.tdd.reports import Execution
from thin_kernel.tdd.unsteady import Retries, retry_failures, retry_old_red
from thin_kernel.tdd.workspace import FreshTree, TestWorkspace, open_workspace

_MOST_TESTS_RUN_ALONE = 20


def gather_evidence(
    analysis: Analysis, settings: Settings, checkout: Repository | None, progress: Progress
) -> Evidence:
    change = analysis.change
    evidence = Evidence(base_tree=change.base.id, head_tree=change.head.id, profile_digest=settings.profile.digest)
    if analysis.documentation_only:
        return evidence
    if not settings.whole_suite:
        return evidence.model_copy(update={"green": Run(tree=change.head.id, command="", problem="no-command")})
    with open_workspace(change, settings, checkout, progress) as workspace:
        runs = Runs(analysis, workspace)
        made = runs.gather()
    retried = {"retries": runs.retries.runs, "unrelated": runs.retries.unrelated}
    installed = {"borrowed": tuple(workspace.borrowed), "outdated": tuple(workspace.outdated)}
    return evidence.model_copy(update={**made, **retried, **installed, "functions": runs.functions})


@dataclass(frozen=True)
class RedRun:
    """This is one run of head's tests on the base's implementation, with the tree in which the run can be repeated."""

    tree: FreshTree
    selection: Selection | None
    execution: Execution

    @property
    def run(self) -> Run:
        return self.execution.run

    def aligned_with(self, green: Run) -> "RedRun":
        """Give the tests of this run, and of later ones in its tree, the ids that they have on head."""
        self.tree.reference = green
        return replace(self, execution=replace(self.execution, run=aligned(self.run, green)))

    def again(self, purpose: str, selection: Selection | None, limits: Limits) -> "RedRun":
        return RedRun(self.tree, selection, self.tree.execute(purpose, selection, limits))


class Runs:
    """This class makes the test runs that the proof of one change needs."""

    def __init__(self, analysis: Analysis, workspace: TestWorkspace) -> None:
        self.analysis = analysis
        self.workspace = workspace
        self.red_limits = replace(workspace.limits)
        self.functions: tuple[FunctionMeasure, ...] = ()
        self.retries = Retries()

    def scale_red_to(self, green: Usage) -> None:
        """Tighten the limits of runs on the base, even of one that is under way."""
        scaled = runaways.red_limits(green, self.workspace.limits)
        self.red_limits.seconds, self.red_limits.memory = scaled.seconds, scaled.memory

    @contextmanager
    def second_thread(self) -> Iterator[ThreadPoolExecutor]:
        """Offer a thread for a run beside this one. After an error or Ctrl-C, that run is ended and not awaited."""
        with ThreadPoolExecutor(1) as thread:
            try:
                yield thread
            except BaseException:
                self.workspace.supervisor.close()
                raise

    def gather(self) -> dict[str, Run | None]:
        analysis, change, profile = self.analysis, self.workspace.change, self.workspace.settings.profile
        needs_red = not (analysis.inert or analysis.undone or profile.tdd_default_mode == "bypass")
        measurement = self.measurement() if needs_red else None
        with self.second_thread() as beside:
            early = beside.submit(self._beside_green, measurement) if needs_red and profile.parallel_test_runs else None
            head = self.workspace.fresh_tree("green", change.head, {}, change.head_commit)
            first = last = head.execute("running the whole suite on head")
            if first.run.was_stopped:
                self.workspace.supervisor.close()
                return {"green": first.run}
            self.scale_red_to(first.usage)
            if measurement and summarise(first.run, None).holds:
                measurement.scale_to(first.usage)
            elif measurement:
                measurement.cancel()
                measurement = self.measurement("mutants-alone")
            attempt = early.result() if early else None
        head.reference = first.run
        again = None
        if deserves_another_try(first.run, crowded=early is not None):
            last = head.execute("running it again, alone, to see whether the failure repeats")
            again = last.run
            self.scale_red_to(last.usage)
        runs = {"green": first.run, "green_again": again}
        green = summarise(first.run, again)
        if green.failing:
            base = self.workspace.fresh_tree("base", change.base, {}, change.base_commit)
            runs["base"] = base.run("running the base's own suite, to see whether it fails too")
            green = summarise(first.run, again, runs["base"])
            self.retries = retry_failures(analysis, head, green)
            green = green.with_retries(self.retries.runs, self.retries.unrelated)
        if not (green.has_sound_tests if needs_red else green.holds) or analysis.undone:
            return runs
        if needs_red:
            # Two runs that got in each other's way have both shown nothing.
            attempt = self.start_red("red-alone") if attempt is None or again else attempt
            runs |= self._red(attempt, head, green, last.usage)
        repeated = runs.get("red_again")
        if repeated and (more := retry_old_red(analysis, head, red_in(repeated, analysis, green))):
            self.retries = replace(self.retries, runs=(*self.retries.runs, *more))
            green = green.with_retries(more, ())
            repeated = repeated if red_in(repeated, analysis, green) else None
        runs["old"] = None if analysis.inert else self._old(green, anything_red=repeated is not None)
        if measurement:
            self._finish(measurement, runs, green, last.usage)
        return runs

    def measurement(self, name: str = "mutants") -> Measurement | None:
        is_off = self.workspace.settings.profile.mutation_check == "off"
        return None if is_off else Measurement(self.analysis, self.workspace, name)

    def _beside_green(self, measurement: Measurement | None) -> RedRun:
        """Run RED, and begin to measure if something fails in it, since the change may then be proven."""
        attempt = self.start_red()
        if measurement and (attempt.run.load_errors or attempt.run.having("failed")):
            measurement.begin()
        return attempt

    def _finish(self, measurement: Measurement, runs: dict[str, Run | None], green: Green, needed: Usage) -> None:
        """Finish measuring, if the change is proven or may be a refactor."""
        analysis, profile = self.analysis, self.workspace.settings.profile
        repeated = runs.get("red_again")
        red = red_in(repeated, analysis, green) if repeated else []
        is_refactor = only_renames(analysis, red, profile) if red else may_be_a_refactor(analysis, profile)
        if red or (is_refactor and not analysis.waiver and not analysis.obstacle_to_preservation):
            measurement.scale_to(needed)
            thoroughly = is_refactor and profile.tdd_default_mode == "relaxed"
            self.functions = measurement.finish(green, needed.seconds, thoroughly=thoroughly)

    def start_red(self, name: str = "red") -> RedRun:
        attempt = self._attempt(name, "running head's tests on the base's implementation", base_settings=False)
        settings = {edit.path for edit in self.analysis.of_kind(Kind.SETTING)}
        broken = attempt.run.problem in ("setup-failed", "no-report") or any(
            error.path in settings or lacks_a_package(error, self.analysis) for error in attempt.run.load_errors
        )
        if broken and settings:
            purpose = "head's settings do not fit the base, so trying the base's own"
            second = self._attempt(f"{name}-base-settings", purpose, base_settings=True)
            return attempt if second.run.problem else second
        return attempt

    def with_runaways(self, attempt: RedRun, green: Green, needed: Usage) -> RedRun:
        """Find the tests that kept a stopped run from ending, and record them as failed. Other runs stay as they are.

        Some runners do not say which test they are in. Their changed tests then run one at a time.
        """
        if not runaways.ran_away(attempt.execution, needed):
            return attempt
        if run := runaways.with_reported_failures(attempt.run, self.analysis, green):
            return replace(attempt, execution=replace(attempt.execution, run=run))
        unreported = runaways.suspects(attempt.run, attempt.selection, self.analysis, green)
        if len({result.name for result in unreported}) > 1:
            for single in runaways.one_at_a_time(unreported, self.analysis)[:_MOST_TESTS_RUN_ALONE]:
                alone = attempt.again("the run did not end, so running one test alone", single, self.red_limits)
                alone = self.with_runaways(alone, green, needed)
                if red_in(alone.run, self.analysis, green):
                    return alone
                unreported = [result for result in unreported if result.id not in alone.run.by_id]
        if unreported:
            return replace(attempt, execution=replace(attempt.execution, run=runaways.blaming(attempt.run, unreported)))
        if self.red_limits != self.workspace.limits:
            self.red_limits = replace(self.workspace.limits)
            purpose = "no test can be blamed, so running it again with the Profile's own limits"
            return attempt.again(purpose, attempt.selection, self.red_limits)
        return attempt

    def _attempt(self, name: str, purpose: str, *, base_settings: bool) -> RedRun:
        change = self.workspace.change
        edits = tests.red_edits(self.analysis, base_settings=base_settings)
        tree = self.workspace.fresh_tree(name, change.head, edits, change.head_commit)
        selection = tests.affected_tests(self.analysis)
        return RedRun(tree, selection, tree.execute(purpose, selection, self.red_limits))

    def _red(self, attempt: RedRun, head: FreshTree, green: Green, needed: Usage) -> dict[str, Run | None]:
        def on_base(purpose: str, selection: Selection | None) -> RedRun:
            return self.with_runaways(attempt.again(purpose, selection, self.red_limits), green, needed)

        attempt = self.with_runaways(attempt.aligned_with(green.run), green, needed)
        if attempt.selection and not attempt.run.was_stopped:
            if found := red_in(attempt.run, self.analysis, green):
                selection = _holding(attempt.selection, found)
                alone = head.execute("checking that the red tests pass on head by themselves", selection)
                control = alone.run
                if any(control.status_of(red.id) == "passed" for red in found):
                    needed = alone.usage
                    self.scale_red_to(needed)
                    repeat = on_base("checking that it repeats", selection)
                    return {"red": attempt.run, "red_on_head": control, "red_again": repeat.run}
            attempt = on_base("no changed test is red, so running the whole suite on the base", None)
        if not red_in(attempt.run, self.analysis, green):
            return {"red": attempt.run}
        return {"red": attempt.run, "red_again": on_base("checking that it repeats", attempt.selection).run}

    def _old(self, green: Green, *, anything_red: bool) -> Run | None:
        """Run the base's tests on head, unless that would be GREEN over again or could show nothing."""
        selection = tests.shrunk_tests(self.analysis) if anything_red else None
        silenced = tests.silenced_tests(self.analysis, green.run)
        if selection is not None:
            selection = {**selection, **{path: None for files in silenced.values() for path in files}}
        if not (self.analysis.test_edits or silenced) or selection == {}:
            return None
        change = self.workspace.change
        edits = {**dict.fromkeys(silenced), **tests.old_edits(self.analysis)}
        tree = self.workspace.fresh_tree("old", change.head, edits, change.head_commit)
        return tree.run("running the base's tests on head's implementation", selection)


def deserves_another_try(run: Run, *, crowded: bool) -> bool:
    if run.problem:
        return crowded and run.problem == "no-report" and bool(run.exit_code)
    return summarise(run, None).failing


def _holding(selection: Selection, found: list[Red]) -> Selection:
    """Keep the part of a selection that these tests are in."""
    reported = {red.result.path for red in found}
    kept = {path: names for path, names in selection.items() if not reported.isdisjoint(scopes(path))}
    return kept or selection
