"""Risk in what runs on GitHub, from what an edit changes in the parsed YAML."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from thin_kernel.gate.risk.model import Hazard
from thin_kernel.gate.risk.workflows.document import first_difference, read_document
from thin_kernel.gate.risk.workflows.guarded import GuardedFiles
from thin_kernel.gate.risk.workflows.powers import jobs_of, new_powers, secrets_in
from thin_kernel.gate.risk.workflows.routine import ActionRef, action_refs, without_routine, without_schedule
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.shared.manifests import table
from thin_kernel.profile.keys import Profile
from thin_kernel.stack.workflows import FOLDER, Workflow, own_workflows
from thin_kernel.tdd.change import Change, Edit

OwnsRef = Callable[[str, str], bool]
"""Says whether a ref is a repository's own. Only GitHub knows: it also serves a fork's commits under that name."""

_WORKFLOW = re.compile(rf"{FOLDER}/[^/]+\.ya?ml")
_DEPENDABOT = re.compile(r"\.github/dependabot\.ya?ml")
_INERT = re.compile(r"\.github/(?:(?:ISSUE|DISCUSSION|PULL_REQUEST)_TEMPLATE/|FUNDING\.yml\Z|CODEOWNERS\Z)", re.I)
_MOST_REFS_CHECKED = 20


def runs_on_github(path: str) -> bool:
    return path.startswith(".github/") and not _INERT.match(path) and not layout.is_document(path)


def refs_on_both_sides(edit: Edit) -> tuple[set[ActionRef], set[ActionRef]] | None:
    """List the actions that a workflow or an action's file used, and now uses. None if a side cannot be read."""
    sides = []
    for data in (edit.old_data, edit.new_data):
        document = {} if data is None else read_document(data)
        if document is None:
            return None
        sides.append(action_refs(Workflow(edit.path, document)) | action_refs(_as_workflow(edit, document)))
    return sides[0], sides[1]


def may_use_actions(path: str) -> bool:
    return bool(_WORKFLOW.fullmatch(path)) or path.rpartition("/")[2] in ("action.yml", "action.yaml")


def risky_edits(change: Change, profile: Profile, owns_ref: OwnsRef | None) -> Iterator[Hazard]:
    """Yield a hazard for each edit of what runs on GitHub that is more than routine."""
    guarded = GuardedFiles(change.base, profile)
    reasons = {file.path: guarded.why(file.path) for file in change.files if not layout.is_document(file.path)}
    yield from (_for_a_person(why, path) for path, why in reasons.items() if why)
    checked: set[tuple[str, str]] = set()
    for edit in change.read([file for file in change.files if runs_on_github(file.path) and not reasons[file.path]]):
        old, new = read_document(edit.old_data), read_document(edit.new_data)
        if not edit.file.new:
            yield Hazard("workflows", "It deletes something that runs on GitHub.", edit.path)
        elif _WORKFLOW.fullmatch(edit.path) and new is None:
            yield _for_a_person("It cannot be read as a workflow, so it cannot be compared.", edit.path)
        elif _WORKFLOW.fullmatch(edit.path):
            before, after = Workflow(edit.path, old or {}), Workflow(edit.path, new or {})
            yield from _in_workflow(before, after, change.base)
            if owns_ref:
                yield from _foreign_refs(before, after, owns_ref, checked)
        else:
            yield from _in_other_file(edit, old, new, change.base)
            if owns_ref:
                yield from _foreign_refs(_as_workflow(edit, old), _as_workflow(edit, new), owns_ref, checked)


def _in_workflow(old: Workflow, new: Workflow, base: Tree) -> Iterator[Hazard]:
    if gained := list(new_powers(old, new)):
        yield _for_a_person(" ".join(gained[:3]), new.path)
        return
    inherited = _privilege_of_callers(old, base)
    privileged = {job.name: why for job in (*jobs_of(old), *jobs_of(new)) if (why := job.privilege or inherited)}

    def difference(keeps_refs: frozenset[str]) -> str | None:
        before, after = (without_routine(each, keeps_refs=keeps_refs) for each in (old, new))
        return first_difference(before, after)

    if place := difference(frozenset()):
        yield Hazard("workflows", f"It changes what runs on GitHub, at `{place}`.", new.path)
    elif place := difference(frozenset(privileged)):
        job = next((name for name in privileged if place.startswith(f"jobs.{name}.")), next(iter(privileged)))
        seen = f"It moves a version at `{place}`, and the job `{job}` {privileged[job]}."
        yield Hazard("workflows", seen, new.path, is_minor=True)


def _privilege_of_callers(workflow: Workflow, base: Tree) -> str | None:
    """A reusable workflow runs with the rights of the job that calls it."""
    callers = own_workflows(base) if "workflow_call" in workflow.events else []
    jobs = (job for caller in callers for job in jobs_of(caller) if job.fields.get("uses") == f"./{workflow.path}")
    return next((f"is called by one that {job.privilege}" for job in jobs if job.privilege), None)


def _foreign_refs(old: Workflow, new: Workflow, owns_ref: OwnsRef, checked: set[tuple[str, str]]) -> Iterator[Hazard]:
    for repository, ref in sorted(action_refs(new) - action_refs(old) - checked):
        checked.add((repository, ref))
        if len(checked) > _MOST_REFS_CHECKED:
            yield _for_a_person(f"The change brings more than the limit of {_MOST_REFS_CHECKED} new refs.", new.path)
            return
        if not owns_ref(repository, ref):
            seen = f"{ref} was not found on a tag or a branch of {repository}, so it may be a fork's commit."
            yield _for_a_person(seen, new.path)


def _in_other_file(edit: Edit, old: dict[str, Any] | None, new: dict[str, Any] | None, base: Tree) -> Iterator[Hazard]:
    before, after = (without_routine(_as_workflow(edit, each), keeps_refs=frozenset()) for each in (old, new))
    if secrets_in(new) - secrets_in(old):
        yield _for_a_person("It names a new secret.", edit.path)
    elif (not (old and new) or before != after) and _is_handed_a_secret(edit.path, base):
        yield _for_a_person("It changes what a local action does with a secret.", edit.path)
    elif not (old and new and _DEPENDABOT.fullmatch(edit.path)):
        is_a_setting = edit.path.count("/") == 1 and edit.path.endswith((".yml", ".yaml", ".json", ".json5"))
        yield Hazard("workflows", "It runs on GitHub, with the repository's rights.", edit.path, is_minor=is_a_setting)
    elif place := first_difference(without_schedule(old), without_schedule(new)):
        yield Hazard("workflows", f"It changes what Dependabot does, at `{place}`.", edit.path, is_minor=True)


def _as_workflow(edit: Edit, action: dict[str, Any] | None) -> Workflow:
    """Read an action's file as a workflow with one job."""
    return Workflow(edit.path, {"jobs": {"runs": table(action, "runs")}})


def _is_handed_a_secret(path: str, base: Tree) -> bool:
    holders = (holder for workflow in own_workflows(base) for job in jobs_of(workflow) for _, holder in job.secrets)
    return any(f"./{path}".startswith(f"{holder.rstrip('/')}/") for holder in holders if holder.startswith("./."))


def _for_a_person(seen: str, path: str) -> Hazard:
    return Hazard("workflows", seen, path, is_exemptible=False)
