"""The workflows that `kernel setup` writes."""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from string import Template

import yaml

from thin_kernel.git.trees import Tree
from thin_kernel.languages.base import languages
from thin_kernel.profile.resolve import Settings
from thin_kernel.pulls.evidence import WAKE_JOB
from thin_kernel.setup.pin import Pin
from thin_kernel.setup.workflows import JobEnvironment
from thin_kernel.stack.workflows import EVIDENCE_WORKFLOW, FOLDER

EVIDENCE_PATH = EVIDENCE_WORKFLOW
JUDGE_PATH = f"{FOLDER}/kernel-judge.yml"
EVIDENCE_NAME = "Kernel evidence"
CI_NAME = "Tests"
CI_PATH = f"{FOLDER}/tests.yml"
_PROVES = (
    "github.event_name == 'pull_request' && "
    '(contains(fromJSON(\'["opened", "synchronize", "reopened"]\'), github.event.action) || github.event.changes.base)'
)
_CHECKOUT = """\
- uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
  with:
    persist-credentials: false
"""


class _Template(Template):
    delimiter = "%"


def evidence_caller(pin: Pin, surroundings: JobEnvironment | None) -> str:
    """Write the evidence workflow.

    With `surroundings`, the proof runs in the project's own job, where its services are.
    """
    if surroundings is None:
        proof = f"    uses: {pin.of(f'{FOLDER}/evidence.yml')}\n"
    else:
        job = yaml.safe_dump(surroundings.job, sort_keys=False, width=200)
        env = yaml.safe_dump({"env": surroundings.step_env}, width=200) if surroundings.step_env else ""
        steps = textwrap.indent(f"{_CHECKOUT}- uses: {pin.of('actions/toolchain')}\n", "  ")
        proof = textwrap.indent(f"{job}steps:\n{steps}", "    ")
        proof += fill("own-job", uses=pin.of("actions/tdd"), env=textwrap.indent(env, " " * 8))
    return fill("evidence", proves=_PROVES, wake=WAKE_JOB, proof=proof)


def judge_caller(pin: Pin, wakers: list[str], default_branch: str) -> str:
    return fill(
        "judge",
        workflows=name_filters([EVIDENCE_NAME, *wakers]),
        branch=json.dumps(default_branch),
        judge=pin.of(f"{FOLDER}/judge.yml"),
        merge=pin.of(f"{FOLDER}/merge.yml"),
    )


def name_filters(names: list[str]) -> str:
    """Escape workflow names, since GitHub reads the names under `workflow_run` as globs."""
    return json.dumps([re.sub(r"[*?+\[\]!]", r"\\\g<0>", name) for name in dict.fromkeys(names)], ensure_ascii=False)


def ci_draft(settings: Settings, tree: Tree, default_branch: str) -> str:
    tests = (settings.whole_suite or "").replace("{report}", '"$RUNNER_TEMP/report"')
    commands = filter(None, (settings.profile.setup_command, tests))
    steps = "".join([*_tool_steps(settings, tree), *(yaml.safe_dump([{"run": each}], width=200) for each in commands)])
    return fill("ci", name=CI_NAME, branch=json.dumps(default_branch), steps=textwrap.indent(steps, " " * 6).rstrip())


def _tool_steps(settings: Settings, tree: Tree) -> Iterator[str]:
    words = set(re.findall(r"[\w.-]+", " ".join(settings.profile.commands)))
    yield _CHECKOUT
    for language in languages():
        yield from language.tools.ci_steps(tree, words)


def fill(name: str, /, **values: str) -> str:
    return _Template((Path(__file__).parent / "templates" / f"{name}.yml").read_text()).substitute(values)
