"""What would stall a release halfway, found before anything is written."""

import posixpath
import re
from collections.abc import Iterator

from thin_kernel.findings import Finding, FindingId, Outcome, Refusal, blocked, catalogue, listed
from thin_kernel.git.trees import Tree
from thin_kernel.github.client import Client
from thin_kernel.github.repository import actions_may_open_pulls
from thin_kernel.languages.shared.manifests import table
from thin_kernel.profile.keys import Profile
from thin_kernel.release import patches
from thin_kernel.stack.workflows import FOLDER, Workflow, needs_of, own_workflows, release_candidate

PULLS_FORBIDDEN = Finding(
    catalogue.RELEASE_PULLS_FORBIDDEN,
    Outcome.BLOCKED,
    "This repository does not let GitHub Actions open pull requests, so the release PR cannot be opened.",
    "Have an admin turn on 'Allow GitHub Actions to create and approve pull requests' in the Actions settings.",
    output="gh api -X PUT repos/{owner}/{repo}/actions/permissions/workflow -F can_approve_pull_request_reviews=true",
)
_NOT_A_DISPATCH = re.compile(r"event_name *(?:== *'(?:release|push)'|!= *'workflow_dispatch')|event\.action *==")
_OR_A_DISPATCH = re.compile(
    r"== *'workflow_dispatch'|\|\|.*(?:inputs\.|refs/tags|ref_type)|(?:inputs\.|refs/tags|ref_type).*\|\|"
)
_PINNED = re.compile(r"uses: (\S+)/\.github/workflows/(?:release|judge)\.yml(@.*\S)?")


def stalls(tree: Tree, profile: Profile, client: Client | None, *, is_older: bool = False) -> Iterator[Finding]:
    """Find what would stall a release. With no client, find only what the files show.

    `is_older` says that it comes from a maintenance branch.
    """
    if client and actions_may_open_pulls(client) is False:
        yield PULLS_FORBIDDEN
    try:
        workflow = release_workflow(tree, profile)
    except Refusal as refusal:
        yield refusal.finding
    else:
        yield from workflow_stalls(workflow, tree.text(workflow.path), _verify_job(tree))
        if is_older and not re.search(r"outputs\.(?:latest|floating-tags)", tree.text(workflow.path)):
            message = "The release workflow does not ask whether its tag is the latest, so it may publish it as that."
            remedy = "Have it read `latest` and `floating-tags` of `verify-tag`, before it moves a tag anywhere."
            yield Finding(catalogue.RELEASE_NOT_LATEST, Outcome.NOTE, message, remedy, workflow.path)


def stated_workflow(profile: Profile) -> str | None:
    return profile.release_workflow and f"{FOLDER}/{posixpath.basename(profile.release_workflow)}"


def release_workflow(tree: Tree, profile: Profile) -> Workflow:
    own = own_workflows(tree)
    stated = stated_workflow(profile)
    found = next((each for each in own if each.path == stated), None) if stated else release_candidate(own)
    if found is None:
        message = f"{stated} is missing, or is not YAML." if stated else "No workflow here publishes from a tag."
        remedy = "Run `kernel setup`, which drafts one, or name yours as `release workflow` in the Profile."
        raise blocked(catalogue.RELEASE_NO_WORKFLOW, message, remedy)
    return found


def workflow_stalls(workflow: Workflow, text: str, uses: str) -> Iterator[Finding]:
    """Find what would stall a release in its workflow.

    The patch of the last finding includes the earlier ones. `uses` names the reusable verify-tag.
    """

    def stall(id: FindingId, message: str, remedy: str, patched: str = text) -> Finding:
        patch = patches.diff(workflow.path, text, patched)
        return Finding(id, Outcome.BLOCKED, message, remedy, workflow.path, output=patch or None)

    inputs = table(workflow.events, "workflow_dispatch", "inputs")
    if needed := [
        name for name in inputs if table(inputs, name).get("required") == "true" and "default" not in inputs[name]
    ]:
        yield stall(
            catalogue.RELEASE_NOT_DISPATCHABLE, f"A dispatch must give it {listed(needed)}.", "Give each a default."
        )
    for part in _skipped_in_a_dispatch(workflow):
        message = f"{part} would be skipped in a dispatch, and the run would succeed without it."
        remedy = "Edit its condition by hand: replace only the test of the event with `github.ref_type == 'tag'`."
        yield stall(catalogue.RELEASE_NOT_DISPATCHABLE, message, remedy)
    if "workflow_dispatch" not in workflow.events:
        patched = patches.with_dispatch(text)
        message = "It has no `workflow_dispatch` trigger, and a tag that GITHUB_TOKEN makes starts no workflow."
        yield stall(catalogue.RELEASE_NOT_DISPATCHABLE, message, "Add the trigger, as in this patch.", patched)
    if which := _unverified(workflow):
        message = f"{which} for `verify-tag`, so anyone who can push a tag can publish."
        remedy = "Apply this patch, or let `kernel setup --pr` do it. It includes any patch above, and no edit by hand."
        yield stall(catalogue.RELEASE_UNVERIFIED, message, remedy, mended(workflow, text, uses))


def mended(workflow: Workflow, text: str, uses: str) -> str:
    """Give a workflow's text with the patch that `workflow_stalls` prints, if it prints any."""
    text = text if "workflow_dispatch" in workflow.events else patches.with_dispatch(text)
    return patches.with_verification(text, workflow, uses) if _unverified(workflow) else text


def _unverified(workflow: Workflow) -> str | None:
    """Say which jobs do not wait for the tag's verification."""
    jobs, verified = workflow.named_jobs, workflow.verified_jobs
    needed = [name for job in jobs.values() for name in needs_of(job)]
    if loose := [name for name in jobs if name not in (*verified, *needed) and not workflow.is_mixed]:
        return f"{listed(loose)} does not wait"
    return None if any("steps" in jobs[name] or name in needed for name in workflow.verifiers) else "No job of it waits"


def _skipped_in_a_dispatch(workflow: Workflow) -> Iterator[str]:
    """In a workflow that runs for branches too, only what is for tags matters."""
    for name, job in workflow.named_jobs.items():
        steps = [step for step in job.get("steps") or () if isinstance(step, dict)]
        for part in (job, *steps):
            condition = str(part.get("if", ""))
            is_for_releases = patches.is_for_tags(part) or (part is job and name in workflow.verified_jobs)
            is_skipped = _NOT_A_DISPATCH.search(condition) and not _OR_A_DISPATCH.search(condition)
            if is_skipped and (is_for_releases or not workflow.is_mixed):
                yield f"The job {name}" if part is job else f"A step of the job {name}"


def _verify_job(tree: Tree) -> str:
    """Write the job that verifies the tag, with the same copy of the kernel that the callers use."""
    callers = (_PINNED.search(tree.text(f"{FOLDER}/kernel-{name}.yml")) for name in ("release", "judge"))
    found = next(filter(None, callers), None)
    repository, pin = (found[1], found[2] or "") if found else ("OWNER/thin-kernel", "@COMMIT")
    return f"{repository}/{FOLDER}/verify-tag.yml{pin}"
