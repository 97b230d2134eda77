"""Each command that writes locally is killed at a seeded moment and run again. It must end as if undisturbed.

`KILL_SEEDS=50 scripts/test tests/interrupted/test_random_kills.py` tries more moments.
"""

import os
import random
import signal

import pytest

from tests.support.cleaving import Cleaving, page, pages
from tests.support.flows import GOAL, Flows, feature
from tests.support.github.server import serve
from tests.support.hosted import Hosted
from tests.support.killing import local_state, run_until
from tests.support.repo import Repo, kernel
from tests.support.shop import SHOP
from tests.support.tools import node_package

SEEDS = range(int(os.environ.get("KILL_SEEDS", "1")))


def maintaining(world, monkeypatch):
    """A story yields each command with its repository, its variables, and any other way to run it again."""
    repo = Repo(world / "project")
    versions = {"pyproject.toml": '[project]\nname = "shop"\nversion = "1.2.3"\n', "VERSION": "1.2.3\n"}
    mine = {"AGENTS.md": "# Mine\n", ".claude/settings.json": "{}\n", "shop/__init__.py": '__version__ = "1.2.3"\n'}
    repo.commit("chore: start", SHOP | versions | mine)
    yield repo, "setup", ["--yes", "--uses", f"acme/kernel@{'a' * 40}"], {}, None
    yield repo, "setup", ["--agent", "claude"], {}, None
    yield repo, "release bump", ["2.0.0"], {}, None


def cleaving(world, monkeypatch):
    repo = Repo(world / "project")
    project = Cleaving(repo, world.with_name(f"{world.name}-agent"))
    project.start(pages("coupons", "taxes") + "Depends on Coupons", {"docs/old.md": "Old.\n"})
    repo.git("switch", "--quiet", "main")
    project.script(coupons=page("coupons"), taxes=page("taxes", shell="rm -f docs/old.md"))

    def go_on():
        answer = kernel("cleave", repo, "--resume")
        return project.cleave() if answer.finding_ids == ["cleave-no-run"] else answer

    yield repo, "cleave", ["add-pricing", "--yes", "--command", project.command], {}, go_on


def delivering(world, monkeypatch):
    node_package("@octokit/openapi")
    with serve(world.with_name(f"{world.name}-github")) as github:
        repo = Repo(world / "project")
        flows = Flows(Hosted(repo, github, monkeypatch, world))
        author = {"GH_TOKEN": github.token("author")}
        yield repo, "flow create", ["Discounts for large orders", *GOAL], author | {"KERNEL_AGENT": "first"}, None
        [flow] = github.issues
        author |= {"KERNEL_AGENT": "first"}
        monkeypatch.setattr(
            flows,
            "run",
            lambda *args, role="": flows.hosted.run(
                *args, variables={"KERNEL_ROLE": role, "KERNEL_AGENT": "" if role else "first"}
            ),
        )
        flows.says(flow, "/kernel confirm")
        yield repo, "flow plan start", [flow], author, None
        Repo(next(repo.path.glob(".worktree/*"))).commit("docs: write the PRD", {"docs/prd.md": "# Discounts\n"})
        yield repo, "flow plan submit", [flow], author, None
        flows.hosted.judge(*github.pulls.values())
        yield repo, "flow plan merge", [flow], author, None
        task = flows.task("Add coupons")
        yield repo, "task start", [task], author, None
        worktree, (code, tests) = Repo(repo.path / ".worktree/add-coupons"), feature("coupons")
        worktree.write(tests)
        yield repo, "tdd red", ["--task", task], author, None
        worktree.write(code)
        yield repo, "tdd green", ["--task", task], author, None
        worktree.commit("feat: add coupons")
        flows.catch_up()
        repo.commit("docs: move on", {"docs/prd.md": None, "docs/a.md": "A.\n", "docs/b.md": "B.\n"})
        github.push(repo, "main")
        yield worktree, "sync", [], author, None
        yield repo, "tdd regression", ["--task", task], author, None
        yield repo, "task submit", [task], author, None
        flows.says(task, "/kernel cancel")
        yield repo, "task cancel", [task], author, None


@pytest.mark.parametrize("story", [maintaining, cleaving, pytest.param(delivering, marks=pytest.mark.thorough)])
def test_a_command_that_is_killed_and_run_again_ends_like_an_undisturbed_one(story, tmp_path, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_DATE", "2026-01-01T00:00:00Z")

    def steps(name):
        world = tmp_path / name
        monkeypatch.setenv("XDG_STATE_HOME", str(world / "state"))
        return ((world, *step) for step in story(world, monkeypatch))

    undisturbed = []
    for world, repo, command, args, variables, _ in steps("undisturbed"):
        exit_code, moments = run_until(0, [*command.split(), *args], repo, world, tmp_path / "doom", variables)
        assert exit_code == 0, command
        undisturbed.append((len(moments), local_state(Repo(world / "project"))))

    for seed in SEEDS:
        chance = random.Random(seed)
        for step, (count, expected) in zip(steps(f"seed-{seed}"), undisturbed, strict=True):
            world, repo, command, args, variables, go_on = step
            last = chance.randint(1, count)
            exit_code, moments = run_until(last, [*command.split(), *args], repo, world, tmp_path / "doom", variables)
            where = f"seed {seed}, {command}, moment {last}: {moments[-3:]}"
            assert exit_code == -signal.SIGKILL, where
            with monkeypatch.context() as patch:
                for name, value in variables.items():
                    patch.setenv(name, value)
                answer = go_on() if go_on else kernel(command, repo, *args)
            assert answer.outcome == "pass", (where, answer.json["findings"])
            assert local_state(Repo(world / "project")) == expected, where
