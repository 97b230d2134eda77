"""What set-up finds out about releases, and the workflows that it writes for them."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import yaml

from thin_kernel.findings import Finding, Outcome, Refusal
from thin_kernel.git.trees import Tree
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.tags import commonest_format, tag_names
from thin_kernel.release import preflight
from thin_kernel.setup.callers import fill, name_filters
from thin_kernel.setup.pin import Pin
from thin_kernel.stack.versions import VersionFiles, files_of
from thin_kernel.stack.workflows import FOLDER, Workflow, own_workflows, release_candidate

CALLER_PATH = f"{FOLDER}/kernel-release.yml"
_VERIFY = f"{FOLDER}/verify-tag.yml"
_DRAFT_NAME = "Publish the release"
_NEW_INPUTS = """\
      prerelease:
        description: A kind of prerelease, such as rc
        type: string
      branch:
        description: A maintenance branch to release, such as 2.x
        type: string
"""
_SCHEDULE = '  schedule: # the end of a run that the kernel dispatched wakes nothing\n    - cron: "23 */6 * * *"\n'
_UPGRADES = (
    (r"(?m)^(?=      classify:\n)", _NEW_INPUTS),
    (r"(?<=    types: \[closed\]\n)    branches: .*\n", ""),
    (r"(?<=    types: \[completed\]\n)(?!(?s:.*)schedule:)", _SCHEDULE),
    (r"(?<='workflow_dispatch' \|\|)(?=\n)", " github.event_name == 'schedule' ||"),
    (
        r"(?m)^(?=      classify: \$)",
        "      prerelease: ${{ inputs.prerelease }}\n      branch: ${{ inputs.branch }}\n",
    ),
)


def proposals(tree: Tree, profile: Profile) -> dict[str, list[str]]:
    """Propose the release settings, or refuse a repository that cannot be released as one version."""
    proposed = {}
    if not profile.packages:
        found = VersionFiles.find(files_of(tree), profile.version_file)
        found.require_one()
        proposed = {"version file": list(found.entries), "tag format": [commonest_format(tag_names(tree.repo)).text]}
    existing = release_candidate(own_workflows(tree))
    free = (f"{FOLDER}/{name}.yml" for name in ("publish", "publish-release") if f"{FOLDER}/{name}.yml" not in tree)
    return proposed | {"release workflow": [existing.path if existing else next(free, f"{FOLDER}/publish-tag.yml")]}


def release_files(tree: Tree, read: Callable[[str], bytes], profile: Profile, pin: Pin) -> Iterator[tuple[str, str]]:
    """Give what each release file would hold if it were not there yet, by path."""
    path = preflight.stated_workflow(profile)
    if path is None:
        return
    name = next((each.name for each in own_workflows(tree) if each.path == path), _DRAFT_NAME)
    yield (
        CALLER_PATH,
        fill(
            "release",
            workflows=name_filters([name]),
            release=pin.of(f"{FOLDER}/release.yml"),
        ),
    )
    if read(path) or not read(CALLER_PATH):
        is_stated = not profile.packages or "{package}" in profile.tag_format
        format = profile.tag_format.replace("{package}", "**") if is_stated else "**v{version}"
        tags = re.sub(r"\+", r"\\+", format).replace("{version}", "[0-9]+.[0-9]+.[0-9]+*")
        values = {"tags": json.dumps(tags), "verify": pin.of(_VERIFY)}
        yield path, fill("publish", name=_DRAFT_NAME, **values)


def brought_up_to_date(caller: str) -> str:
    """Give an earlier release caller today's inputs and triggers. One that was edited there stays as it is."""
    text = caller.replace("\r\n", "\n")
    if not is_behind(text) or any(len(re.findall(place, text)) != 1 for place, _ in _UPGRADES):
        return caller
    for place, new in _UPGRADES:
        text = re.sub(place, new, text)
    return text.replace("\n", "\r\n") if "\r\n" in caller else text


def is_behind(caller: str) -> bool:
    return bool(caller) and "inputs.prerelease" not in caller


def mended_workflow(tree: Tree, text: str, profile: Profile, pin: Pin) -> str:
    """Give the team's own release workflow, of which `text` is the content, with the patch that it needs."""
    workflow = _stated(tree, profile)
    return preflight.mended(workflow, text, pin.of(_VERIFY)) if workflow else text


def remarks(tree: Tree, text: str, profile: Profile, pin: Pin) -> Iterator[Finding]:
    """Note what would stall a release, if the team's own release workflow had this text."""
    if workflow := _stated(tree, profile):
        as_it_will_be = replace(workflow, document=yaml.load(text, yaml.BaseLoader))
        yield from map(as_note, preflight.workflow_stalls(as_it_will_be, text, pin.of(_VERIFY)))


def _stated(tree: Tree, profile: Profile) -> Workflow | None:
    return next((each for each in own_workflows(tree) if each.path == preflight.stated_workflow(profile)), None)


def as_note(cause: Finding | Refusal) -> Finding:
    finding = cause.finding if isinstance(cause, Refusal) else cause
    return replace(finding, outcome=Outcome.NOTE, message=f"Not ready to release. {finding.message}")
