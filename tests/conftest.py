import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import seen_findings
from tests.support.act import COMMIT
from tests.support.actions import Actions
from tests.support.github.server import serve
from tests.support.hosted import Hosted
from tests.support.isolated import isolate
from tests.support.once import open_run_folder
from tests.support.repo import Repo
from tests.support.shop import SHOP
from tests.support.tools import INSTALLED, node_package
from thin_kernel.profile.keys import Profile
from thin_kernel.roles import SESSION_VARIABLES

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def ordinary_machine(monkeypatch, tmp_path):
    """No git configuration, no workflow run around the tests, and a `python` that has pytest and no plugin of it."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GH_", "KERNEL_", "RUNNER_")) or name in (
            "NODE_OPTIONS",  # A kernel that runs this suite has its preload there, and tape would report to both.
            "PYTHONDONTWRITEBYTECODE",
            "VIRTUAL_ENV",
            *SESSION_VARIABLES,
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("KERNEL_DEBUG", "1")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # Loading them takes 40% of a small project's run.
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:unraisableexception")  # Its garbage collections take another tenth.
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}:{INSTALLED}")


@pytest.fixture
def red_and_green_only():
    """Makes `mutation check: off` the default, for stories of other rules. That halves their runs."""

    def set_default(value):
        Profile.model_fields["mutation_check"].default = value
        Profile.model_rebuild(force=True)

    usual = Profile().mutation_check
    set_default("off")
    yield
    set_default(usual)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "project")


@pytest.fixture
def shop(repo):
    """The small Python project, on a new branch."""
    return repo.start(SHOP)


@pytest.fixture
def github(tmp_path):
    node_package("@octokit/openapi")
    node_package("@octokit/graphql-schema")
    with serve(tmp_path / "github") as state:
        yield state


@pytest.fixture
def hosted(repo, github, monkeypatch, tmp_path):
    """The repository with the fake GitHub as its origin."""
    return Hosted(repo, github, monkeypatch, tmp_path)


@pytest.fixture
def actions(github, tmp_path):
    github.other_commits["v1"] = COMMIT
    return Actions(github, tmp_path)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests that are marked `thorough`")


def pytest_collection_modifyitems(config, items):
    """A test that is named by its id runs whatever its marks."""
    if not (config.getoption("all") or any("::" in argument for argument in config.args)):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("thorough")])
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


def pytest_configure(config):
    gc.set_threshold(100_000)  # as the `kernel` command does
    open_run_folder(config)
    seen_findings.pytest_configure(config)


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem(collector):
    return isolate(collector, (yield))
