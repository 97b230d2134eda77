"""Things that are built once in a test run, and shared by its workers and its isolated tests."""

import fcntl
import hashlib
import os
import shutil
import tempfile
from pathlib import Path

FOLDER_VARIABLE = "TEST_RUN_FOLDER"


def open_run_folder(config):
    """The first process of a run makes the folder and removes it. The others inherit its name."""
    if FOLDER_VARIABLE not in os.environ:
        folder = os.environ[FOLDER_VARIABLE] = tempfile.mkdtemp(prefix="thin-kernel-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def run_folder():
    return Path(os.environ[FOLDER_VARIABLE])


def built_once(key, build):
    """Gives the folder that `build` filled, calling it unless a test with the same key has. Never write to it."""
    folder = run_folder() / hashlib.sha256(repr(key).encode()).hexdigest()[:16]
    with folder.with_suffix(".lock").open("w") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        if not folder.with_suffix(".ready").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            folder.with_suffix(".ready").touch()
    return folder
