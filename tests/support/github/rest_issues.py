"""The fake GitHub's operations on issues."""

from tests.support.github.rest import route


@route("GET issues", "issues")
def issues(r):
    def is_wanted(issue):
        return r.query["labels"] in issue.labels and r.query.get("state", "open") in (issue.state, "all")

    return [r.github.issue_json(issue) for issue in reversed(r.github.issues.values()) if is_wanted(issue)]


@route("POST issues", "issues", 201)
def open_issue(r):
    issue = r.github.add_issue(r.body["title"], r.actor.login, r.body["body"], labels=r.body["labels"])
    return r.github.issue_json(issue)
