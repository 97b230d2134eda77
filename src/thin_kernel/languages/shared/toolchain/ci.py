"""The steps that a project's CI runs to test it, for each entry of each matrix."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import Any, NamedTuple

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.manifests import table
from thin_kernel.languages.shared.workflows import steps_of, workflow_documents, yaml_mapping

_EVENTS = ("pull_request", "push", "merge_group", "workflow_call")
_RUNS_TESTS = re.compile(r"(?i)test|\b(?:tox|nox|jest|mocha|ava|mvnw?|gradlew?)\b")
_EXPRESSION = re.compile(r"\$\{\{([^{}]*)\}\}")
_MOST_ENTRIES = 256  # GitHub's limit on a matrix


class Step(NamedTuple):
    """Expressions that name the matrix, a variable or an input are filled in. Any other is left as it is."""

    uses: str
    run: str
    inputs: dict[str, str]


class Job(NamedTuple):
    path: str
    steps: list[Step]


@lru_cache(maxsize=2)
def ci_jobs(tree: Tree) -> list[Job]:
    """List the jobs that seem to run tests, or every job if none does. A linter's Node says little about the tests'."""
    testing: list[Job] = []
    others: list[Job] = []
    actions = _local_actions(tree)
    for path, document in workflow_documents(tree).items():
        if not _tests_changes(document):
            continue
        inputs = _defaults(table(document, "on", "workflow_call"))
        for name in table(document, "jobs"):
            job = table(document, "jobs", name)
            for entry in _matrix_entries(table(job, "strategy", "matrix")):
                context = {"matrix": entry, "inputs": inputs}
                context["env"] = _all_filled(table(document, "env") | table(job, "env"), context)
                if _filled(job.get("continue-on-error"), context) == "true":
                    continue
                steps = list(_steps([job, *steps_of(job)], context, actions))
                words = " ".join([name, *(step.run for step in steps)]).replace("latest", "")
                (testing if _RUNS_TESTS.search(words) else others).append(Job(path, steps))
    return testing or others


def _tests_changes(document: dict[str, Any]) -> bool:
    on = document.get("on")
    events = list(on) if isinstance(on, dict | list) else [on]
    is_for_tags = table(on, "push").keys() == {"tags"}
    return any(event in events for event in _EVENTS if not (event == "push" and is_for_tags))


def _matrix_entries(matrix: dict[str, Any]) -> list[dict[str, Any]]:
    """List the combinations. An included entry is taken as one more, which gives the same versions as merging it."""
    lists = {name: values for name, values in matrix.items() if isinstance(values, list)}
    included, excluded = ([table(each) for each in lists.pop(name, ())] for name in ("include", "exclude"))
    entries = [dict(zip(lists, values, strict=True)) for values in islice(product(*lists.values()), _MOST_ENTRIES)]
    dropped = [*excluded, *(_only(each, lists) for each in included if each.get("experimental") == "true")]
    kept = [entry for entry in entries if not any(each and each.items() <= entry.items() for each in dropped)]
    return [entry for entry in (*kept, *included[:_MOST_ENTRIES]) if entry.get("experimental") != "true"]


def _only(entry: dict[str, Any], names: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in entry.items() if name in names}


def _local_actions(tree: Tree) -> dict[str, dict[str, Any]]:
    paths = (path for path in tree.entries if path.startswith(".") and path.endswith(("/action.yml", "/action.yaml")))
    return {f"./{posixpath.dirname(path)}": yaml_mapping(tree, path) or {} for path in paths}


def _steps(written: list[dict[str, Any]], context: dict[str, Any], actions: dict[str, Any]) -> Iterator[Step]:
    """Fill in the steps, and follow each into the local action that it uses."""
    for each in written:
        uses, run = (_filled(each.get(key), context) for key in ("uses", "run"))
        step = Step(uses, run, _all_filled(each.get("with"), context))
        yield step
        if action := actions.get(step.uses.rstrip("/")):
            inner = context | {"inputs": _defaults(action) | step.inputs}
            yield from _steps(steps_of(table(action, "runs")), inner, {})


def _defaults(declaring: dict[str, Any]) -> dict[str, Any]:
    return {name: table(about).get("default") for name, about in table(declaring, "inputs").items()}


def _all_filled(values: object, context: dict[str, Any]) -> dict[str, str]:
    return {name: _filled(value, context) for name, value in table(values).items()}


def _filled(text: object, context: dict[str, Any]) -> str:
    def value_of(expression: re.Match[str]) -> str:
        for operand in map(str.strip, expression[1].split("||")):
            if literal := re.fullmatch(r"'([^']*)'", operand):
                return literal[1]
            *keys, last = operand.split(".")
            if (value := table(context, *keys).get(last)) and isinstance(value, str):
                return value
        return expression[0]

    return _EXPRESSION.sub(value_of, text) if isinstance(text, str) else ""
