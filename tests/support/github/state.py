"""What the fake GitHub knows: one repository, over a real bare one, and the people and pull requests around it."""

import subprocess
from dataclasses import dataclass, field

from tests.support.repo import Repo

NAME = "acme/shop"


@dataclass(frozen=True)
class Actor:
    """Whoever holds a token. `rights` are by scope, as in a workflow's `permissions`."""

    login: str
    rights: dict

    def may(self, scope, level):
        return self.rights.get(scope) in ("write", level)


@dataclass
class Pull:
    number: int
    title: str
    author: str
    branch: str
    base: str
    fork: bool = False
    labels: list = field(default_factory=list)


class State:
    def __init__(self, folder):
        self.folder = folder
        self.bare = Repo(folder / NAME, bare=True)
        self.tokens = {}
        self.pulls = {}

    def token(self, login, **rights):
        token = f"fake-token-{len(self.tokens):04}-for-tests"
        self.tokens[token] = Actor(login, {scope.replace("_", "-"): level for scope, level in rights.items()})
        return token

    def push(self, repo, *refspecs):
        repo.git("push", "--quiet", str(self.bare.path), *refspecs)

    def open_pull(self, repo, *, author="author", base="main", fork=False, labels=()):
        """From the branch that `repo` is on. A fork's commits reach this repository only under refs/pull/."""
        number = len(self.pulls) + 1
        branch, title = repo.git("branch", "--show-current"), repo.git("log", "-1", "--format=%s")
        self.push(repo, f"HEAD:refs/pull/{number}/head" if fork else branch)
        self.pulls[number] = Pull(number, title, author, branch, base, fork, list(labels))
        return self.pulls[number]

    def head_of(self, pull):
        if not pull.fork:
            self.bare.git("update-ref", f"refs/pull/{pull.number}/head", pull.branch)
        return self.bare.git("rev-parse", f"refs/pull/{pull.number}/head")

    def test_merge(self, pull):
        """The commit that a `pull_request` run checks out; None when there is a conflict."""
        head = self.head_of(pull)
        merge = subprocess.run(
            ["git", "merge-tree", "--write-tree", pull.base, head], cwd=self.bare.path, capture_output=True, text=True
        )
        if merge.returncode:
            return None
        commit = self.bare.git("commit-tree", "-p", pull.base, "-p", head, "-m", "Test merge", merge.stdout.strip())
        self.bare.git("update-ref", f"refs/pull/{pull.number}/merge", commit)
        return commit

    def pull_event(self, pull, action="opened"):
        repository = {"full_name": NAME, "default_branch": "main"}
        return {
            "action": action,
            "number": pull.number,
            "repository": repository,
            "pull_request": {
                "number": pull.number,
                "title": pull.title,
                "user": {"login": pull.author, "type": "User"},
                "labels": [{"name": name} for name in pull.labels],
                "base": {"ref": pull.base, "sha": self.bare.git("rev-parse", pull.base), "repo": repository},
                "head": {
                    "ref": pull.branch,
                    "sha": self.head_of(pull),
                    "repo": {"full_name": f"{pull.author}/shop"} if pull.fork else repository,
                },
            },
        }
