"""The callers that run the whole suite, for a merge queue and after an automatic merge.

They are derived from the callers that are there, so that they keep a team's runners, services and steps.
"""

import re
import textwrap
from contextlib import suppress
from typing import Any

import yaml

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.manifests import table
from thin_kernel.setup.callers import JUDGE_PATH, fill
from thin_kernel.setup.pin import Pin
from thin_kernel.stack.workflows import FOLDER, SUITE_WORKFLOW, Workflow, steps_of

SUITE_NAME = "Kernel suite"
_PROOF = re.compile(r"/\.github/workflows/evidence\.yml(@|$)|/actions/tdd(@|$)|/thin-kernel@")
_SURROUNDINGS = ("runs-on", "timeout-minutes", "container", "services", "defaults", "strategy")
_TESTED = "${{ github.event.merge_group.head_sha || github.event.repository.default_branch }}"
_LATER_JOBS = {"queue", "after-merge"}
# The list of the workflows that wake the judge, up to its first name: either on its line, or on the lines below.
_WAKERS = re.compile(r"^ +workflows:[ \t]*(?:\[|\r?\n(?P<dash> +- ))", re.MULTILINE)


def suite_caller(pin: Pin, evidence: str) -> str:
    """Write the suite's workflow, with a job like the one that runs the proof in the workflow `evidence`."""
    workflow = _parsed(evidence)
    inputs = next((table(job, "with") for job in workflow.jobs if _proves(job)), {})
    called = f"    uses: {pin.of(f'{FOLDER}/suite.yml')}\n" + _indented({"with": inputs} if inputs else {}, 4)
    return fill(
        "suite",
        name=SUITE_NAME,
        job=(_own_job(pin, workflow) or called).rstrip(),
        repair=pin.of(f"{FOLDER}/repair.yml"),
        repair_settings=f"\n{_indented(_runner(inputs), 6)}".rstrip(),
    )


def _own_job(pin: Pin, evidence: Workflow) -> str | None:
    """Copy the team's own job, if the proof is a step of one, with the suite in the place of the proof."""
    for job in evidence.jobs:
        steps = steps_of(job)
        if (at := next((at for at, step in enumerate(steps) if _proves(step)), None)) is not None:
            kept = {key: job[key] for key in _SURROUNDINGS if key in job}
            if env := table(evidence.document, "env") | table(job, "env"):
                kept["env"] = env
            before = _indented([*map(_on_the_tested_commit, steps[:at])], 4)
            more = _indented({"env": steps[at]["env"]} if "env" in steps[at] else {}, 6)
            return f"{_indented(kept, 4)}    steps:\n{before}" + fill(
                "own-suite", uses=pin.of("actions/suite"), more=more
            )
    return None


def _runner(inputs: dict[str, Any]) -> dict[str, Any]:
    return {"runs-on": inputs["runs-on"]} if "runs-on" in inputs else {}


def with_later_jobs(judge: str, pin: Pin) -> str:
    """Add the jobs for a queue and for after a merge. A file in which they would not fit is left as it is."""
    before = _parsed(judge)
    jobs = before.named_jobs
    if not _LATER_JOBS.isdisjoint(jobs) or "merge" not in jobs:
        return judge
    judging = jobs.get("judge", {})
    settings = {"with": _runner(table(judging, "with")), "secrets": judging.get("secrets")}
    added = fill(
        "later-jobs",
        name=SUITE_NAME,
        suite=SUITE_WORKFLOW,
        queue=pin.of(f"{FOLDER}/queue.yml"),
        queue_settings=_indented({key: value for key, value in settings.items() if value}, 4),
    )
    newline = "\r\n" if "\r\n" in judge else "\n"

    def listed_first(found: re.Match[str]) -> str:
        return f'{found[0]}"{SUITE_NAME}"' + (newline + found["dash"] if found["dash"] else ", ")

    edited = judge if _hears_the_suite(before) else _WAKERS.sub(listed_first, judge, count=1)
    edited = edited.rstrip("\r\n") + f"\n{added}".replace("\n", newline)
    after = _parsed(edited)
    is_sound = _hears_the_suite(after) and after.named_jobs.keys() == jobs.keys() | _LATER_JOBS
    return edited if is_sound else judge


def lacks(suite: str, judge: str) -> list[str]:
    """Say what these two callers lack, of all that a merge queue and the suite after a merge need."""
    workflow = _parsed(judge)
    used = " ".join(str(job.get("uses")) for job in workflow.jobs)
    has = {
        f"{SUITE_WORKFLOW}, which answers `merge_group`": "merge_group" in _parsed(suite).events,
        f"`{SUITE_NAME}` among the workflows that wake the judge": _hears_the_suite(workflow),
        "a job that calls `queue.yml`": "/queue.yml" in used,
        "a job that calls the suite after a merge": SUITE_WORKFLOW in used or "/merge.yml" not in used,
    }
    return [name for name, is_there in has.items() if not is_there]


def lacking_in(tree: Tree) -> list[str]:
    return lacks(tree.text(SUITE_WORKFLOW), tree.text(JUDGE_PATH))


def _on_the_tested_commit(step: dict[str, Any]) -> dict[str, Any]:
    """After a merge, a plain checkout would give the commit from before it."""
    is_checkout = str(step.get("uses")).startswith("actions/checkout@") and "repository" not in table(step, "with")
    return step | {"with": table(step, "with") | {"ref": _TESTED}} if is_checkout else step


def _hears_the_suite(judge: Workflow) -> bool:
    return SUITE_NAME in (table(judge.events, "workflow_run").get("workflows") or ())


def _proves(user: dict[str, Any]) -> bool:
    return bool(_PROOF.search(str(user.get("uses"))))


def _parsed(text: str) -> Workflow:
    with suppress(yaml.YAMLError):
        if isinstance(document := yaml.safe_load(text), dict):
            return Workflow("", {"on" if key is True else key: value for key, value in document.items()})
    return Workflow("", {})


def _indented(value: object, spaces: int) -> str:
    return textwrap.indent(yaml.safe_dump(value, sort_keys=False, width=200), " " * spaces) if value else ""
