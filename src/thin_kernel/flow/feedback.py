"""What people and CI have said against a pull request, in their own words."""

from collections.abc import Iterator

from thin_kernel.flow.pull_progress import PullProgress
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import Job, Status
from thin_kernel.github.reviews import review_texts
from thin_kernel.github.runs import last_words
from thin_kernel.results.flow import Feedback

_MOST_CHECKS, _MOST_REMARKS, _LONGEST_TEXT = 3, 50, 4000


def feedback_on(client: Client, progress: PullProgress | None) -> list[Feedback]:
    """Give the requests for changes that still stand, and the checks that failed."""
    if progress is None:
        return []
    failed = progress.failed[:_MOST_CHECKS] if progress.checks == "failed" else []
    return [
        *list(_requests(client, progress))[:_MOST_REMARKS],
        *(Feedback("check", check.context, _said_by(client, check)[-_LONGEST_TEXT:]) for check in failed),
    ]


def _requests(client: Client, progress: PullProgress) -> Iterator[Feedback]:
    if progress.objections:
        for said in review_texts(client, progress.pull, progress.objections):
            yield Feedback("review", said.login, said.text[:_LONGEST_TEXT], said.path, said.line)


def _said_by(client: Client, check: Status) -> str:
    """Give the end of a job's log, or what a commit status says. A token may have no right to logs."""
    if check.check_run is None:
        return " ".join(filter(None, (check.description, check.target_url)))
    try:
        job = Job(id=check.check_run, name=check.context, check_run_url=str(check.check_run))
        return last_words(client, job).strip()
    except GitHubError as error:
        if not error.is_denial:
            raise
        return ""
