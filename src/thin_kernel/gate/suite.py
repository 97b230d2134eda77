"""The whole suite on one commit: a merge queue's group, or the default branch after a merge."""

from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.kinds import Kinds
from thin_kernel.profile.resolve import resolve
from thin_kernel.results.gate import SuiteResult
from thin_kernel.tdd import explain
from thin_kernel.tdd.analysis import analyse
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.evidence import Evidence
from thin_kernel.tdd.green import green_of
from thin_kernel.tdd.progress import Progress
from thin_kernel.tdd.runs import Runs
from thin_kernel.tdd.workspace import open_workspace


def run_suite(
    repo: Repository, base: str | None, head: str, checkout: Repository | None, progress: Progress
) -> SuiteResult:
    """Run a commit's tests under its own Profile. With a `base`, what fails there too is only a note."""
    tree = Tree.of(repo, head)
    settings = resolve(block_in_tree(tree), tree)
    change = Change.between(repo, base or head, head, Kinds(settings.profile))
    analysis, result = replace(analyse(change), inert=True), SuiteResult(commit=head)
    if not settings.whole_suite or (base and analysis.documentation_only):
        why = "only documentation has changed" if settings.whole_suite else "no test command is stated or detected"
        note = Finding(catalogue.SUITE_NOT_RUN, Outcome.NOTE, f"No test was run, since {why}.", "Nothing to do.")
        return result.with_findings(note)
    with open_workspace(change, settings, checkout, progress) as workspace:
        runs = Runs(analysis, workspace)  # an inert change needs no run but the suite's own
        made = {**runs.gather(), "retries": runs.retries.runs, "unrelated": runs.retries.unrelated}
    evidence = Evidence(base_tree=change.base.id, head_tree=tree.id, profile_digest="").model_copy(update=made)
    green = green_of(evidence)
    assert green
    if green.holds:
        return result.with_findings(*explain.flaky(green))
    if not green.failing:
        seen, remedy = explain.problem(green.run, f"on {head[:12]}")
        return result.with_findings(
            Finding(catalogue.SUITE_FAILING, Outcome.BLOCKED, seen, remedy, output=green.run.output)
        )
    if base and green.fails_as_the_base:
        failure = explain.failing(analysis, green)
        return result.with_findings(replace(failure, outcome=Outcome.NOTE, next="Mend the base branch."))
    failure = explain.failing(analysis, green if base else replace(green, base=None))
    return result.with_findings(replace(failure, id=catalogue.SUITE_FAILING, next="Make the suite pass."))
