"""GraphQL on the fake GitHub. Queries are checked and run against GitHub's own schema.

A field is a value or a function of its arguments. One that the token has no right to is an error, as on GitHub.
"""

import json
from functools import cache

import graphql

from tests.support.github.state import FORMER_NAME, NAME
from tests.support.tools import node_package

MOST_NODES = 500_000
EVENTS = {
    "removed_from_merge_queue": ("RemovedFromMergeQueueEvent", "REMOVED_FROM_MERGE_QUEUE_EVENT"),
    "labeled": ("LabeledEvent", "LABELED_EVENT"),
    "unlabeled": ("UnlabeledEvent", "UNLABELED_EVENT"),
    "head_ref_force_pushed": ("HeadRefForcePushedEvent", "HEAD_REF_FORCE_PUSHED_EVENT"),
    "base_ref_changed": ("BaseRefChangedEvent", "BASE_REF_CHANGED_EVENT"),
    "automatic_base_change_succeeded": ("AutomaticBaseChangeSucceededEvent", "AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT"),
}


class Failure(Exception):
    """Its arguments are GitHub's type of error, and the message."""


@cache
def _schema():
    described = json.loads((node_package("@octokit/graphql-schema") / "schema.json").read_text())
    return graphql.build_client_schema(described, assume_valid=True)


@cache
def _document(text):
    document = graphql.parse(text)
    assert graphql.validate(_schema(), document) == []
    assert _nodes(document, document.definitions[0]) <= MOST_NODES
    return document


def _nodes(document, node):
    """How many nodes a query may return at most."""
    if isinstance(node, graphql.FragmentSpreadNode):
        node = next(each for each in document.definitions if each.name.value == node.name.value)
    below = sum(_nodes(document, each) for each in node.selection_set.selections) if node.selection_set else 0
    sizes = [
        int(each.value.value) for each in getattr(node, "arguments", None) or () if each.name.value in ("first", "last")
    ]
    return sizes[0] * (1 + below) if sizes else below


def name_of(body):
    return _document(body["query"]).definitions[0].name.value


def answer(github, actor, body):
    root = Graph(github, actor).root()
    result = graphql.execute_sync(_schema(), _document(body["query"]), root, variable_values=body["variables"])
    errors = [error.original_error for error in result.errors or ()]
    assert all(isinstance(error, Failure) for error in errors), result.errors
    listed = [{"type": error.args[0], "message": error.args[1]} for error in errors]
    return {"data": result.data} | ({"errors": listed} if errors else {})


def page(items, shown=lambda item: item, first=None, last=None):
    assert 1 <= (first or last) <= 100
    chosen = items[:first] if first else items[-last:]
    return {"nodes": map(shown, chosen), "pageInfo": {"hasNextPage": bool(first) and len(items) > first}}


def connection(items, shown=lambda item: item):
    return lambda _, first=None, last=None, **defaults: page(items, shown, first, last)


def account(user):
    """A bot's login has no `[bot]` here."""
    return user and {"__typename": user["type"], "login": user["login"].removesuffix("[bot]")}


def fail(*details):
    raise Failure(*details)


class Graph:
    def __init__(self, github, actor):
        self.github, self.actor = github, actor

    def need(self, *scopes, level="read"):
        if not all(self.actor.may(scope, level) for scope in scopes):
            fail("FORBIDDEN", "Resource not accessible by integration")
        return True

    def root(self):
        return {
            "viewer": {"login": self.actor.login},
            "repository": self.repository,
            "enqueuePullRequest": self.enqueue,
            "markPullRequestReadyForReview": self.mark_ready,
        }

    def repository(self, _, owner, name, followRenames):
        github = self.github
        if f"{owner}/{name}" not in (NAME, followRenames and FORMER_NAME):
            fail("NOT_FOUND", "Could not resolve to a Repository")
        return {
            "pullRequest": lambda _, number: self.pull(github.pulls.get(number) or fail("NOT_FOUND", "No such pull")),
            "issue": lambda _, number: self.issue(github.issues.get(number) or fail("NOT_FOUND", "No such issue")),
            "issues": self.issues,
            "pullRequests": lambda _, headRefName, first: page(
                [pull for pull in github.pulls.values() if pull.branch == headRefName], self.pull, first
            ),
            "mergeQueue": lambda _, branch: (
                {"entries": connection(list(enumerate(github.queue, 1)), self.entry)}
                if github.has_queue(branch)
                else None
            ),
        }

    def entry(self, numbered):
        position, entry = numbered
        return {"position": position, "headCommit": {"oid": entry.group}, "pullRequest": self.pull(entry.pull)}

    def enqueue(self, _, input):
        self.need("contents", level="write")
        pull = self.github.pulls[int(input["pullRequestId"].removeprefix("PR_"))]
        if why := self.github.why_not_queued(pull, input["expectedHeadOid"]):
            fail("UNPROCESSABLE", why)
        self.github.enqueue(pull, self.actor.login)
        return {"mergeQueueEntry": {"position": len(self.github.queue)}}

    def mark_ready(self, _, input):
        """GitHub wants both rights, though no content changes. A pull request that is ready stays so."""
        self.need("contents", "pull-requests", level="write")
        pulls = {self.github.pull_json(pull)["node_id"]: pull for pull in self.github.pulls.values()}
        pull = pulls.get(input["pullRequestId"]) or fail("NOT_FOUND", "Could not resolve to a node with the global id")
        if pull.state != "open":
            fail("UNPROCESSABLE", "Pull request is closed")
        pull.draft = False
        return {"pullRequest": self.pull(pull)}

    def comment(self, comment):
        edited = comment["updated_at"] if comment["updated_at"] != comment["created_at"] else None
        times = {"createdAt": comment["created_at"], "lastEditedAt": edited}
        said = {"author": account(comment["user"]), "body": comment["body"], "url": ""}
        return {"fullDatabaseId": str(comment["id"]), **said, **times}

    def issues(self, _, labels, states, first):
        self.need("issues")
        found = [
            each for each in self.github.issues.values() if each.state.upper() in states and {*labels} & {*each.labels}
        ]
        return page(found, self.issue, first)

    def issue(self, issue):
        self.need("issues")
        return {
            "fullDatabaseId": str(issue.id),
            "number": issue.number,
            "title": issue.title,
            "body": issue.body,
            "url": self.github.issue_json(issue)["html_url"],
            "state": issue.state.upper(),
            "stateReason": issue.state_reason and issue.state_reason.upper(),
            "comments": connection(issue.comments, self.comment),
            "blockedBy": connection(issue.blockers, self.issue),
        }

    def review(self, review):
        role = self.github.roles.get(review["user"] and review["user"]["login"])
        return {
            "author": account(review["user"]),
            "authorCanPushToRepository": role in ("write", "admin"),
            "state": review["state"],
            "commit": review["commit_id"] and {"oid": review["commit_id"]},
            "submittedAt": review["submitted_at"],
        }

    def event(self, event):
        said = {"actor": account(event["actor"]), "createdAt": event["created_at"], "label": event.get("label")}
        return {"__typename": EVENTS[event["event"]][0], **said}

    def is_required(self, name):
        return lambda _, pullRequestNumber: name in self.github.required(self.github.pulls[pullRequestNumber].base)

    def statuses(self, sha):
        self.need("statuses")
        return [
            {
                "__typename": "StatusContext",
                "context": context,
                "state": status["state"].upper(),
                "description": status.get("description"),
                "targetUrl": status.get("target_url"),
                "creator": account(status.get("creator")),
                "isRequired": self.is_required(context),
            }
            for context, status in {each["context"]: each for each in self.github.statuses.get(sha, ())}.items()
        ]

    def rollup(self, sha):
        self.need("checks")
        checks = [
            {
                "__typename": "CheckRun",
                "databaseId": run["id"],
                "name": run["name"],
                "status": run["status"].upper(),
                "conclusion": run["conclusion"] and run["conclusion"].upper(),
                "isRequired": self.is_required(run["name"]),
            }
            for run in self.github.check_runs
            if run["head_sha"] == sha
        ] + self.statuses(sha)
        return {"contexts": connection(checks)} if checks else None

    def commit(self, sha):
        self.need("contents")
        return {
            "commit": {"oid": sha, "status": lambda _: {"contexts": found} if (found := self.statuses(sha)) else None}
        }

    def pull(self, pull):
        self.need("pull-requests")
        github, rest = self.github, self.github.pull_json(pull)
        head, home = rest["head"]["sha"], github.home_of(pull)
        alike = [each for each in github.pulls.values() if (github.home_of(each), each.branch) == (home, pull.branch)]
        return {
            "id": rest["node_id"],
            "number": pull.number,
            "title": pull.title,
            "body": pull.body,
            "url": rest["html_url"],
            "state": "MERGED" if pull.merged else pull.state.upper(),
            "isDraft": pull.draft,
            "mergedAt": pull.merged_at,
            "mergeCommit": pull.merged and {"oid": pull.merged},
            "author": account(rest["user"]),
            "headRefName": pull.branch,
            "headRefOid": head,
            "headRepository": {"nameWithOwner": home},
            "headRef": {"associatedPullRequests": connection(alike, lambda each: {"number": each.number})},
            "baseRefName": pull.base,
            "baseRefOid": rest["base"]["sha"],
            "baseRepository": {"nameWithOwner": NAME, "defaultBranchRef": {"name": "main"}},
            "isMergeQueueEnabled": github.has_queue(pull.base),
            "isInMergeQueue": any(entry.pull is pull for entry in github.queue),
            "labels": connection(rest["labels"]),
            "comments": connection(pull.comments, self.comment),
            "reviews": connection(pull.reviews, self.review),
            "commits": connection([head], self.commit),
            "statusCheckRollup": lambda _: self.rollup(head),
            "timelineItems": lambda _, itemTypes, first, **defaults: page(
                [each for each in pull.events if EVENTS.get(each["event"], "--")[1] in itemTypes], self.event, first
            ),
        }
