"""The kernel as a user has it: built into a wheel, and installed in an environment of its own."""

import os
import subprocess
import sys

from tests.support.repo import Repo
from tests.support.staged import stage
from tests.support.tools import need
from tests.support.wheels import wheelhouse


def run(*argv, cwd, **variables):
    done = subprocess.run(argv, cwd=cwd, env={**os.environ, **variables}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, source="wheel"):
    """The folder that holds its commands."""
    project = Repo(stage(folder / "thin-kernel"))
    project.commit("chore: start")
    pip_wheel = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--no-index", "-w", "dist"]
    run(*pip_wheel, project.path if source == "wheel" else f"git+file://{project.path}", cwd=folder)
    run(need("uv"), "venv", "--python", sys.executable, "env", cwd=folder)
    options = ["--python", "env", "--no-index", "--no-cache", "--find-links", wheelhouse()]
    run("uv", "pip", "install", *options, *folder.glob("dist/*.whl"), cwd=folder)
    return folder / "env/bin"
