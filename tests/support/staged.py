"""This project as its users get it."""

import re
import shutil

from tests.support.once import built_once
from tests.support.tools import PROJECT

USES = "OWNER/thin-kernel"
SHIPPED = (
    "action.yml",
    "actions",
    ".github",
    "scripts",
    "requirements",
    "src",
    "pyproject.toml",
    "README.md",
    "LICENSE",
)


def stage(folder, ref="v1"):
    """A copy of the working tree. act does not know `$/`, so that is spelled out, as the runner would."""
    folder.mkdir()
    for name in SHIPPED:
        if (PROJECT / name).is_dir():
            shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(PROJECT / name, folder)
    for workflow in folder.glob(".github/workflows/*.yml"):
        workflow.write_text(re.sub(r"uses: \$/(\S+)", rf"uses: {USES}/\1@{ref}", workflow.read_text()))
    return folder


def stage_warm():
    """Actions whose launcher and source stay in one place, so that Python compiles them once in a test run.

    act copies an action to a new folder for each job. Here that copy holds only a link, which the launcher follows.
    """

    def build(folder):
        whole, actions = stage(folder / "whole"), folder / "thin-kernel"
        shutil.copytree(whole, actions, ignore=shutil.ignore_patterns("src", "scripts"))
        (actions / "scripts").symlink_to(whole / "scripts")

    return built_once("staged", build) / "thin-kernel"
