"""The project's release workflow, from its start to its end. The release is done only when it succeeds."""

import posixpath
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.github import runs
from thin_kernel.github.client import Client
from thin_kernel.github.model import Issue, WorkflowRun
from thin_kernel.release import failure
from thin_kernel.release.tag import Tag
from thin_kernel.results.release import ReleaseLinks, ReleaseStep
from thin_kernel.stack.workflows import Workflow

MOST_ATTEMPTS = 3
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 30.0
START_SECONDS = 120.0
AGAIN = "Dispatch the release again, or run `kernel release finish`."


@dataclass(frozen=True)
class Polling:
    """This bounds a wait on GitHub. `deadline` is a value of `time.monotonic`."""

    deadline: float
    progress: Callable[[str], None]

    def turns(self, most_seconds: float = float("inf")) -> Iterator[None]:
        """Yield at once, and then after ever longer pauses."""
        end, pause = min(self.deadline, time.monotonic() + most_seconds), FIRST_PAUSE
        yield
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(pause, left))
            pause = min(pause * 1.5, LONGEST_PAUSE)
            yield


@dataclass(frozen=True)
class RunOutcome:
    """The release workflow has taken a tagged release as far as `step`."""

    step: ReleaseStep
    findings: tuple[Finding, ...] = ()
    links: ReleaseLinks | None = None


def find_run(client: Client, workflow: Workflow, name: str, tag: Tag) -> WorkflowRun | None:
    """Find a run that succeeded, or else the newest run."""
    found = [run for run in runs.runs_of(client, workflow.path, head_sha=tag.commit) if run.head_branch == name]
    return min(found, key=lambda run: run.conclusion != "success", default=None)


def follow(client: Client, workflow: Workflow, name: str, tag: Tag, polling: Polling) -> RunOutcome:
    run = find_run(client, workflow, name, tag) or _start(client, workflow, name, tag, polling)
    if run is None:
        message = f"No run of {workflow.path} has started for {name}. The kernel starts none that a push should."
        remedy = (
            f"If none appears, have a person run `gh workflow run {posixpath.basename(workflow.path)} --ref {name}`."
        )
        return RunOutcome(
            "tagged", (Finding(catalogue.RELEASE_RUN_MISSING, Outcome.WAITING, message, f"{remedy} {AGAIN}"),)
        )
    attempt = run.run_attempt
    while True:
        polling.progress(f"Following {run.html_url}")
        run, links = _await(client, run, attempt, polling), ReleaseLinks(run_url=run.html_url)
        if run.is_held:
            remedy = f"Stop and tell a person: they allow {run.html_url} to go on."
            held = Finding(
                catalogue.RELEASE_RUN_HELD, Outcome.WAITING, "The release workflow waits for a click.", remedy
            )
            return RunOutcome("tagged", (held,), replace(links, held_runs=[run.html_url]))
        if run.status != "completed" or run.run_attempt < attempt:
            running = Finding(
                catalogue.RELEASE_RUN_PENDING, Outcome.WAITING, "The release workflow is still running.", AGAIN
            )
            return RunOutcome("tagged", (running,), links)
        if run.conclusion == "success":
            return RunOutcome("released", links=links)
        if issue := failure.corrective_flow(client, name):
            return failed(name, issue, run)
        seen = failure.examine(client, run)
        if not seen.is_transient or run.run_attempt >= MOST_ATTEMPTS:
            return failed(name, failure.open_corrective_flow(client, name, run, seen), run, seen.output)
        polling.progress(f"Attempt {run.run_attempt} failed for what looks like a passing fault")
        runs.rerun_failed_jobs(client, run)
        attempt = run.run_attempt + 1


def failed(name: str, issue: Issue, run: WorkflowRun | None, output: str = "") -> RunOutcome:
    message = f"The release workflow failed for {name}. #{issue.number} is its Corrective Flow."
    remedy = (
        f"Merge a fix under {issue.html_url}, then dispatch the release: it ships as a new version. "
        "If the cause lay outside the code, such as a secret, have a person re-run the failed run instead."
    )
    finding = Finding(catalogue.RELEASE_FAILED, Outcome.BLOCKED, message, remedy, output=output or None)
    return RunOutcome("failed", (finding,), ReleaseLinks(run.html_url if run else None, issue.html_url))


def _start(client: Client, workflow: Workflow, name: str, tag: Tag, polling: Polling) -> WorkflowRun | None:
    """Get the workflow started, by either the tag's push or a dispatch and never by both."""
    if tag.silent or not workflow.runs_for_tag(name):
        return runs.dispatch(client, workflow.path, name, tag.commit)
    looks = (find_run(client, workflow, name, tag) for _ in polling.turns(START_SECONDS))
    return next(filter(None, looks), None)


def _await(client: Client, run: WorkflowRun, attempt: int, polling: Polling) -> WorkflowRun:
    for _ in polling.turns():
        run = runs.get_run(client, run.id)
        if run.run_attempt >= attempt and (run.status == "completed" or run.is_held):
            break
    return run
