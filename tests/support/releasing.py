"""A released project on the fake GitHub, whose release workflow ends as a test says."""

import itertools
import json

from tests.support.github.state import ACTIONS
from tests.support.repo import profile

RIGHTS = dict.fromkeys(("actions", "contents", "issues", "pull_requests"), "write") | {
    "checks": "read",
    "statuses": "read",
}
PUBLISH_PATH = ".github/workflows/publish.yml"
PUBLISH = """\
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
jobs:
  verify-tag:
    uses: OWNER/thin-kernel/.github/workflows/verify-tag.yml@v1
  publish:
    needs: verify-tag
    runs-on: ubuntu-latest
    steps:
      - run: echo published
"""
OLD_NOTES = "# Changelog\n\n## Unreleased\n\n## 1.0.0\n\n- The first.\n"
FILES = {
    "package.json": '{"version": "1.0.0"}\n',
    "CHANGELOG.md": OLD_NOTES,
    PUBLISH_PATH: PUBLISH,
    ".github/workflows/ci.yml": "name: CI\non: {pull_request: }\njobs: {}\n",
    **profile(test_command="false"),
}
PROTECTED = [{"type": "update"}]


def manifest(name, version, **dependencies):
    return json.dumps({"name": name, "version": version, "dependencies": dependencies}, indent=2) + "\n"


WORKSPACE = {
    "package.json": '{"private": true, "workspaces": ["packages/*"]}\n',
    "packages/core/package.json": manifest("core", "1.0.0"),
    "packages/cli/package.json": manifest("cli", "0.3.0", core="^1.0.0"),
    "packages/docs/package.json": manifest("docs", "2.0.0"),
}
WORKSPACE_TAGS = ("core-v1.0.0", "cli-v0.3.0", "docs-v2.0.0")


class Releasing:
    """`endings` are those of the release workflow's next attempts, and then it succeeds. None leaves one running."""

    def __init__(self, hosted, files=None):
        self.hosted, self.github, self.repo, self.endings = hosted, hosted.github, hosted.repo, []
        self.repo.git("tag", "v1.0.0", self.repo.commit("Initial commit", FILES | (files or {})))
        self.github.push(self.repo, "main", "v1.0.0")
        self.github.on_run = self._end

    def _end(self, run):
        if ending := self.endings.pop(0) if self.endings else ("success",):
            self.github.end_run(run, *ending)

    def commit_on(self, branch, message, files=None):
        self.repo.git("fetch", "--quiet", str(self.github.bare.path), branch)
        self.repo.git("reset", "--quiet", "--hard", "FETCH_HEAD")
        sha = self.repo.commit(message, files)
        self.github.push(self.repo, f"HEAD:{branch}")
        return sha

    def land(self, message, files=None):
        return self.commit_on("main", message, files or {f"{next(self.github.ids)}.txt": "x"})

    def run(self, command, *args, login=ACTIONS):
        wait = ("--wait", 0) * (command != "verify-tag" and "--wait" not in args)
        return self.hosted.run(f"release {command}", *args, *wait, login=login, **(RIGHTS if login == ACTIONS else {}))

    def prepare(self, *args):
        answer = self.run("prepare", *args)
        assert answer["pull_request"], answer
        return self.github.pulls[answer["pull_request"]]

    def pass_ci(self, pull, conclusion="success"):
        run = self.github.start_pull_run("ci.yml", pull, status="completed", conclusion=conclusion)
        self.github.check_run(run["head_sha"], "test", conclusion, run)
        return run

    def accept(self, pull, **how):
        self.pass_ci(pull)
        self.github.review(pull, "reviewer")
        return self.github.merge(pull, **how)

    def merged(self):
        """A feature, and its release PR merged."""
        self.land("feat: add coupons")
        pull = self.prepare()
        self.accept(pull)
        return pull

    def file(self, ref, path="CHANGELOG.md"):
        return self.github.bare.git("show", f"{ref}:{path}") + "\n"

    @property
    def tags(self):
        """The commit of each new tag."""
        names = [name for name in self.github.bare.git("tag").split() if name != "v1.0.0"]
        return {name: self.github.bare.git("rev-parse", f"{name}^{{commit}}") for name in names}

    @property
    def runs(self):
        return [(run["event"], run["run_attempt"]) for run in self.github.runs if run["path"] == PUBLISH_PATH]

    @property
    def writes(self):
        return [request for request in self.github.requests if not request.startswith(("GET", "QUERY"))]


def interrupted(project, *command, login=ACTIONS):
    """Runs it again and again, cut off after its first write each time. Returns how often, and its last answer."""
    for cuts in itertools.count():
        writes = project.writes
        # A tag object that no ref holds leaves no trace, so a later run makes another before it goes on.
        project.github.writes_left = 2 if writes and writes[-1].endswith("/git/tags") else 1
        answer = project.run(*command, login=login)
        was_cut, project.github.writes_left = project.github.writes_left == 0, None
        if not was_cut:
            return cuts, answer
        assert cuts < 10
    raise AssertionError
