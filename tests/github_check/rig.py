"""What the check prints, and a stand-in for Actions that ends each run as a test tells it to."""

import re
from dataclasses import dataclass

from tests.support.github.state import ACTIONS, user
from tests.support.repo import Repo


@dataclass
class Printed:
    exit_code: int
    report: str
    said: str

    @property
    def rows(self):
        found = re.findall(r"(?m)^\| (.+?) \| (ok|failed|not tried) \| (.*) \|$", self.report)
        return {point: (result, seen) for point, result, seen in found}

    def points(self, result):
        return [point for point, row in self.rows.items() if row[0] == result]

    def assert_rows(self, result, words):
        """`words` holds, by point, a part of what the row must say."""
        for point, part in words.items():
            assert self.rows[point][0] == result, (point, self.rows[point])
            assert part in self.rows[point][1], (point, self.rows[point])


def all_options(github, tmp_path):
    """Gives the fake a team and a fork's commit, and names them beside an App."""
    github.teams["acme/core"] = ["Admin"]
    github.action = Repo(tmp_path / "action")
    github.action.commit("feat: start")
    fork = github.action.git("commit-tree", "-p", "main", "-m", "feat: fork", "main^{tree}")
    github.action.git("update-ref", "refs/pull/1/head", fork)
    github.action.commit("feat: move on")
    return "--yes", "--app", "Iv1.abc", "--team", "acme/core", "--fork", f"other/action@{fork}"


def probe_branches(github):
    """By the probe's name, its commit."""
    listed = github.bare.git("for-each-ref", "--format=%(refname:lstrip=3) %(objectname)", "refs/heads/probe")
    return {name: sha for name, sha in map(str.split, listed.splitlines()) if name not in ("base", "trunk")}


class Runner:
    """By default every run succeeds, and leaves what it would on GitHub. No workflow's steps are run.

    `jobs` holds the conclusion of a probe's job, by the probe's name. `verdicts` holds a status, by branch.
    `times` holds the minutes at which the two runs' steps start, by job.
    """

    def __init__(self, github):
        self.github, self.seen, self.log = github, set(), "##[error]It broke."
        self.jobs, self.verdicts = {}, {"feat/add-untested-tips": "failure"}
        self.times, self.merger = {"grouped": (0, 1), "free": (0, 0)}, "merge-app[bot]"
        self.leaves_effects = self.ends_runs = self.works_the_queue = True

    def __call__(self):
        for name, sha in probe_branches(self.github).items():
            if self._is_new(name):
                self._probe(name, self.github.start_run(f"probe-{name}.yml", "push", sha, f"probe/{name}"))
        for pull in self.github.pulls.values():
            if pull.base == "main" and self._is_new(pull.number):
                self._judge(pull)
        for entry in self.github.queue if self.works_the_queue else ():
            self.github.statuses[entry.group] = [{"context": "kernel/main", "state": "success"}]
        self.github.work_the_queue()

    def _is_new(self, key):
        is_new = key not in self.seen
        self.seen.add(key)
        return is_new

    def _probe(self, name, run):
        github, conclusion = self.github, self.jobs.get(name, "success")
        if not self.ends_runs:
            return
        github.end_run(run, conclusion, self.log)
        run["conclusion"] = "success" if conclusion == "skipped" else conclusion
        if name.startswith("concurrency"):
            for job, starts in self.times.items():
                start = starts[int(name[-1]) - 1]
                times = {"started_at": f"2026-01-01T00:0{start}:00Z", "completed_at": f"2026-01-01T00:0{start}:45Z"}
                github.add_jobs(run, {job: "success"})
                github.jobs[-1]["steps"] = [{"name": "Hold", **times}]
        if name == "signing":
            github.add_file(
                "probe/signing", "signed.txt", "", "test: sign", ACTIONS if self.leaves_effects else "author"
            )
        if name == "cache" and self.leaves_effects:
            github.caches.append("refs/heads/probe/cache")
        if name == "release" and self.leaves_effects:
            github.releases, github.latest_release = ["probe-release"], "probe-release"

    def _judge(self, pull):
        github = self.github
        runs = [github.start_pull_run(file, pull) for file in ("kernel-evidence.yml", "tests.yml")]
        if not self.ends_runs:
            return
        runs.append(github.start_run("kernel-judge.yml", "workflow_run", github.bare.git("rev-parse", "main"), "main"))
        for run in runs:
            github.end_run(run, "success")
        status = {"context": "kernel/main", "state": self.verdicts.get(pull.branch, "success")}
        github.statuses[github.head_of(pull)] = [
            status | {"target_url": runs[-1]["html_url"], "creator": user(ACTIONS)}
        ]
        if "kernel:auto-merge" in pull.labels and self.merger:
            github.merge(pull, self.merger)
