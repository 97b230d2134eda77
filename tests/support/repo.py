"""Real repositories, and the `kernel` command run on them."""

import contextlib
import io
import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from tests.support import seen_findings
from tests.support.schemas import validate
from thin_kernel.cli.command import emit
from thin_kernel.cli.main import run
from thin_kernel.git.repository import Repository
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.kinds import Kinds
from thin_kernel.tdd.analysis import analyse
from thin_kernel.tdd.change import Change

SOURCE = Path(__file__).parents[2] / "src"
COMMAND = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(SOURCE)!r}); import thin_kernel.__main__"]


class Repo:
    def __init__(self, path, branch="main", *, bare=False):
        self.path = Path(path)
        if not (self.path / ".git").exists():
            self.path.mkdir(parents=True, exist_ok=True)
            self.git("init", "--quiet", f"--initial-branch={branch}", *["--bare"] * bare)

    def git(self, *args, stdin=""):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        done = subprocess.run(["git", *identity, *args], cwd=self.path, input=stdin.encode(), capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return os.fsdecode(done.stdout).strip()

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())

    def read(self, name):
        return (self.path / name).read_text()

    def commit(self, message, files=None):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def start(self, files, branch="feat/cart-discounts"):
        """Commit the base, and begin a branch from it."""
        self.commit("chore: start", files)
        self.git("switch", "--quiet", "--create", branch)
        return self

    def clone(self, path, *options):
        self.git("clone", "--quiet", *options, f"file://{self.path}", str(path))
        return Repo(path)

    def state(self):
        """Every byte of the checkout and of .git: the index, the stash and the worktree list too.

        Python may still cache the bytecode of the packages in `.venv`.
        """
        files = (path for path in self.path.rglob("*") if path.is_file() and not path.match("site-packages/*/*.pyc"))
        return {path: path.read_bytes() for path in files}


@dataclass
class Answer:
    exit_code: int
    json: dict
    text: str = ""

    def __post_init__(self):
        seen_findings.record(self.json)

    def __getitem__(self, field):
        return self.json[field]

    @property
    def outcome(self):
        return self.json["outcome"]

    @property
    def finding_ids(self):
        return [finding["id"] for finding in self.json["findings"]]

    def finding(self, id):
        assert id in self.finding_ids, self.json
        return next(finding for finding in self.json["findings"] if finding["id"] == id)

    @property
    def result(self):
        assert self.json["tdd"], self.json
        return self.json["tdd"]["result"]

    @property
    def red(self):
        return {red["id"]: red["kind"] for red in self.json["tdd"]["red"]}

    @property
    def functions(self):
        assert self.json["tdd"], self.json
        return {function["name"]: function["state"] for function in self.json["tdd"]["functions"]}

    @property
    def categories(self):
        assert self.json["risk"], self.json
        return self.json["risk"]["categories"]


def kernel(command, repo, *args):
    """Run a command in this process, and hold its exit code to its outcome. Its verdict is printed in both formats."""
    text = io.StringIO()

    def emit_both(verdict, format, show):
        emit(verdict, format, show)
        with contextlib.redirect_stdout(text):
            emit(verdict, "text", show)

    where = ["--repo", str(getattr(repo, "path", repo))] if repo else []
    with contextlib.redirect_stdout(io.StringIO()) as stdout, mock.patch("thin_kernel.cli.command.emit", emit_both):
        exit_code = run([*command.split(), *where, "--format", "json", *map(str, args)])
    answer = Answer(exit_code, json.loads(stdout.getvalue()), text.getvalue())
    validate(command, answer.json)
    assert exit_code == {"pass": 0, "blocked": 1, "error": 2, "waiting": 3}[answer.outcome]
    return answer


def kernel_process(program, command, repo, *args, variables):
    env = os.environ | {name: str(value) for name, value in variables.items()}
    argv = [*program, *command.split(), "--format", "json", *map(str, args)]
    done = subprocess.run(argv, cwd=repo.path, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return Answer(done.returncode, json.loads(done.stdout))


def analysis_of(repo):
    """What the proof knows of the branch before it runs anything."""
    return analyse(Change.between(Repository(repo.path), "main", "HEAD", Kinds(Profile())))


def profile(**settings):
    """An AGENTS.md: `profile(test_timeout=2)`."""
    lines = "".join(f"- {key.replace('_', ' ')}: `{value}`\n" for key, value in settings.items())
    return {"AGENTS.md": f"# Agents\n\n## Project Profile\n\n{lines}"}
