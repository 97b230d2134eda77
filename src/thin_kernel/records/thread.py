"""The comments on an issue that count: records that a writer or a bot left, and people's answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from thin_kernel.github.client import Client
from thin_kernel.github.issues import add_comment, comments_on, edit_comment
from thin_kernel.github.model import Comment, Issue
from thin_kernel.github.pulls import may_write
from thin_kernel.records.marker import Kept, Record

Verb = Literal["confirm", "verify", "takeover", "cancel", "retry"]


class AnswerRecord(Record):
    """This records a person's answer at a terminal, or ties their comment to the requirements that it was about."""

    kind = "answer"
    version: Literal[1] = 1
    verb: Verb
    how: Literal["comment", "terminal"]
    by: str | None = None
    digest: str | None = None


class Answer(NamedTuple):
    comment: Comment
    record: AnswerRecord


@dataclass(frozen=True)
class Thread:
    issue: Issue
    comments: list[Comment]
    client: Client

    @classmethod
    def read(cls, client: Client, issue: Issue) -> Self:
        return cls(issue, comments_on(client, issue.number), client)

    def records(self, kind: type[Kept]) -> Iterator[tuple[Comment, Kept]]:
        """List the records of one kind, oldest first."""
        for comment in self.comments:
            user = comment.user
            if comment.body.startswith(kind.marker()) and user and (not user.is_person or may_write(self.client, user)):
                if (record := kind.read(comment.body)) is None:
                    raise kind.unreadable(self.issue.number)
                yield comment, record

    def keep(self, kind: type[Kept], body: str) -> None:
        """Write the one comment of this kind."""
        if comment := next((comment for comment, _ in self.records(kind)), None):
            edit_comment(self.client, comment, body)
        else:
            add_comment(self.client, self.issue.number, body)

    def answers(self, verb: Verb) -> list[Answer]:
        """List people's answers, oldest first.

        A comment counts while it is unedited, since any writer can edit any comment.
        """
        found = [Answer(*pair) for pair in self.records(AnswerRecord) if pair[1].verb == verb]
        command = re.compile(rf"\s*/kernel[ \t]+{verb}[.!]?[ \t]*(?:[\r\n]|\Z)", re.IGNORECASE)
        for comment in self.comments:
            user, is_command = comment.user, command.match(comment.body) and comment.updated_at == comment.created_at
            if is_command and user and user.is_person and may_write(self.client, user):
                found.append(Answer(comment, AnswerRecord(verb=verb, how="comment", by=user.login)))
        return sorted(found, key=lambda answer: answer.comment.id)

    def last_answer(self, verb: Verb) -> int:
        """Give the id of the comment that holds the last answer, or 0."""
        return max((answer.comment.id for answer in self.answers(verb)), default=0)
