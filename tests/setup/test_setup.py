import io
import subprocess

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.support.act import COMMIT
from tests.support.releasing import PUBLISH, PUBLISH_PATH
from tests.support.repo import kernel, profile
from tests.support.shop import SHOP
from tests.support.stacks import VITEST
from tests.support.tools import need
from thin_kernel.profile.block import parse_block
from thin_kernel.setup.proposal import with_settings
from thin_kernel.setup.workflows import surroundings
from thin_kernel.stack.workflows import Workflow

USES = ("--uses", "OWNER/thin-kernel@v1")
EVIDENCE, JUDGE, TESTS = (f".github/workflows/{name}.yml" for name in ("kernel-evidence", "kernel-judge", "tests"))
SUITE = ".github/workflows/kernel-suite.yml"
WRITTEN = [EVIDENCE, JUDGE, ".github/workflows/kernel-release.yml", SUITE, PUBLISH_PATH, TESTS, "AGENTS.md"]
CI = """\
name: CI [fast]
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        postgres: [16.10, 17]
    services:
      db:
        image: postgres:${{ matrix.postgres }}
        ports: ["5432:5432"]
    steps:
      - run: pytest
        env:
          DATABASE_URL: postgres://localhost:${{ job.services.db.ports['5432'] }}/shop
          KEY: ${{ secrets.KEY }}
"""


@pytest.fixture(autouse=True)
def tagged(github):
    github.other_commits.update(v1=COMMIT, v2="2" * 40)


def test_it_writes_a_profile_pinned_callers_and_a_ci_draft_and_then_nothing(hosted, repo):
    answer = hosted.start().run("setup", "--yes", *USES)
    assert (answer.outcome, sorted(answer["files"])) == ("pass", WRITTEN)
    assert "- test command: `python -m pytest`\n" in repo.read("AGENTS.md")
    assert f"/judge.yml@{COMMIT} # v1\n" in repo.read(JUDGE)
    assert '["Kernel suite", "Kernel evidence", "Tests"]' in repo.read(JUDGE)
    before = repo.state()
    assert hosted.run("setup", "--yes", *USES)["files"] == hosted.run("setup")["files"] == []
    assert repo.state() == before


@pytest.mark.parametrize(
    "files",
    [{}, {".github/workflows/ci.yml": CI}, VITEST.base | {"pnpm-lock.yaml": ""}],
    ids=["python", "services", "pnpm"],
)
def test_what_it_writes_passes_actionlint_and_zizmor(hosted, repo, files):
    written = [path for path in hosted.start(files).run("setup", "--yes", *USES)["files"] if path.endswith(".yml")]
    for linter in ([need("actionlint")], [need("zizmor"), "--offline", "--min-severity=medium"]):
        done = subprocess.run([*linter, *written], cwd=repo.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_without_confirmation_it_shows_the_profile_and_writes_nothing(hosted, repo):
    before = hosted.start().repo.state()
    answer = hosted.run("setup", *USES)
    assert (answer.finding_ids, answer["profile"]["test command"]) == (["setup-unconfirmed"], "`python -m pytest`")
    assert repo.state() == before


def test_it_proposes_the_teams_branch_patterns_and_a_solo_maintainer(hosted, github, repo):
    hosted.start()
    github.roles = {"author": "admin", "outsider": "read", "helper[bot]": "write"}
    for name in ("feature/Cart", "feature/tax", "SHOP-1-tax", "SHOP-2/cart", "odd/one", "feat/task-1", "feat/task-2"):
        repo.git("branch", name)
    proposed = hosted.run("setup", "--yes", *USES)["profile"]
    assert (proposed["branch patterns"], proposed["solo maintainer"]) == ("`SHOP-{*,*/**}`, `feature/**`", "`author`")
    trial = ("--only", "slug", "--profile", repo.path / "AGENTS.md", "--branch")
    assert "slug-unchecked" in kernel("check", repo, *trial, "SHOP-3/x").finding_ids


def test_services_give_the_own_job_form_with_serial_runs_and_no_secrets(hosted, repo):
    answer = hosted.start({".github/workflows/ci.yml": CI}).run("setup", "--yes", "--auto-merge", *USES)
    job = yaml.safe_load(repo.read(EVIDENCE))["jobs"]["proof"]
    assert job["services"] == {"db": {"image": "postgres:16.10", "ports": ["5432:5432"]}}
    [step] = [step for step in job["steps"] if "env" in step]
    assert step["env"] == {"DATABASE_URL": "postgres://localhost:${{ job.services.db.ports['5432'] }}/shop"}
    suite = yaml.safe_load(repo.read(SUITE))["jobs"]["suite"]
    assert (suite["services"], [each["env"] for each in suite["steps"] if "env" in each]) == (
        job["services"],
        [step["env"]],
    )
    assert "Give KEY a plain value" in answer.finding("setup-own-job")["next"]
    assert (answer["profile"]["parallel test runs"], TESTS in answer["files"]) == ("`off`", False)
    assert "CI [fast]" in answer.finding("push-workflows-skipped")["message"]
    assert yaml.safe_load(repo.read(JUDGE))[True]["workflow_run"]["workflows"][2] == r"CI \[fast\]"


def test_a_new_ref_moves_the_pins_and_keeps_the_teams_edits(hosted, repo):
    hosted.start().run("setup", "--yes", *USES)
    edited = repo.read(JUDGE) + "# Ours.\n"
    repo.write({JUDGE: edited})
    hosted.run("setup", "--yes", "--uses", "OWNER/thin-kernel@v2")
    assert repo.read(JUDGE) == edited.replace(f"{COMMIT} # v1", f"{'2' * 40} # v2")


@pytest.mark.parametrize(("uses", "id"), [("thin-kernel", "usage"), ("OWNER/thin-kernel@v9", "unknown-ref")])
def test_a_bad_uses_writes_nothing(hosted, repo, uses, id):
    assert hosted.start().run("setup", "--yes", "--uses", uses).finding_ids == [id]
    assert repo.git("status", "--porcelain") == ""


def test_with_no_github_it_still_writes_and_says_what_it_could_not_do(shop):
    assert kernel("setup", shop, "--yes", *USES).finding_ids == ["setup-offline", "setup-unpinned"]
    assert "/evidence.yml@v1\n" in shop.read(EVIDENCE)


def test_a_setup_pr_leaves_the_working_tree_alone_and_is_opened_once(hosted, github, repo):
    hosted.start().repo.write({"cart.py": "# half done\n"})
    assert len({hosted.run("setup", "--yes", "--pr", *USES)["url"] for _ in range(2)}) == 1
    assert repo.git("status", "--porcelain") == "M cart.py"
    changed = github.bare.git("diff", "--name-only", "main", github.pulls[1].branch).split()
    assert changed == WRITTEN


def test_an_upgrade_does_not_reuse_the_first_setup_prs_branch(hosted, github):
    hosted.start().run("setup", "--yes", "--pr", *USES)
    github.bare.git("update-ref", "refs/heads/main", github.head_of(github.pulls[1]))
    github.pulls[1].state = "closed"
    hosted.run("setup", "--yes", "--pr", "--uses", "OWNER/thin-kernel@v2")
    assert "# v2" in github.bare.git("show", f"{github.pulls[2].branch}:{JUDGE}")


@pytest.mark.parametrize(("typed", "outcome"), [("y\n", "pass"), ("n\n", "waiting"), ("", "error")])
def test_a_terminal_is_asked(hosted, repo, monkeypatch, capsys, typed, outcome):
    monkeypatch.setattr("sys.stdin", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})(typed))
    assert hosted.start().run("setup", *USES).outcome == outcome
    assert "- test command: `python -m pytest`" in capsys.readouterr().err
    assert (repo.path / JUDGE).exists() == (outcome == "pass")


def test_the_ruleset_is_applied_only_after_the_judge_has_posted_from_the_default_branch(hosted, github):
    pull = hosted.propose()
    for workflow, branch, applies in [
        ("other.yml", "main", False),
        ("kernel-judge.yml", pull.branch, False),
        ("kernel-judge.yml", "main", True),
        ("kernel-judge.yml", "main", True),
    ]:
        run = github.start_run(workflow, "workflow_dispatch", "0" * 40, branch)
        hosted.judge(pull, variables={"GITHUB_RUN_ID": run["id"]})
        assert hosted.run("setup", "--apply-ruleset", login="admin").outcome == ("pass" if applies else "waiting")
        assert len(github.rules) == 4 * applies


PARTS = [b"# Agents", b"### Caf\xe9", b"", b"## Project Profile", b"* test timeout: 60", b"- be kind", b"## Other"]


@given(
    st.lists(st.sampled_from(PARTS), max_size=6),
    st.sampled_from([b"\n", b"\r\n"]),
    st.sampled_from([b"", b"\xef\xbb\xbf"]),
)
def test_every_other_byte_of_agents_md_stays(lines, newline, mark):
    before = mark + newline.join(lines)
    after = with_settings(before, {"test command": ["echo `a`"]})
    assert any(after.startswith(before[:at]) and after.endswith(before[at:]) for at in range(len(before) + 1))
    was, now = (dict(parse_block(each, "AGENTS.md").typed) for each in (before, after))
    assert now == was | {"test command": "`` echo `a` ``"}


def test_a_stated_value_is_kept(hosted, repo):
    stated = profile(test_command="pytest -q", tdd_default_mode="relaxed", tag_format="shop-{version}")
    answer = hosted.start(SHOP | stated).run("setup", "--yes", *USES)
    assert repo.git("diff", "--numstat", "AGENTS.md").split()[:2] == ["2", "0"]
    assert (answer["profile"]["test command"], answer["profile"]["tag format"]) == ("`pytest -q`", "`shop-{version}`")


def test_the_version_file_the_tag_format_and_the_release_workflow_are_detected(hosted, repo):
    path = ".github/workflows/ship.yml"
    hosted.start({"VERSION": "1.4.0\n", path: PUBLISH}).repo.git("tag", "shop-1.4.0")
    answer = hosted.run("setup", "--yes", *USES)
    found = [answer["profile"][key] for key in ("version file", "tag format", "release workflow")]
    assert found == ["`VERSION`", "`shop-{version}`", f"`{path}`"]
    assert {path, PUBLISH_PATH}.isdisjoint(answer["files"])


def test_a_list_in_the_cis_job_gets_its_matrix_value_or_is_left_out():
    job = {"runs-on": ["${{ matrix.os }}"], "strategy": {"matrix": {"os": ["big"]}}}
    job["services"] = {"db": {"image": "postgres", "volumes": ["${{ secrets.KEYS }}:/keys"]}}
    found = surroundings([Workflow("ci.yml", {"on": "pull_request", "jobs": {"test": job}})])
    assert (found.job, found.dropped) == ({"runs-on": ["big"], "services": {"db": {"image": "postgres"}}}, ["volumes"])


def test_a_project_with_no_tests_is_set_up_and_told_so(repo):
    answer = kernel("setup", repo.start({"cart.c": "\n"}), "--yes", *USES)
    assert (answer.outcome, "`test command`" in answer.finding("setup-no-tests")["next"]) == ("pass", True)


def test_the_status_is_not_required_before_the_judge_has_posted_it(hosted, github):
    answer = hosted.start().run("setup", "--apply-ruleset", login="admin")
    assert (answer.finding_ids, github.rules) == (["ruleset-too-early"], [])


def test_a_setup_pr_holds_the_patch_that_the_release_workflow_needs(hosted, github):
    own = "on:\n  push:\n    tags: ['v*']\njobs:\n  publish:\n    steps:\n      - run: npm publish\n"
    assert hosted.start({PUBLISH_PATH: own}).run("setup", "--yes", "--pr", *USES).finding_ids == []
    patched = yaml.safe_load(github.bare.git("show", f"{github.pulls[1].branch}:{PUBLISH_PATH}"))
    assert ("workflow_dispatch" in patched[True], patched["jobs"]["publish"]["needs"]) == (True, "verify-tag")
