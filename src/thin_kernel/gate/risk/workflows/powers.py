"""What a workflow's jobs may do: their rights, their secrets, and the events that start them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from thin_kernel.gate.risk.workflows.document import texts_in
from thin_kernel.stack.workflows import Workflow, steps_of

_EXPRESSION = re.compile(r"\$\{\{(.*)\}\}", re.DOTALL)
_SECRET = re.compile(r"""(?<![\w.-])secrets\b(?:\s*(?:\.|\[\s*')\s*([\w-]+))?""", re.IGNORECASE)
_LEVELS = {"none": 0, "read": 1, "write": 2}
_WRITE = 2
_ANY = "*"
_OWN_TOKEN = "GITHUB_TOKEN"


@dataclass(frozen=True)
class Job:
    """A job is read with its workflow, from which it takes default permissions and variables."""

    workflow: Workflow
    name: str

    @property
    def fields(self) -> dict[str, Any]:
        return self.workflow.named_jobs.get(self.name, {})

    @property
    def rights(self) -> dict[str, int] | None:
        """Give the level of each scope. None stands for the repository's default."""
        stated = self.fields.get("permissions", self.workflow.document.get("permissions"))
        if isinstance(stated, dict):
            return {scope: _LEVELS.get(str(level), _WRITE) for scope, level in stated.items()}
        return None if stated is None else {_ANY: 1 if stated == "read-all" else _WRITE}

    @property
    def secrets(self) -> set[tuple[str, str]]:
        """List each secret with what receives it: an action, a step's script, or the job as a whole.

        The job's own token is no secret where `permissions` say what it may do, since every action can read it.
        """
        fields = self.fields
        whole = [self.workflow.document.get("env"), {key: value for key, value in fields.items() if key != "steps"}]
        holders: list[tuple[str, object]] = [(_runs(fields), whole)]
        variables = [self.workflow.document.get("env"), fields.get("env")]  # which every step can read
        holders += [(_runs(step), [step, variables]) for step in steps_of(fields)]
        found = {(name, holder) for holder, value in holders for name in secrets_in(value)}
        if isinstance(fields.get("secrets"), str):
            found.add((_ANY, _runs(fields)))
        return {each for each in found if each[0] != _OWN_TOKEN or self.rights is None}

    @property
    def privilege(self) -> str | None:
        """Say what a compromised action in this job could misuse."""
        if self.secrets:
            return "names a secret"
        if _WRITE in (self.rights or {}).values():
            return "asks for a right to write"
        return "deploys to an environment" if "environment" in self.fields else None


def jobs_of(workflow: Workflow) -> list[Job]:
    return [Job(workflow, name) for name in workflow.named_jobs]


def secrets_in(value: object) -> set[str]:
    """Name the secrets that expressions read. `*` stands for all of them, as in `toJSON(secrets)`."""
    expressions = (found[1] for text in texts_in(value) if (found := _EXPRESSION.search(text)))
    return {name.upper() or _ANY for expression in expressions for name in _SECRET.findall(expression)}


def new_powers(old: Workflow, new: Workflow) -> Iterator[str]:
    """Say, in a sentence each, what head's version of a workflow may do that the base's may not."""
    for event, filters in new.events.items():
        if event not in old.events or (filters or None) != (old.events[event] or None):
            yield f"It {'edits' if event in old.events else 'adds'} the trigger `{event}`."
    for job in jobs_of(new):
        before = Job(old, job.name) if job.name in old.named_jobs else None
        if _widens(before, job):
            yield f"It gives the job `{job.name}` new rights."
        if job.secrets - (before.secrets if before else set()):
            yield f"It hands a secret to something new in the job `{job.name}`."


def _widens(before: Job | None, job: Job) -> bool:
    old, new = before.rights if before else None, job.rights
    if job.fields.get("environment") not in (None, before.fields.get("environment") if before else None):
        return True
    if new is None:
        return old is not None
    if old is None:
        return _WRITE in new.values()
    return any(level > old.get(scope, old.get(_ANY, 0)) for scope, level in new.items())


def _runs(step: dict[str, Any]) -> str:
    return str(step.get("run") or str(step.get("uses", "")).partition("@")[0])
