"""What the fake GitHub knows: one repository, over a real bare one, and the people and pull requests around it."""

import itertools
import pickle
import subprocess
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import yaml

from tests.support.github.merge_queue import MergeQueue
from tests.support.repo import Repo

NAME = "acme/shop"
FORMER_NAME = "founder/store"  # before the repository was renamed and transferred
ACTIONS = "github-actions[bot]"
_SCOPES = ("actions", "checks", "contents", "issues", "pull-requests", "statuses")


@dataclass(frozen=True)
class Actor:
    """Whoever holds a token. `rights` are by scope, as in a workflow's `permissions`."""

    login: str
    rights: dict

    def may(self, scope, level):
        return scope == "metadata" or self.rights.get(scope) in ("write", level)


@dataclass
class Pull:
    number: int
    title: str
    author: str
    branch: str
    base: str
    fork: bool = False
    draft: bool = False
    body: str = ""
    state: str = "open"
    merged: str | None = None
    merged_by: str | None = None
    merged_at: str | None = None
    locked: bool = False
    layer: int | None = None  # its place in one of GitHub's own stacks
    unknown_for: int = 0  # how many more reads will find `mergeable` null
    labels: list = field(default_factory=list)
    reviews: list = field(default_factory=list)
    line_comments: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    events: list = field(default_factory=list)


@dataclass
class Issue:
    number: int
    id: int
    title: str
    author: str
    body: str = ""
    state: str = "open"
    state_reason: str | None = None
    updated_at: str | None = None
    closed_at: str | None = None
    children: list = field(default_factory=list)
    blockers: list = field(default_factory=list)
    labels: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    events: list = field(default_factory=list)


def user(login):
    return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


class State(MergeQueue):
    """`before` holds what happens just before a request, once, by its verb and the end of its path.

    `mishaps` holds, by the same key, a list of what goes wrong with the next such requests.
    `writes_left` counts down with each write, and at 0 the client hears nothing more, as if it had been killed.
    `on_run` is given each run that a request starts or starts again.
    `requests_left` counts down with each REST request, and is renewed at the time `reset`. `points_left` is GraphQL's.
    """

    def __init__(self, folder):
        self.folder = folder
        self.bare = Repo(folder / NAME, bare=True)
        self.roles = {"author": "write", "reviewer": "write", "admin": "admin", "outsider": "read"}
        self.settings = dict.fromkeys(("allow_squash_merge", "allow_merge_commit", "allow_rebase_merge"), True)
        self.teams, self.signed = {}, {}  # members by `org/team`; by commit, its author and its verified committer
        self.tokens, self.pulls, self.statuses, self.before, self.other_commits = {}, {}, {}, {}, {}
        self.runs, self.artifacts, self.check_runs, self.rules, self.requests, self.faults = [], [], [], [], [], []
        self.mishaps, self.default_token, self.queue = {}, "read", []
        self.requests_left, self.points_left, self.reset = 10**6, 1000, 2**31
        self.other_rules, self.releases, self.latest_release = {}, [], None  # by branch; by tag
        self.is_private, self.owner_type, self.caches = True, "Organization", []  # each cache is given by its ref
        self.action = None  # the repository of every action that a workflow uses
        self.classic_checks = self.writes_left = None
        self.issues, self.jobs, self.actions_may_open_pulls, self.on_run = {}, [], True, lambda run: None
        self.ids, self.serials = itertools.count(1000), itertools.count()

    def dump(self):
        """All that it knows beside the bare repository, which must have no callback or mishap waiting."""
        counters = {"ids": next(self.ids), "serials": next(self.serials)}
        known = {name: value for name, value in vars(self).items() if name not in ("folder", "bare", "on_run")}
        return pickle.dumps(known | counters, protocol=0)

    def load(self, dumped):
        """Takes on what another knew. Protocol 0 is plain text, so the other's address can be replaced in it."""
        known = pickle.loads(dumped.replace(pickle.loads(dumped)["url"].encode(), self.url.encode()))
        vars(self).update(known, ids=itertools.count(known["ids"]), serials=itertools.count(known["serials"]))

    def now(self):
        """Each act has a second of its own."""
        return (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=next(self.ids))).strftime("%Y-%m-%dT%H:%M:%SZ")

    def token(self, login, **rights):
        """With no rights named, all that the person's role gives."""
        token = f"fake-token-{next(self.serials):04}-for-tests"
        role = self.roles.get(login, "read")
        own = dict.fromkeys(_SCOPES, "read" if role == "read" else "write")
        own |= {"administration": "write"} if role == "admin" else {}
        own |= {"members": "read"} if role != "read" else {}
        self.tokens[token] = Actor(login, {scope.replace("_", "-"): level for scope, level in rights.items()} or own)
        return token

    def push(self, repo, *refspecs):
        repo.git("push", "--quiet", str(self.bare.path), *refspecs)

    def add_file(self, branch, name, text, message, login):
        """Commits a file at the root, as the API does. GitHub signs such a commit for a bot."""
        git = self.bare.git
        blob = git("hash-object", "-w", "--stdin", stdin=text)
        tree = git("mktree", stdin=f"100644 blob {blob}\t{name}\n{git('ls-tree', branch)}")
        sha = git("commit-tree", "-p", branch, "-m", message, tree)
        git("update-ref", f"refs/heads/{branch}", sha)
        self.signed[sha] = (login, "web-flow" if login.endswith("[bot]") else None)
        return sha

    def add_pull(self, *details, **more):
        pull = Pull(len(self.pulls) + len(self.issues) + 1, *details, **more)
        return self.pulls.setdefault(pull.number, pull)

    def add_issue(self, *details, **more):
        issue = Issue(len(self.pulls) + len(self.issues) + 1, next(self.ids), *details, updated_at=self.now(), **more)
        return self.issues.setdefault(issue.number, issue)

    def edit_issue(self, issue, **changes):
        vars(issue).update(changes, updated_at=self.now())
        issue.closed_at = None if issue.state == "open" else issue.closed_at or issue.updated_at

    def merge(self, pull, login="reviewer", method="squash", message=None):
        """As the merge button does."""
        head, message = self.head_of(pull), message or f"{pull.title} (#{pull.number})"
        if method == "rebase":
            work = self.bare.clone(self.folder / f"rebase-{next(self.ids)}", "--branch", pull.branch)
            work.git("-c", "user.name=GitHub", "rebase", "--quiet", "--force-rebase", f"origin/{pull.base}")
            self.push(work, f"HEAD:{pull.base}")
            pull.merged = work.git("rev-parse", "HEAD")
        else:
            parents = ["-p", pull.base] + ["-p", head] * (method == "merge")
            pull.merged = self.bare.git("commit-tree", *parents, "-m", message, self.merged_tree(pull))
            self.bare.git("update-ref", f"refs/heads/{pull.base}", pull.merged)
        pull.state, pull.merged_by, pull.merged_at = "closed", login, self.now()
        return pull.merged

    def workflows(self, sha):
        """By file name."""
        paths = self.bare.git("ls-tree", "--name-only", sha, ".github/workflows/").split()
        return {
            path.rpartition("/")[2]: yaml.load(self.bare.git("show", f"{sha}:{path}"), yaml.BaseLoader)
            for path in paths
        }

    def tag_pushed(self, tag):
        """Starts the workflows that listen for tags. Those of the tests all listen for every release's."""
        sha = self.bare.git("rev-parse", f"refs/tags/{tag}^{{commit}}")
        for file, workflow in self.workflows(sha).items():
            if "tags" in (workflow["on"].get("push") or {}):
                self.on_run(self.start_run(file, "push", sha, tag))

    def end_run(self, run, conclusion, log="", annotation=None):
        self.jobs = [job for job in self.jobs if job["run_id"] != run["id"]]
        job = {"id": next(self.ids), "run_id": run["id"], "name": "publish", "conclusion": conclusion}
        self.jobs.append(job | {"log": log, "annotation": annotation})
        run.update(status="completed", conclusion=conclusion)

    def open_pull(self, repo, *, author="author", base="main", fork=False, labels=()):
        """From the branch that `repo` is on. A fork's commits reach this repository only under refs/pull/."""
        branch, title = repo.git("branch", "--show-current"), repo.git("log", "-1", "--format=%s")
        pull = self.add_pull(title, author, branch, base, fork)
        self.push(repo, f"HEAD:refs/pull/{pull.number}/head" if fork else branch)
        self.head_of(pull)
        for name in labels:
            self.label(pull, name, author)
        return pull

    def head_of(self, pull):
        own = f"refs/pull/{pull.number}/head"
        if not pull.fork and pull.state == "open" and self._loose(own) != self._at(f"refs/heads/{pull.branch}"):
            self.bare.git("update-ref", own, pull.branch)
        return self._at(own)

    def _at(self, ref):
        """Starting git for each ref of each reply would take much of the suite's time."""
        return self._loose(ref) or self.bare.git("rev-parse", ref)

    def _loose(self, ref):
        return (self.bare.path / ref).read_text().strip() if (self.bare.path / ref).exists() else None

    def merged_tree(self, pull):
        """None when there is a conflict."""
        command = ["git", "merge-tree", "--write-tree", pull.base, self.head_of(pull)]
        merge = subprocess.run(command, cwd=self.bare.path, capture_output=True, text=True)
        return None if merge.returncode else merge.stdout.strip()

    def test_merge(self, pull):
        """The commit that a `pull_request` run checks out."""
        parents = ["-p", pull.base, "-p", self.head_of(pull)]
        commit = self.bare.git("commit-tree", *parents, "-m", "Test merge", self.merged_tree(pull))
        self.bare.git("update-ref", f"refs/pull/{pull.number}/merge", commit)
        return commit

    def review(self, pull, login, state="APPROVED", body="", comments=()):
        """Each of `comments` is a path, a line and a text."""
        assert login != pull.author or state == "COMMENTED", "GitHub lets nobody approve their own pull request"
        review = {"user": user(login), "state": state, "commit_id": self.head_of(pull), "submitted_at": self.now()}
        review |= {"id": next(self.ids), "body": body}
        pull.reviews.append(review)
        for path, line, text in comments:
            pull.line_comments.append(
                {"pull_request_review_id": review["id"], "path": path, "line": line, "body": text}
            )
        return review

    def comment(self, pull, login, body):
        now = self.now()
        comment = {"id": next(self.ids), "user": user(login), "body": body, "created_at": now, "updated_at": now}
        pull.comments.append(comment)
        pull.updated_at = now
        return comment

    def event(self, pull, name, login, **details):
        pull.events.append({"event": name, "actor": user(login), "created_at": self.now(), **details})

    def label(self, pull, name, login, *, on=True):
        pull.labels = [each for each in pull.labels if each != name] + [name] * on
        self.event(pull, "labeled" if on else "unlabeled", login, label={"name": name, "color": "ededed"})

    def start_run(self, workflow, event, sha, branch, repository=NAME, **details):
        id = next(self.ids)
        run = {
            "id": id,
            "check_suite_id": id,
            "run_attempt": 1,
            "path": f".github/workflows/{workflow}",
            "event": event,
            "head_sha": sha,
            "head_branch": branch,
            "head_repository": {"full_name": repository},
            "status": "in_progress",
            "conclusion": None,
            "created_at": self.now(),
            "html_url": f"{self.url}/{NAME}/actions/runs/{id}",
            **details,
        }
        self.runs.append(run)
        return run

    def start_pull_run(self, workflow, pull, event="pull_request", **details):
        return self.start_run(workflow, event, self.head_of(pull), pull.branch, self.home_of(pull), **details)

    def add_jobs(self, run, conclusions):
        """`conclusions` are by the job's name, and None for a job that has not ended."""
        for name, conclusion in conclusions.items():
            self.jobs.append({"id": next(self.ids), "run_id": run["id"], "name": name, "conclusion": conclusion})

    def upload(self, run, name, archive):
        made = {"workflow_run": {"id": run["id"]}, "created_at": self.now()}
        self.artifacts.append({"id": next(self.ids), "name": name, "expired": False, "zip": archive, **made})

    def check_run(self, sha, name, conclusion, run=None):
        status = "completed" if conclusion else "in_progress"
        self.check_runs.append(
            {"id": next(self.ids), "head_sha": sha, "name": name, "status": status, "conclusion": conclusion}
            | {"check_suite": run and {"id": run["check_suite_id"]}}
        )

    def fail_job(self, pull, name, log):
        """A job of Actions is a check run with the same id."""
        run = self.start_pull_run("ci.yml", pull, status="completed", conclusion="failure")
        self.check_run(run["head_sha"], name, "failure", run)
        self.jobs.append(self.check_runs[-1] | {"run_id": run["id"], "log": log, "annotation": None})

    def require(self, *contexts):
        checks = {
            "strict_required_status_checks_policy": False,
            "required_status_checks": [{"context": each} for each in contexts],
        }
        self.rules.append({"type": "required_status_checks", "parameters": checks})

    def merge_methods(self, branch):
        """Those that the settings and the branch's rules both allow."""
        names = {"squash": "allow_squash_merge", "merge": "allow_merge_commit", "rebase": "allow_rebase_merge"}
        methods = {method for method, name in names.items() if self.settings[name]}
        for rule in self.rules if branch == "main" else ():
            methods &= {*rule.get("parameters", {}).get("allowed_merge_methods", methods)}
            methods -= {"merge"} if rule["type"] == "required_linear_history" else set()
        return methods

    def status_of(self, pull):
        """The state of the kernel's status, or None."""
        posted = [
            each for each in self.statuses.get(self.head_of(pull), ()) if each["context"] == f"kernel/{pull.base}"
        ]
        return posted[-1]["state"] if posted else None

    def home_of(self, pull):
        return f"{pull.author}/shop" if pull.fork else NAME

    def pull_json(self, pull):
        repository = {"full_name": NAME, "default_branch": "main"}
        stack = {"base": {"ref": "main", "sha": self._at("refs/heads/main")}, "position": pull.layer}
        return {
            "node_id": f"PR_{pull.number}",
            **({"stack": stack} if pull.layer else {}),
            "number": pull.number,
            "title": pull.title,
            "body": pull.body,
            "state": pull.state,
            "draft": pull.draft,
            "html_url": f"{self.url}/{NAME}/pull/{pull.number}",
            "user": user(pull.author),
            "labels": [{"name": name} for name in pull.labels],
            "base": {"ref": pull.base, "sha": self._at(f"refs/heads/{pull.base}"), "repo": repository},
            "head": {
                "ref": pull.branch,
                "sha": self.head_of(pull),
                "repo": repository | {"full_name": self.home_of(pull)},
            },
            "merged_at": pull.merged_at,
            "merge_commit_sha": pull.merged,
        }

    def run_event(self, run):
        """A run lists the open pull requests at its head, unless they are a fork's. It names repositories by id."""
        pulls = [pull for pull in self.pulls.values() if pull.state == "open" and not pull.fork]
        listed = [
            {"number": pull.number}
            | {
                side: {"ref": ref, "sha": self._at(f"refs/heads/{ref}"), "repo": {"id": 1, "name": "shop"}}
                for side, ref in (("head", pull.branch), ("base", pull.base))
            }
            for pull in pulls
            if self.head_of(pull) == run["head_sha"]
        ]
        return {"workflow_run": run | {"pull_requests": listed}}

    def issue_json(self, issue):
        names = ("id", "number", "title", "body", "state", "state_reason", "updated_at", "closed_at")
        return {name: getattr(issue, name) for name in names} | {
            "issue_dependencies_summary": {"total_blocked_by": len(issue.blockers)},
            "html_url": f"{self.url}/{NAME}/issues/{issue.number}",
            "user": user(issue.author),
            "labels": [{"name": name} for name in issue.labels],
        }

    def pull_event(self, pull, action="opened"):
        described = self.pull_json(pull)
        return {
            "action": action,
            "number": pull.number,
            "repository": described["base"]["repo"],
            "pull_request": described | {"merged": bool(pull.merged)},
        }
