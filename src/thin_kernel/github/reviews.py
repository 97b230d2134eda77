"""People's reviews of a pull request."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from pydantic import BaseModel

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.graphql import Connection, ReviewNode, as_user
from thin_kernel.github.model import PullRequest, PullRequestReview
from thin_kernel.github.pulls import get_reviews


class ReviewText(NamedTuple):
    """This is the body of a review or, with a path, a comment on a file or a line."""

    login: str
    text: str
    path: str | None = None
    line: int | None = None


class _Review(PullRequestReview):
    id: int
    body: str


class _LineComment(BaseModel):
    pull_request_review_id: int | None
    body: str
    path: str
    line: int | None = None
    original_line: int | None = None


def reviews_in(client: Client, pull: PullRequest, listed: Connection[ReviewNode]) -> list[PullRequestReview]:
    """Give all of a pull request's reviews, from their first page. It also tells which reviewers have write access."""
    for review in listed.nodes:
        if review.author_can_push_to_repository and (user := as_user(review.author)):
            client.known_writers.add(user.login)
    return [each.as_review() for each in listed.nodes] if listed.is_whole else get_reviews(client, pull)


def review_texts(client: Client, pull: PullRequest, wanted: Collection[PullRequestReview]) -> Iterator[ReviewText]:
    """Give the words of these reviews, and of any other by the same person of the same commit."""
    keys = {(each.user.login, each.commit_id) for each in wanted if each.user}
    reviews = rest.every(client, _Review, f"pulls/{pull.number}/reviews")
    comments = list(rest.every(client, _LineComment, f"pulls/{pull.number}/comments"))
    for review in reviews:
        if review.submitted_at and review.user and (review.user.login, review.commit_id) in keys:
            if review.body.strip():
                yield ReviewText(review.user.login, review.body)
            for each in comments:
                if each.pull_request_review_id == review.id:
                    yield ReviewText(review.user.login, each.body, each.path, each.line or each.original_line)
