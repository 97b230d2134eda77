"""The REST operations of the fake GitHub. A list is paged by the server, and `description` fills in blank fields."""

import base64
import time
from dataclasses import dataclass
from itertools import pairwise

from tests.support.github.state import ACTIONS, NAME, Actor, State, user

ROUTES = []


@dataclass
class Request:
    github: State
    actor: Actor
    query: dict
    body: dict

    def pull(self, number):
        return self.github.pulls.get(int(number)) or refuse(404, "Not Found")

    def issue(self, number):
        return self.github.issues.get(int(number)) or refuse(404, "Not Found")

    def conversation(self, number):
        """An issue's comments need the right to issues, and a pull request's need either."""
        if int(number) in self.github.issues and not self.actor.may("issues", "write" if self.body else "read"):
            refuse(403, "Resource not accessible by integration")
        return self.github.issues.get(int(number)) or self.pull(number)


class Refused(Exception):
    pass


def refuse(status, message):
    raise Refused(status, message)


def route(request, scope, status=200):
    """`scope` is the right that it needs: to read for a GET, and otherwise to write."""
    verb, _, path = request.partition(" ")
    template = path if path.startswith("/") else f"/repos/{{owner}}/{{repo}}/{path}".rstrip("/")
    return lambda handler: ROUTES.append((verb, template, scope, status, handler))


@route("GET ", "metadata")
def repository(r):
    return {
        "full_name": NAME,
        "default_branch": "main",
        "private": r.github.is_private,
        "owner": {"login": NAME.partition("/")[0], "type": r.github.owner_type},
        "permissions": {"pull": r.actor.login in r.github.roles, "push": r.actor.may("contents", "write")},
        **(r.github.settings if r.actor.may("contents", "write") else {}),
    }


@route("GET commits/{ref}", "metadata")
def commit(r, ref):
    return {"sha": r.github.other_commits.get(ref) or refuse(422, "No commit found")}


@route("GET collaborators", "metadata")
def collaborators(r):
    return [user(login) | {"permissions": {"push": role != "read"}} for login, role in r.github.roles.items()]


@route("GET collaborators/{username}/permission", "metadata")
def permission(r, login):
    return {"permission": r.github.roles.get(login, "none")} if login != "Copilot" else refuse(404, "Not a user")


@route("GET pulls", "pull-requests")
def pulls(r):
    def is_wanted(pull):
        head = f"{r.github.home_of(pull).partition('/')[0]}:{pull.branch}"
        is_for_the_base = r.query.get("base", pull.base) == pull.base
        return (
            is_for_the_base
            and r.query.get("head", head) == head
            and r.query.get("state", "open") in (pull.state, "all")
        )

    return [r.github.pull_json(pull) for pull in reversed(r.github.pulls.values()) if is_wanted(pull)]


@route("GET commits/{commit_sha}/pulls", "pull-requests")
def pulls_of_commit(r, sha):
    """A pull request that was closed without merging is left out."""
    if r.github.bare.git("cat-file", "--batch-check", stdin=sha).endswith("missing"):
        refuse(422, "No commit found for SHA")
    pulls = [pull for pull in r.github.pulls.values() if pull.merged or pull.state == "open"]
    ranges = ((pull, f"{f'{pull.merged}^' if pull.merged else pull.base}..{r.github.head_of(pull)}") for pull in pulls)
    return [r.github.pull_json(pull) for pull, commits in ranges if sha in r.github.bare.git("rev-list", commits)]


@route("GET pulls/{pull_number}/commits", "pull-requests")
def pull_commits(r, number):
    def described(sha):
        author, committer = r.github.signed.get(sha, (pull.author, None))
        verification = {"verified": bool(committer), "reason": "valid" if committer else "unsigned"}
        people = {"author": user(author), "committer": user(committer or author)}
        return {"sha": sha, "commit": {"verification": verification}, **people}

    pull = r.pull(number)
    commits = r.github.bare.git("rev-list", "--reverse", f"{pull.base}..{r.github.head_of(pull)}").split()
    return [described(sha) for sha in commits[:250]]


@route("GET /orgs/{org}/teams/{team_slug}/members", "members")
def team_members(r, organisation, team):
    return [user(login) for login in r.github.teams.get(f"{organisation}/{team}") or refuse(404, "Not Found")]


@route("POST pulls", "pull-requests", 201)
def open_pull(r):
    branch, base = r.body["head"], r.body["base"]
    if r.actor.login == ACTIONS and not r.github.actions_may_open_pulls:
        refuse(403, "GitHub Actions is not permitted to create or approve pull requests.")
    if any((pull.branch, pull.base, pull.state) == (branch, base, "open") for pull in r.github.pulls.values()):
        refuse(422, "A pull request already exists")
    if not r.github.bare.git("rev-list", f"{base}..{branch}"):
        refuse(422, "No commits between them")
    pull = r.github.add_pull(
        r.body["title"], r.actor.login, branch, base, body=_text(r), draft=r.body.get("draft", False)
    )
    return r.github.pull_json(pull)


@route("POST stacks", "pull-requests", 201)
def add_stack(r):
    layers = [r.pull(number) for number in r.body["pull_requests"]]
    if any(upper.base != lower.branch for lower, upper in pairwise(layers)):
        refuse(422, "Each pull request's base ref must match the previous pull request's head ref")
    for position, pull in enumerate(layers, 1):
        pull.layer = position
    return {"base": {"ref": layers[0].base}, "open": True}


@route("GET pulls/{pull_number}", "pull-requests")
def get_pull(r, number):
    pull = r.pull(number)
    pull.unknown_for -= 1
    mergeable = None if pull.unknown_for >= 0 else bool(r.github.merged_tree(pull))
    return r.github.pull_json(pull) | {"mergeable": mergeable, "merged_by": user(pull.merged_by)}


@route("PATCH pulls/{pull_number}", "pull-requests")
def edit_pull(r, number):
    r.github.head_of(r.pull(number))
    if r.body.get("base", r.pull(number).base) != r.pull(number).base:
        r.github.event(r.pull(number), "base_ref_changed", r.actor.login)
    vars(r.pull(number)).update(r.body)
    return r.github.pull_json(r.pull(number))


@route("PUT pulls/{pull_number}/merge", "contents")
def merge(r, number):
    if r.pull(number).layer or r.github.has_queue(r.pull(number).base):
        refuse(405, "Changes must be made through the merge queue, or the asynchronous merge")
    return {"sha": _merge(r, r.pull(number)), "merged": True}


@route("PUT pulls/{pull_number}/merge-async", "contents", 202)
def merge_in_the_background(r, number):
    assert r.pull(number).layer == 1, "that would also merge every layer under it"
    _merge(r, r.pull(number))
    asked = {"merge_method": r.body["merge_method"], "merge_action": "default", "expected_head_sha": r.body["sha"]}
    return {"status": "pending", "details": {"message": "Merging", "uuid": "1", **asked}}


@route("GET pulls/{pull_number}/merge-async/{uuid}", "contents")
def background_merge(r, number, uuid):
    return {"status": "merged", "details": {"message": "Merged", "sha": r.pull(number).merged}}


def _merge(r, pull):
    github = r.github
    head = github.head_of(pull)
    if r.body["sha"] != head:
        refuse(409, "Head branch was modified. Review and try the merge again.")
    if pull.state != "open" or pull.draft or not github.merged_tree(pull):
        refuse(405, "Pull Request is not mergeable")
    if r.body["merge_method"] not in github.merge_methods(pull.base):
        refuse(405, "That merge method is not allowed on this repository.")
    if github.required_states(pull.base, head) - {"success"}:
        refuse(405, "Required status checks are expected.")
    message = f"{r.body['commit_title']}\n\n{r.body['commit_message']}"
    return github.merge(pull, r.actor.login, r.body["merge_method"], message)


@route("GET pulls/{pull_number}/reviews", "pull-requests")
def reviews(r, number):
    return r.pull(number).reviews


@route("GET pulls/{pull_number}/comments", "pull-requests")
def line_comments(r, number):
    return r.pull(number).line_comments


@route("GET issues/{issue_number}/events", "pull-requests")
def events(r, number):
    return r.pull(number).events


@route("POST issues/{issue_number}/labels", "pull-requests")
def add_labels(r, number):
    for name in r.body["labels"]:
        r.github.label(r.conversation(number), name, r.actor.login)
    return [{"name": name} for name in r.conversation(number).labels]


@route("GET issues/{issue_number}/comments", "pull-requests")
def comments(r, number):
    return r.conversation(number).comments


def _text(r):
    return r.body["body"] if len(r.body["body"]) <= 65_536 else refuse(422, "Body is too long")


@route("POST issues/{issue_number}/comments", "pull-requests", 201)
def add_comment(r, number):
    if getattr(r.conversation(number), "locked", False) and r.actor.login not in r.github.roles:
        refuse(403, "Unable to create comment because issue is locked.")
    return r.github.comment(r.conversation(number), r.actor.login, _text(r))


@route("PATCH issues/comments/{comment_id}", "pull-requests")
def edit_comment(r, id):
    holders = (*r.github.pulls.values(), *r.github.issues.values())
    found = ((each, comment) for each in holders for comment in each.comments if comment["id"] == int(id))
    holder, comment = next(found, None) or refuse(404, "Not Found")
    r.conversation(holder.number).updated_at = r.github.now()
    comment.update(body=_text(r), updated_at=r.github.now())
    return comment


@route("POST statuses/{sha}", "statuses", 201)
def post_status(r, sha):
    if len(r.body["description"]) > 140 or max(r.body["description"]) > "\uffff":
        refuse(422, "Validation Failed")
    status = {"context": "default"} | r.body | {"creator": user(r.actor.login)}
    r.github.statuses.setdefault(sha, []).append(status)
    return status


@route("GET commits/{ref}/statuses", "statuses")
def status_history(r, sha):
    return r.github.statuses.get(sha, [])[::-1]


@route("GET commits/{ref}/status", "statuses")
def combined_status(r, sha):
    latest = {each["context"]: each for each in r.github.statuses.get(sha, ())}
    return {"statuses": [{key: each[key] for key in each if key != "creator"} for each in latest.values()]}


@route("GET commits/{ref}/check-runs", "checks")
def check_runs(r, sha):
    return {"check_runs": [run for run in r.github.check_runs if run["head_sha"] == sha]}


@route("GET rules/branches/{branch}", "metadata")
def rules(r, branch):
    return r.github.rules if branch == "main" else r.github.other_rules.get(branch, [])


@route("POST rulesets", "administration", 201)
def add_ruleset(r):
    if r.github.owner_type == "User" and any(rule["type"] == "merge_queue" for rule in r.body["rules"]):
        refuse(422, "Invalid rule 'merge_queue': ")
    r.github.rules += r.body["rules"]
    return {"name": r.body["name"]}


@route("GET branches/{branch}/protection", "administration")
def classic_protection(r, branch):
    checks = r.github.classic_checks
    return refuse(404, "Branch not protected") if checks is None else {"required_status_checks": {"contexts": checks}}


@route("GET branches/{branch}", "contents")
def get_branch(r, branch):
    classic = r.github.classic_checks is not None and branch == "main"
    has_rules = r.github.rules if branch == "main" else r.github.other_rules.get(branch)
    return {"protected": bool(has_rules) or classic, "protection": {"enabled": classic}}


@route("GET releases/latest", "contents")
def latest_release(r):
    return _release(r, r.github.latest_release)


@route("GET releases/tags/{tag}", "contents")
def release_of_tag(r, tag):
    return _release(r, tag)


@route("PATCH releases/{release_id}", "contents")
def edit_release(r, id):
    r.github.latest_release = r.github.releases[int(id)] if r.body["make_latest"] == "true" else None
    return _release(r, r.github.releases[int(id)])


def _release(r, tag):
    return (
        {"id": r.github.releases.index(tag), "tag_name": tag} if tag in r.github.releases else refuse(404, "Not Found")
    )


@route("PUT contents/{path}", "contents", 201)
def add_file(r, path):
    assert not {"author", "committer", "sha"} & set(r.body), "only a new file, in the caller's own name"
    if r.github.bare.git("ls-tree", r.body["branch"], path):
        refuse(422, '"sha" wasn\'t supplied.')
    text = base64.b64decode(r.body["content"]).decode()
    return {"commit": {"sha": r.github.add_file(r.body["branch"], path, text, r.body["message"], r.actor.login)}}


@route("POST git/tags", "contents", 201)
def tag_object(r):
    tagger = r.body.get("tagger") or {"name": r.actor.login, "email": "test@example.invalid"}
    header = f"object {r.body['object']}\ntype commit\ntag {r.body['tag']}\n"
    text = f"{header}tagger {tagger['name']} <{tagger['email']}> {int(time.time())} +0000\n\n{r.body['message']}"
    return {"sha": r.github.bare.git("mktag", stdin=text)}


@route("POST git/refs", "contents", 201)
def add_ref(r):
    if r.github.bare.git("for-each-ref", r.body["ref"]):
        refuse(422, "Reference already exists")
    r.github.bare.git("update-ref", r.body["ref"], r.body["sha"])
    if r.actor.login != ACTIONS:
        r.github.tag_pushed(r.body["ref"].removeprefix("refs/tags/"))
    return {"ref": r.body["ref"]}


@route("DELETE git/refs/{ref}", "contents", 204)
def delete_ref(r, ref):
    r.github.bare.git("update-ref", "-d", f"refs/{ref}")
