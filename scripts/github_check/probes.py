"""The points that are tried with a small workflow from `workflows/`, each pushed on a branch of its own."""

import json
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from scripts.github_check.gate import JUDGING, Gate
from scripts.github_check.scratch import Scratch
from scripts.github_check.trials import NotTried, Trial, Waiting, expect
from thin_kernel.github import merging, pulls, queue, releases, rest, runs, snapshot
from thin_kernel.github.model import WORKFLOW_LOGIN, WorkflowRun

_HERE = Path(__file__).parent
TOOLCHAIN = {".nvmrc": "22.11.0\n", ".go-version": "1.22.5\n", "go.mod": "module probe\n\ngo 1.22\n"}
POETRY = {"pyproject.toml": '[tool.poetry]\npackage-mode = false\ndependencies.python = "^3.10"\n', "poetry.lock": ""}
COREPACK = {"package.json": '{"packageManager": "pnpm@9.15.9"}\n'}
_NPM = {"package.json": "{}\n", "package-lock.json": '{"lockfileVersion": 3}\n'}
# By reusable workflow: the job whose rights count, and the queries that the job asks.
_QUERIES = {
    "judge": ("verdict", [snapshot._QUERY]),
    "merge": ("squash", [snapshot._QUERY, merging._GLANCE]),
    "queue": ("group", [snapshot._QUERY, queue._QUEUE]),
}


class _Step(BaseModel):
    name: str
    started_at: datetime | None = None
    completed_at: datetime | None = None


class _TimedJob(BaseModel):
    name: str
    steps: list[_Step] = []


def _workflow(scratch: Scratch, name: str) -> str:
    text = (_HERE / f"workflows/{name}.yml").read_text()
    return text.replace("OWNER/thin-kernel/actions/toolchain@COMMIT", scratch.pin.of("actions/toolchain"))


def _push(scratch: Scratch, name: str, workflow: str, files: Mapping[str, str] | None = None) -> str:
    every = {f".github/workflows/probe-{name}.yml": workflow, **(files or {})}
    sha = scratch.commit(scratch.root, f"test: probe {name}", every)
    scratch.push(sha, f"probe/{name}")
    return sha


def _passed(scratch: Scratch, name: str, sha: str) -> Waiting[WorkflowRun]:
    """Wait for a probe to succeed in every job. GitHub also calls a run a success when it has skipped some."""
    run = yield from scratch.successful_run(f"probe-{name}.yml", sha)
    results = {job.conclusion for job in runs.jobs_of(scratch.client, run)}
    expect(results == {"success"}, f"{run.html_url} did not run all of its jobs.")
    return run


def probe(scratch: Scratch, name: str, shown: str, files: Mapping[str, str] | None = None) -> Trial:
    run = yield from _passed(scratch, name, _push(scratch, name, _workflow(scratch, name), files))
    return f"{shown}: {run.html_url}"


def cache(scratch: Scratch) -> Trial:
    seen = yield from probe(scratch, "cache", "A second job got the file that the first had cached", _NPM)
    listed = rest.get(scratch.client, dict[str, Any], "actions/caches", ref="refs/heads/probe/cache")
    expect(listed["actions_caches"], f"GitHub lists no cache, so the jobs may have shared a disk. {seen}")
    return seen


def concurrency(scratch: Scratch) -> Trial:
    text = _workflow(scratch, "concurrency")
    pushed = {name: _push(scratch, name, text) for name in ("concurrency-1", "concurrency-2")}
    links, steps = [], []
    for name, sha in pushed.items():
        run = yield from _passed(scratch, name, sha)
        jobs = rest.every(scratch.client, _TimedJob, f"actions/runs/{run.id}/jobs", "jobs")
        steps += [(job.name, step) for job in jobs for step in job.steps if step.name == "Hold"]
        links.append(run.html_url)
    both = " and ".join(links)

    def overlap(job: str) -> bool:
        starts = [step.started_at for name, step in steps if name == job and step.started_at]
        ends = [step.completed_at for name, step in steps if name == job and step.completed_at]
        expect(len(starts) == len(ends) == 2, f"GitHub gives no times for the job {job} of {both}.")
        return max(starts) < min(ends)

    expect(not overlap("grouped"), f"Two jobs of one group ran at the same time: {both}")
    if not overlap("free"):
        raise NotTried(f"Needs more free runners. Even the jobs with no group ran one after the other: {both}")
    return f"Two jobs of one group took turns, while two with no group overlapped: {both}"


def release_step(gate: Gate) -> Trial:
    scratch, tag = gate.scratch, "probe-release"
    drafted = scratch.repo.text("show", f"{gate.adopted}:.github/workflows/publish.yml")
    sha = _push(scratch, "release", f"{_workflow(scratch, 'release')}\n{drafted[drafted.index('  announce:') :]}\n")
    scratch.repo.run("push", "--quiet", "origin", f"{sha}:refs/tags/{tag}")
    run = yield from _passed(scratch, "release", sha)
    expect(releases.latest_tag(scratch.client) == tag, f"{run.html_url} succeeded, but left no latest release.")
    return f"The drafted job made the latest release: {run.html_url}"


def verified_commits(scratch: Scratch) -> Trial:
    client, unsigned = scratch.client, _push(scratch, "signing", _workflow(scratch, "signing"))
    run = yield from _passed(scratch, "signing", unsigned)
    scratch.push(scratch.root, "probe/base")
    pull = pulls.open_pull(client, "probe/signing", "probe/base", title="test: probe signing", body="")
    seen = [pulls.is_all_verified_as(client, pull, WORKFLOW_LOGIN, [sha]) for sha in (pull.head.sha, unsigned)]
    expect(seen[0], f"The commit that {run.html_url} made is not verified as the bot's: {pull.html_url}")
    expect(not seen[1], f"An unsigned commit in the bot's name counts as verified: {pull.html_url}")
    return f"The commit of {run.html_url} is verified, and an unsigned one in the bot's name is not: {pull.html_url}"


def graphql_rights(gate: Gate) -> Trial:
    scratch, pull = gate.scratch, gate.untested
    yield from scratch.trials.after(JUDGING)  # The pull request then has a status, checks and a comment to read.
    owner, _, name = scratch.client.access.name.partition("/")
    about = {"owner": owner, "name": name, "number": pull.number, "branch": pull.base.ref}
    variables = about | {"labels": ["probe"], "withIssues": True}
    pushed, links = {}, []
    for workflow, (job, queries) in _QUERIES.items():
        jobs = yaml.safe_load((_HERE.parents[1] / f".github/workflows/{workflow}.yml").read_text())["jobs"]
        text = _workflow(scratch, "graphql").replace("read-all", json.dumps(jobs[job]["permissions"]))
        bodies = {f"{at}.json": json.dumps({"query": each, "variables": variables}) for at, each in enumerate(queries)}
        pushed[f"graphql-{workflow}"] = _push(scratch, f"graphql-{workflow}", text, bodies)
    for each, sha in pushed.items():
        links.append((yield from _passed(scratch, each, sha)).html_url)
    seen = f"The queries of the judge, merge and queue jobs were answered under those jobs' rights: {' '.join(links)}"
    if not scratch.details.private:
        raise NotTried(f"Needs a private repository, since public data may be read with no right. {seen}")
    return seen
