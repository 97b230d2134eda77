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
from thin_kernel.syntax.yaml_edits import node_at, with_item, with_last_entry

SUITE_NAME = "Kernel suite"
_PROOF = re.compile(r"/\.github/workflows/evidence\.yml(@|$)|/actions/tdd(@|$)|/thin-kernel@")
_SURROUNDINGS = ("runs-on", "timeout-minutes", "container", "services", "defaults", "strategy")
_TESTED = "${{ github.event.merge_group.head_sha || github.event.repository.default_branch }}"
_ONLY_FOR_PULL_REQUESTS = re.compile(
    r"secrets\.\w+|github\.event\.pull_request|needs\.[\w-]+|download-artifact|docker/login"
)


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


def misfits(suite: str) -> list[str]:
    """Name what a copied job leans on, and the suite's run does not have."""
    return list(dict.fromkeys(_ONLY_FOR_PULL_REQUESTS.findall(str(_parsed(suite).named_jobs.get("suite")))))


def with_later_jobs(judge: str, pin: Pin) -> str:
    """Add the jobs for a queue and for after a merge, unless the file has jobs of their names."""
    before = _parsed(judge)
    jobs, judging = before.named_jobs, before.named_jobs.get("judge", {})
    if not jobs:
        return judge
    if "queue" not in jobs:
        settings = {"with": _runner(table(judging, "with")), "secrets": judging.get("secrets")}
        stated = _indented({key: value for key, value in settings.items() if value}, 2)
        job = fill("queue-job", name=SUITE_NAME, queue=pin.of(f"{FOLDER}/queue.yml"), settings=stated)
        judge = with_last_entry(judge, node_at(judge, "jobs"), job.rstrip().split("\n"))
    if "after-merge" not in jobs and "merge" in jobs:
        job = fill("after-merge-job", suite=SUITE_WORKFLOW)
        judge = with_last_entry(judge, node_at(judge, "jobs"), job.rstrip().split("\n"))
    wakers = node_at(judge, "on", "workflow_run", "workflows")
    return judge if _hears_the_suite(before) else with_item(judge, wakers, f'"{SUITE_NAME}"')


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
