"""The fake GitHub's operations on issues."""

from tests.support.github.rest import refuse, route


@route("GET issues", "issues")
def issues(r):
    def is_wanted(issue):
        has_label = "labels" not in r.query or r.query["labels"] in issue.labels
        return has_label and r.query.get("state", "open") in (issue.state, "all")

    return [r.github.issue_json(issue) for issue in reversed(r.github.issues.values()) if is_wanted(issue)]


@route("POST issues", "issues", 201)
def open_issue(r):
    issue = r.github.add_issue(r.body["title"], r.actor.login, r.body["body"], labels=r.body["labels"])
    return r.github.issue_json(issue)


@route("GET issues/{issue_number}", "issues")
def get_issue(r, number):
    if pull := r.github.pulls.get(int(number)):
        return {"number": pull.number, "body": pull.body, "updated_at": r.github.now(), "pull_request": {}}
    return r.github.issue_json(r.issue(number))


@route("PATCH issues/{issue_number}", "issues")
def edit_issue(r, number):
    r.github.edit_issue(r.issue(number), **r.body)
    return r.github.issue_json(r.issue(number))


@route("GET issues/{issue_number}/sub_issues", "issues")
def sub_issues(r, number):
    return [r.github.issue_json(child) for child in r.issue(number).children]


@route("POST issues/{issue_number}/sub_issues", "issues", 201)
def add_sub_issue(r, number):
    child = _with_id(r, r.body["sub_issue_id"])
    if any(child in each.children for each in r.github.issues.values()) or len(r.issue(number).children) >= 100:
        refuse(422, "Issue may not contain duplicate sub-issues, or more than 100")
    r.issue(number).children.append(child)
    return r.github.issue_json(r.issue(number))


@route("GET issues/{issue_number}/dependencies/blocked_by", "issues")
def blockers(r, number):
    return [r.github.issue_json(each) for each in r.issue(number).blockers]


@route("POST issues/{issue_number}/dependencies/blocked_by", "issues", 201)
def add_blocker(r, number):
    if (blocker := _with_id(r, r.body["issue_id"])) in r.issue(number).blockers:
        refuse(422, "Target issue has already been taken")
    r.issue(number).blockers.append(blocker)
    return r.github.issue_json(blocker)


@route("DELETE issues/{issue_number}/dependencies/blocked_by/{issue_id}", "issues")
def remove_blocker(r, number, id):
    r.issue(number).blockers.remove(_with_id(r, id))
    return r.github.issue_json(_with_id(r, id))


def _with_id(r, id):
    return next((issue for issue in r.github.issues.values() if issue.id == int(id)), None) or refuse(404, "Not Found")
