"""Outside programs. A test that lacks one skips with the reason, and fails when CI=true."""

import os
import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
NODE_MODULES = PROJECT / ".ci/node/node_modules"
INSTALLED = PROJECT / ".tools/conda/bin"


def lacking(what):
    reason = f"{what}; `.ci/install` provides the tools"
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def need(program):
    return shutil.which(program, path=f"{os.environ['PATH']}:{INSTALLED}") or lacking(f"{program} is not installed")


def node_package(name):
    return (
        NODE_MODULES / name if (NODE_MODULES / name).is_dir() else lacking(f"the npm package {name} is not installed")
    )
