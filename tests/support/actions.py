"""GitHub Actions for the fake GitHub: each event starts the workflows that listen for it, under act."""

import tempfile
import threading
from pathlib import Path

from tests.support.act import Act
from tests.support.github.state import ACTIONS, NAME


class Actions:
    """`log` holds what the latest chain of runs printed."""

    def __init__(self, github, folder):
        self.github, self.folder, self.act, self.log = github, folder, Act(github, folder), ""
        self.threads, github.on_run = [], self._start_at_tag

    def pull_request(self, pull, action="opened", event="pull_request"):
        """Runs the pull request's own copy of each workflow. One judge follows: a concurrency group drops the rest."""
        self.log, sha, ended = "", pull.merged or self.github.test_merge(pull), None
        for file, workflow in self._listening(sha, event, action):
            run = self.github.start_pull_run(file, pull, event)
            self._run(run, workflow, self.github.pull_event(pull, action), sha, f"refs/pull/{pull.number}/merge")
            if any(workflow.get("name") in judge["on"]["workflow_run"]["workflows"] for _, judge in self._judges()):
                ended = run | {"name": workflow["name"]}
        if ended:
            self._on_main("workflow_run", "completed", self.github.run_event(ended))

    def merge_group(self, entry):
        """Runs the group's own copy of each workflow. What a workflow's token has queued starts none."""
        self.log, payload = "", self.github.group_event(entry)
        for file, workflow in self.github.workflows(entry.group).items():
            if "merge_group" in workflow["on"] and entry.enqueuer != ACTIONS:
                run = self.github.start_run(file, "merge_group", entry.group, entry.branch, name=workflow["name"])
                self._run(run, workflow, payload, entry.group, f"refs/heads/{entry.branch}")
                self._on_main("workflow_run", "completed", self.github.run_event(run))
        self.github.work_the_queue()

    def review(self, pull, login):
        self.github.review(pull, login)
        self.pull_request(pull, "submitted", "pull_request_review")

    def comment(self, pull, login, body):
        self.commented(pull, self.github.comment(pull, login, body))

    def commented(self, pull, comment):
        issue = {"number": pull.number, "pull_request": {"url": "pull"}}
        self._on_main("issue_comment", "created", {"issue": issue, "comment": comment})

    def dispatch(self, file, **inputs):
        self.log, sha = "", self.github.bare.git("rev-parse", "main")
        run = self.github.start_run(file, "workflow_dispatch", sha, "main")
        self._run(run, self.github.workflows(sha)[file], {"inputs": inputs}, sha, "refs/heads/main")
        return run

    def schedule(self):
        self.log = ""
        sha = self.github.bare.git("rev-parse", "main")
        for file, workflow in self.github.workflows(sha).items():
            if "schedule" in workflow["on"]:
                self._run(self.github.start_run(file, "schedule", sha, "main"), workflow, {}, sha, "refs/heads/main")

    def join(self):
        while self.threads:
            self.threads.pop().join()

    def _start_at_tag(self, run):
        """Beside the run that follows it."""
        workflow = self.github.workflows(run["head_sha"])[Path(run["path"]).name]
        ref = f"refs/tags/{run['head_branch']}"
        self.threads.append(
            threading.Thread(target=self._run, args=[run, workflow, {"ref": ref}, run["head_sha"], ref])
        )
        self.threads[-1].start()

    def _judges(self):
        return self._listening("main", "workflow_run", "completed")

    def _on_main(self, event, action, payload):
        sha = self.github.bare.git("rev-parse", "main")
        payload |= {"action": action, "repository": {"full_name": NAME, "default_branch": "main"}}
        for file, workflow in self._listening(sha, event, action):
            if event == "workflow_run" and payload[event]["name"] not in workflow["on"][event]["workflows"]:
                continue
            self._run(self.github.start_run(file, event, sha, "main"), workflow, payload, sha, "refs/heads/main")

    def _listening(self, sha, event, action):
        """act ignores event filters, so they are applied here."""
        for file, workflow in self.github.workflows(sha).items():
            filters = workflow["on"].get(event) or {}
            if event in workflow["on"] and action in filters.get("types", ["opened", "synchronize", "reopened"]):
                yield file, workflow

    def _run(self, run, workflow, payload, sha, ref):
        """act has one token a run, so it gets every right that any of the jobs asks for."""
        asked = [holder.get("permissions", {}) for holder in (workflow, *workflow["jobs"].values())]
        rights = dict(sorted(pair for permissions in asked for pair in permissions.items()))
        if payload.get("pull_request", {}).get("head", {}).get("repo", {}).get("full_name", NAME) != NAME:
            rights = dict.fromkeys(rights, "read")  # as for any fork
        uploads = Path(tempfile.mkdtemp(dir=self.folder))
        ran = self.act.run(
            Path(run["path"]).name,
            run["event"],
            payload,
            sha=sha,
            ref=ref,
            token=self.github.token(ACTIONS, **rights),
            variables={"GITHUB_RUN_ID": run["id"], "UPLOADS": uploads},
        )
        self.log += f"== {run['path']}\n{ran}\n"
        # The judge wakes for the end of every run of a group, and has a job only for its suite's.
        assert ran.jobs or payload.get("workflow_run", {}).get("event") == "merge_group", self.log
        for archive in uploads.iterdir():
            self.github.upload(run, archive.name, archive.read_bytes())
        run.update(status="completed", conclusion="failure" if "failure" in ran.jobs.values() else "success")
        for job, result in ran.jobs.items():
            self.github.check_run(run["head_sha"], job, result, run)
