"""The records in a release commit's message: what was planned, and what people answered."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from thin_kernel.git.history import Commit, log
from thin_kernel.git.repository import Repository
from thin_kernel.profile.tags import BRANCH_PREFIX, is_packages_branch
from thin_kernel.syntax.commits import ANSWER_TRAILER, RELEASE_TRAILER

_MOST_LATER_COMMITS = 200
_MOST_IN_A_TITLE = 3


class ReleaseRecord(BaseModel):
    """This records what was planned for one tag.

    `head` is the commit that was planned. `chosen` says that a person named the version. A package's record is version
    2, which adds its name, its `folder`, and the tags of the siblings that must be published before it.
    """

    version: Literal[1, 2] = 1
    release: str
    tag: str
    previous_tag: str | None
    head: str
    proposed: str
    chosen: bool
    package: str = ""
    folder: str = ""
    after: tuple[str, ...] = ()

    @property
    def trailer(self) -> str:
        later = {"package", "folder", "after"} if self.version == 1 else None
        return f"{RELEASE_TRAILER}: {self.model_dump_json(exclude=later)}\n"


class ReleaseCommit(NamedTuple):
    """The kernel's commit on a release branch has one record, or else one for each package."""

    commit: Commit
    records: tuple[ReleaseRecord, ...]


def release_title(records: Sequence[ReleaseRecord]) -> str:
    named = ", ".join(f"{record.package} {record.release}".strip() for record in records)
    return f"chore(release): {named if len(records) <= _MOST_IN_A_TITLE else f'{len(records)} packages'}"


def release_message(records: Sequence[ReleaseRecord], answers: Mapping[str, str]) -> str:
    lines = (f"{ANSWER_TRAILER}: {sha}={answer}\n" for sha, answer in answers.items())
    return f"{release_title(records)}\n\n{''.join(record.trailer for record in records)}{''.join(lines)}"


def find_release_commit(repo: Repository, head: str, branch: str) -> ReleaseCommit | None:
    """Find the release commit of a branch, under whatever people have added to it."""
    return release_commit_among(log(repo, "--first-parent", f"--max-count={_MOST_LATER_COMMITS}", head), branch)


def release_commit_among(commits: Iterable[Commit], branch: str) -> ReleaseCommit | None:
    for commit in commits:
        records = []
        for text in commit.message.trailers(RELEASE_TRAILER):
            with suppress(ValidationError):
                record = ReleaseRecord.model_validate_json(text)
                is_its_own = is_packages_branch(branch) if record.package else branch == BRANCH_PREFIX + record.tag
                records += [record] if is_its_own and record.head.isalnum() else []
        if records:
            return ReleaseCommit(commit, tuple(records) if records[0].package else (records[0],))
    return None
