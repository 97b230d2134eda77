"""The record in a release commit's message: what was planned, and what people answered."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, ValidationError

from thin_kernel.git.history import Commit, log
from thin_kernel.git.repository import Repository
from thin_kernel.syntax.commits import ANSWER_TRAILER, RELEASE_TRAILER

_MOST_LATER_COMMITS = 200


class ReleaseRecord(BaseModel):
    """This records what was planned.

    `head` is the commit of the default branch that was planned. `chosen` says that a person named the version.
    """

    version: Literal[1] = 1
    release: str
    tag: str
    previous_tag: str | None
    head: str
    proposed: str
    chosen: bool

    @property
    def title(self) -> str:
        return f"chore(release): {self.release}"

    def as_message(self, answers: Mapping[str, str]) -> str:
        lines = (f"{ANSWER_TRAILER}: {sha}={answer}\n" for sha, answer in answers.items())
        return f"{self.title}\n\n{RELEASE_TRAILER}: {self.model_dump_json()}\n{''.join(lines)}"


def find_record(repo: Repository, head: str, tag: str) -> tuple[Commit, ReleaseRecord] | None:
    """Find the release commit of a branch, under whatever people have added to it."""
    return record_among(log(repo, "--first-parent", f"--max-count={_MOST_LATER_COMMITS}", head), tag)


def record_among(commits: Iterable[Commit], tag: str) -> tuple[Commit, ReleaseRecord] | None:
    for commit in commits:
        for text in commit.message.trailers(RELEASE_TRAILER):
            with suppress(ValidationError):
                record = ReleaseRecord.model_validate_json(text)
                if record.tag == tag and record.head.isalnum():
                    return commit, record
    return None
