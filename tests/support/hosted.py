"""A clone whose origin is the fake GitHub, and the kernel's commands run in it as one person or another."""

import io
import json
import pickle
import shutil
import zipfile
from contextlib import contextmanager

from tests.support.github.state import ACTIONS, NAME
from tests.support.once import built_once
from tests.support.repo import COMMAND, kernel, kernel_process
from tests.support.shop import HONEST, SHOP, WITH_DISCOUNT
from thin_kernel.profile.keys import Profile

JUDGE_RIGHTS = {"actions": "read", "contents": "read", "pull_requests": "write", "statuses": "write", "issues": "write"}
MERGE_RIGHTS = JUDGE_RIGHTS | {"checks": "read", "contents": "write", "statuses": "read"}
RISKY = HONEST | {"auth.py": "ROUNDS = 12\n", "cart.py": f"import auth\n\n\n{WITH_DISCOUNT}"}
_DATES = {f"GIT_{role}_DATE": "2026-01-01T00:00:00Z" for role in ("AUTHOR", "COMMITTER")}


def archive(data, name="kernel-evidence.json"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr(name, data)
    return buffer.getvalue()


class Hosted:
    program = None

    def __init__(self, repo, github, monkeypatch, folder):
        self.repo, self.github, self.monkeypatch, self.folder = repo, github, monkeypatch, folder
        repo.git("remote", "add", "origin", f"{github.url}/{NAME}")

    def as_processes(self, program=COMMAND):
        self.program = program

    def replay(self, name, story):
        """Brings the clone and GitHub to where `story` leaves them, and gives its result. Call it before all else.

        The first test to use a name runs its story, and the others get a copy. The story must leave no worktree.
        """
        places = {"clone": self.repo.path, "bare": self.github.bare.path}

        def record(folder):
            (folder / "result").write_bytes(pickle.dumps(story()))
            (folder / "github").write_bytes(self.github.dump())
            assert not list(self.repo.path.glob(".git/worktrees/*")), "a worktree's paths are absolute"
            for part, place in places.items():
                shutil.copytree(place, folder / part, symlinks=True)

        recorded = built_once(("story", name), record)
        for part, place in places.items():
            shutil.rmtree(place)
            shutil.copytree(recorded / part, place, symlinks=True)
        self.github.load((recorded / "github").read_bytes())
        self.repo.git("remote", "set-url", "origin", f"{self.github.url}/{NAME}")
        return pickle.loads((recorded / "result").read_bytes())

    @contextmanager
    def _at_one_date(self):
        """The same commits then have the same ids in every test, which lets `prove` run their tests only once."""
        with self.monkeypatch.context() as patch:
            for name, value in _DATES.items():
                patch.setenv(name, value)
            yield

    def _commit(self, message, files):
        with self._at_one_date():
            self.repo.commit(message, files)

    def start(self, files=None, branch="feat/cart-discounts"):
        with self._at_one_date():
            self.repo.start(SHOP | (files or {}), branch)
        self.github.push(self.repo, "main")
        self.repo.git("update-ref", "refs/remotes/origin/main", "main")
        return self

    def propose(self, files=HONEST, message="feat: add discounts", *, base_files=None, proven=True, **options):
        """Opens a pull request, in a repository that it starts if need be."""
        if not self.github.bare.git("branch"):
            self.start(base_files)
        self._commit(message, files)
        pull = self.github.open_pull(self.repo, **options)
        if proven:
            self.prove(pull)
        return pull

    def push(self, pull, files, message="fix: adjust the cart"):
        self._commit(message, files)
        self.github.push(self.repo, pull.branch)
        self.prove(pull)

    def advance_main(self, files):
        branch = self.repo.git("branch", "--show-current")
        self.repo.git("switch", "--quiet", "main")
        self._commit("chore: move on", files)
        self.github.push(self.repo, "main")
        self.repo.git("switch", "--quiet", branch)

    def run(self, command, *args, login="author", variables=None, **rights):
        given = {"GH_TOKEN": self.github.token(login, **rights), **(variables or {})}
        if self.program:
            return kernel_process(self.program, command, self.repo, *args, variables=given)
        with self.monkeypatch.context() as patch:
            for name, value in given.items():
                patch.setenv(name, str(value))
            return kernel(command, self.repo, *args)

    def in_a_workflow(self, payload):
        """The variables of a run for this event."""
        (self.folder / "event.json").write_text(json.dumps(payload))
        places = {"GITHUB_SERVER_URL": self.github.url, "GITHUB_REPOSITORY": NAME, "RUNNER_TEMP": self.folder}
        return {"GITHUB_EVENT_PATH": self.folder / "event.json", **places}

    def step(self, pull, *args, payload=None, **rights):
        """What the root action runs."""
        variables = self.in_a_workflow(payload or self.github.pull_event(pull))
        return self.run("check", "--pull-request", *args, login=ACTIONS, variables=variables, contents="read", **rights)

    def prove(self, pull, workflow="kernel-evidence.yml"):
        """An evidence run, as the workflow would leave it. Pull requests that are the same share their evidence."""

        def gather(folder):
            shutil.copy(self.step(pull, "--only", "tdd")["evidence_path"], folder / "evidence")

        commits = (self.github.head_of(pull), self.github.bare.git("rev-parse", pull.base, "--tags"))
        key = ("evidence", pull.number, pull.base, pull.branch, pull.fork, commits, self.program, Profile().digest)
        evidence = (built_once(key, gather) / "evidence").read_bytes()
        run = self.github.start_pull_run(workflow, pull, status="completed", conclusion="success")
        self.github.upload(run, "kernel-evidence-1", archive(evidence))
        return run

    def judge(self, pull, **options):
        verdict = self.run("judge", pull.number, login=ACTIONS, **options, **JUDGE_RIGHTS)
        states = {"pass": "success", "blocked": "failure", "error": "error", "waiting": "pending"}
        assert self.github.status_of(pull) == states[verdict.outcome], verdict
        return verdict

    def merge(self, pull, *args):
        return self.run("merge", pull.number, *args, login=ACTIONS, **MERGE_RIGHTS)
