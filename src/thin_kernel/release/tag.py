"""The release's tag. It is made once and never moved, and it records who made it."""

import time
from dataclasses import dataclass

from thin_kernel.findings import Finding, Outcome, catalogue, waiting
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import Identity
from thin_kernel.github.repository import create_tag
from thin_kernel.records.release import ReleaseRecord
from thin_kernel.release.context import ACTIONS_BOT, ReleaseContext, has_workflow_token
from thin_kernel.release.merged import Merged


@dataclass(frozen=True)
class Tag:
    """A tag that GITHUB_TOKEN made is `silent`: it started no workflow. `age` is in seconds."""

    commit: str
    silent: bool
    age: float


def read_tag(context: ReleaseContext, name: str) -> Tag | None:
    commit = context.tagged(name)
    if commit is None:
        return None
    described = context.repo.text("for-each-ref", "--format=%(creatordate:unix) %(taggername)", f"refs/tags/{name}")
    made, _, tagger = described.partition(" ")
    return Tag(commit, tagger == ACTIONS_BOT["name"], time.time() - int(made or 0))


def make_tag(context: ReleaseContext, merged: Merged, record: ReleaseRecord) -> None:
    client, name = context.client, record.tag
    tagger = Identity(**ACTIONS_BOT) if has_workflow_token() else None
    message = f"Release {record.release}\n\nApproved in {merged.pull.html_url}\n"
    try:
        create_tag(client, name, merged.commit, message, tagger)
    except GitHubError as error:
        if error.status not in (403, 422) or error.finding.id == catalogue.GITHUB_RATE_LIMITED:
            raise
        if "already exists" not in error.explanation:
            remedy = (
                "The token needs `contents: write`, and leave from any tag ruleset. If a workflow file has changed "
                "since the merge, GITHUB_TOKEN may not tag it: a person runs `kernel release finish` with their own."
            )
            raise waiting(catalogue.RELEASE_TAG_REFUSED, error.finding.message, remedy) from None
    context.fetch(f"refs/tags/{name}:refs/tags/{name}")


def elsewhere(merged: Merged, record: ReleaseRecord, tag: Tag) -> Finding:
    message = f"{record.tag} is on {tag.commit[:12]}, and the approved release is {merged.commit[:12]}."
    remedy = "A tag is never moved. Dispatch the release again, for the next version."
    return Finding(catalogue.RELEASE_TAG_ELSEWHERE, Outcome.BLOCKED, message, remedy)
