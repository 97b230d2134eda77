"""Issues. They are listed and never searched for, since search lags."""

from collections.abc import Sequence

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import Comment, Issue


def labelled(client: Client, label: str, state: str = "all") -> list[Issue]:
    """List the issues that have a label, newest first."""
    return [issue for issue in rest.every(client, Issue, "issues", labels=label, state=state) if not issue.pull_request]


def open_if_visible(client: Client, label: str) -> list[Issue]:
    """List the open issues. There are none where issues are turned off, or the token has no right to them."""
    try:
        return labelled(client, label, "open")
    except GitHubError as error:
        if error.lacks_right or error.status == 410:
            return []
        raise


def open_issue(client: Client, title: str, body: str, labels: Sequence[str]) -> Issue:
    return rest.send(client, Issue, "POST", "issues", title=title, body=body, labels=list(labels))


def get_issue(client: Client, number: int) -> Issue:
    return rest.get(client, Issue, f"issues/{number}")


def edit_issue_body(client: Client, number: int, body: str) -> None:
    rest.write(client, "PATCH", f"issues/{number}", body=body)


def add_label(client: Client, number: int, label: str) -> None:
    """Label an issue or a pull request."""
    rest.write(client, "POST", f"issues/{number}/labels", labels=[label])


def close_issue(client: Client, issue: Issue, *, completed: bool) -> None:
    if issue.is_open:
        reason = "completed" if completed else "not_planned"
        rest.write(client, "PATCH", f"issues/{issue.number}", state="closed", state_reason=reason)


def comments_on(client: Client, number: int) -> list[Comment]:
    """List the comments on an issue, oldest first."""
    return list(rest.every(client, Comment, f"issues/{number}/comments"))


def add_comment(client: Client, number: int, body: str) -> Comment:
    return rest.send(client, Comment, "POST", f"issues/{number}/comments", body=body)


def edit_comment(client: Client, comment: Comment, body: str) -> None:
    if comment.body != body:
        rest.write(client, "PATCH", f"issues/comments/{comment.id}", body=body)


def sub_issues(client: Client, parent: Issue) -> list[Issue]:
    return list(rest.every(client, Issue, f"issues/{parent.number}/sub_issues"))


def add_sub_issue(client: Client, parent: Issue, child: Issue) -> None:
    rest.write(client, "POST", f"issues/{parent.number}/sub_issues", sub_issue_id=child.id)


def blockers(client: Client, issue: Issue) -> list[Issue]:
    return list(rest.every(client, Issue, f"issues/{issue.number}/dependencies/blocked_by"))


def add_blocker(client: Client, issue: Issue, blocker: Issue) -> None:
    rest.write(client, "POST", f"issues/{issue.number}/dependencies/blocked_by", issue_id=blocker.id)


def remove_blocker(client: Client, issue: Issue, blocker: Issue) -> None:
    rest.write(client, "DELETE", f"issues/{issue.number}/dependencies/blocked_by/{blocker.id}")
