"""What set-up finds out about releases, and the workflows that it writes for them."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, Refusal
from thin_kernel.gate.release import changelog_path
from thin_kernel.git.trees import Tree
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.tags import commonest_format, tag_names
from thin_kernel.release import preflight
from thin_kernel.setup.callers import fill, name_filters
from thin_kernel.setup.pin import Pin
from thin_kernel.stack.versions import VersionFiles, files_of
from thin_kernel.stack.workflows import FOLDER, own_workflows, release_candidate

CALLER_PATH = f"{FOLDER}/kernel-release.yml"
_VERIFY = f"{FOLDER}/verify-tag.yml"
_DRAFT_NAME = "Publish the release"


def proposals(tree: Tree, profile: Profile) -> dict[str, list[str]]:
    """Propose the release settings, or refuse a repository that cannot be released as one version."""
    found = VersionFiles.find(files_of(tree), profile.version_file)
    found.require_one()
    existing = release_candidate(own_workflows(tree))
    free = (f"{FOLDER}/{name}.yml" for name in ("publish", "publish-release") if f"{FOLDER}/{name}.yml" not in tree)
    return {
        "version file": list(found.entries),
        "tag format": [commonest_format(tag_names(tree.repo)).text],
        "release workflow": [existing.path if existing else next(free, f"{FOLDER}/publish-tag.yml")],
    }


def release_files(
    tree: Tree, read: Callable[[str], bytes], profile: Profile, pin: Pin, default_branch: str
) -> Iterator[tuple[str, str]]:
    """Give what each release file would hold if it were not there yet, by path."""
    path = preflight.stated_workflow(profile)
    if path is None:
        return
    name = next((each.name for each in own_workflows(tree) if each.path == path), _DRAFT_NAME)
    yield (
        CALLER_PATH,
        fill(
            "release",
            branch=json.dumps(default_branch),
            workflows=name_filters([name]),
            release=pin.of(f"{FOLDER}/release.yml"),
        ),
    )
    if read(path) or not read(CALLER_PATH):
        tags = re.sub(r"\+", r"\\+", profile.tag_format).replace("{version}", "[0-9]+.[0-9]+.[0-9]+*")
        values = {"tags": json.dumps(tags), "verify": pin.of(_VERIFY), "changelog": changelog_path(tree)}
        yield path, fill("publish", name=_DRAFT_NAME, **values)


def remarks(tree: Tree, profile: Profile, pin: Pin) -> Iterator[Finding]:
    """Note what would stall a release. A team's own release workflow is theirs to patch."""
    for workflow in own_workflows(tree):
        if workflow.path == preflight.stated_workflow(profile):
            yield from map(as_note, preflight.workflow_stalls(workflow, tree.text(workflow.path), pin.of(_VERIFY)))


def as_note(cause: Finding | Refusal) -> Finding:
    finding = cause.finding if isinstance(cause, Refusal) else cause
    return replace(finding, outcome=Outcome.NOTE, message=f"Not ready to release. {finding.message}")
