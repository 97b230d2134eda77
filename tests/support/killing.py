"""Killing the kernel at a chosen point, and what it leaves to compare."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.repo import COMMAND, Repo

_MOMENT = """#!/bin/sh
case "$PWD" in "$DOOMED_WORLD"*)
  echo "inside git: $1" >> "$DOOMED_LOG"
  if [ "$(wc -l < "$DOOMED_LOG")" -eq "$DOOMED_AT" ]; then kill -9 0; fi
esac
"""


def git_settings(folder, **settings):
    """The variables that give git these settings, and put every file through the filter `test`."""
    (folder / "attributes").write_text("* filter=test\n")
    named = {"core.attributesFile": folder / "attributes"} | {key.replace("_", "."): v for key, v in settings.items()}
    variables = {"GIT_CONFIG_COUNT": str(len(named))}
    for at, (key, value) in enumerate(named.items()):
        variables |= {f"GIT_CONFIG_KEY_{at}": key, f"GIT_CONFIG_VALUE_{at}": str(value)}
    return variables


def run_until(last, argv, repo, world, folder, variables=None):
    """Kills a command at its moment number `last`, or never for 0. Gives its exit code and the moments that it had."""
    folder.mkdir(exist_ok=True)
    (folder / "log").write_text("")
    for name, text in {"moment": _MOMENT, "reference-transaction": f'#!/bin/sh\nexec {folder}/moment "$1"\n'}.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    env = os.environ | git_settings(folder, core_hooksPath=folder, filter_test_smudge=f"{folder}/moment %f; cat")
    env |= {"DOOMED_WORLD": str(world), "DOOMED_LOG": str(folder / "log"), "DOOMED_AT": str(last)}
    env |= {"TMPDIR": str(folder), **(variables or {})}
    command = [sys.executable, "-P", Path(__file__).with_name("doomed.py"), *map(str, argv)]
    done = subprocess.run(
        command, cwd=repo.path, env=env, stdin=subprocess.DEVNULL, capture_output=True, start_new_session=True
    )
    return done.returncode, (folder / "log").read_text().splitlines()


def stalling(folder, name, within=""):
    """The variables with which git hangs when it comes to check out this file, in a folder whose path has `within`."""
    script = f'case "$PWD/"%f in *{within}*/{name}) echo $PPID > {folder}/stalled; sleep 60;; esac; cat'
    return git_settings(folder, filter_test_smudge=script)


@contextmanager
def stalled(argv, cwd, folder, variables, program=COMMAND):
    """A command that has run until the file `stalled` was written. What is left of it ends with the block."""
    sign, quiet = folder / "stalled", dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    sign.unlink(missing_ok=True)
    command = [*program, *map(str, argv)]
    with subprocess.Popen(command, cwd=cwd, env=os.environ | variables, start_new_session=True, **quiet) as process:
        try:
            while not (sign.exists() and sign.read_text()):
                assert process.poll() is None
                time.sleep(0.02)
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def kill_when_stalled(*args, **options):
    with stalled(*args, **options):
        pass


def local_state(repo):
    """All that a user could see of a clone, apart from the ids of commits and the place where it lies."""
    lines = repo.git("worktree", "list", "--porcelain").splitlines()
    state = {"worktrees": [line for line in lines if not line.startswith(("HEAD", "worktree"))]}
    for path in (Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")):
        names = Repo(path).git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
        files = {name: (path / name).read_bytes() for name in names if (path / name).is_file()}
        state[f"in {path.name}"] = (files, Repo(path).git("status", "--porcelain"))
    for branch in repo.git("for-each-ref", "--format=%(refname)", "refs/heads").split():
        state[branch] = repo.git("log", "--topo-order", "--format=%T %s", branch)
    git = repo.path / ".git"
    left = [*git.rglob("*.lock"), *git.rglob("MERGE_HEAD"), *git.glob("thin-kernel/journal/*"), *git.glob("*.json")]
    state["left"] = sorted(str(path.relative_to(git)) for path in left if path.parent.name != "thin-kernel")
    return state
