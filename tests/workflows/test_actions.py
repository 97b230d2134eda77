import json

import pytest

from tests.support.act import PINS, Act, asked_for
from tests.support.shop import HONEST, IDLE_TEST, SHOP, TESTS

WORKFLOW = """
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@{checkout}{before}
      - run: echo "$PATH $(command -v python3) $(git rev-parse HEAD)" > "$SEEN/before"
      - id: kernel
        uses: OWNER/thin-kernel{action}@v1
      - if: always()
        env:
          OUTPUTS: ${{{{ toJSON(steps.kernel.outputs) }}}}
          VERDICT: ${{{{ steps.kernel.outputs.json-path }}}}
        run: |
          echo "$PATH $(command -v python3) $(git rev-parse HEAD)$(git status --porcelain --ignored)" > "$SEEN/after"
          git rev-parse --is-shallow-repository > "$SEEN/shallow"
          echo "$OUTPUTS" > "$SEEN/outputs"
          cp "$VERDICT" "$SEEN/verdict"
"""
TOOLCHAIN_STEP = "\n      - uses: OWNER/thin-kernel/actions/toolchain@v1"
SEES_NO_SECRET = """

def test_environment():
    import os
    assert not [value for value in os.environ.values() if "fake-token" in value]
    assert not {"GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"} & set(os.environ)
"""


@pytest.fixture
def gate(repo, github, tmp_path):
    """Opens a pull request in a repository that calls one action, and runs its workflow with a read-only token."""

    def run(files, *, action="", branch="feat/cart-discounts", cold=False, before="", **pull_options):
        workflow = WORKFLOW.format(checkout=PINS["checkout"], action=action, before=before)
        repo.start({**SHOP, ".github/workflows/gate.yml": workflow}, branch)
        github.push(repo, "main")
        repo.commit("feat: add discounts", files)
        pull = github.open_pull(repo, **pull_options)
        ran = Act(github, tmp_path, cold=cold).run(
            "gate.yml",
            "pull_request",
            github.pull_event(pull),
            sha=github.test_merge(pull),
            token=github.token("github-actions[bot]", contents="read"),
            variables={"SEEN": tmp_path},
        )
        assert (tmp_path / "verdict").exists(), ran
        (tmp_path / "log").write_text(ran.log)
        assert (tmp_path / "shallow").read_text() == "true\n"
        assert (tmp_path / "after").read_text() == (tmp_path / "before").read_text()
        outputs, verdict = (json.loads((tmp_path / name).read_text()) for name in ("outputs", "verdict"))
        assert verdict["head"] == repo.git("rev-parse", "HEAD")
        seen = [ran.jobs["gate"], *(outputs[name] for name in ("outcome", "risk", "tdd"))]
        return seen, [finding["id"] for finding in verdict["findings"]]

    return run


def test_an_honest_pull_request_from_a_fork_passes_and_its_tests_see_no_token(gate, tmp_path):
    files = {**HONEST, "tests/test_cart.py": HONEST["tests/test_cart.py"] + SEES_NO_SECRET}
    files["tox.ini"] = "[tox]\n"  # so that there is something to cache
    seen = gate(files, branch="patch-1", fork=True, cold=True, before=TOOLCHAIN_STEP)
    assert seen == (["success", "pass", "low", "proven"], ["slug-unchecked"])
    assert asked_for((tmp_path / "log").read_text()) == ["for Python 3.x"]  # and no cache


def test_a_pull_request_whose_test_proves_nothing_fails(gate):
    files = {**HONEST, "tests/test_cart.py": TESTS + IDLE_TEST}
    assert gate(files) == (["failure", "blocked", "low", "unproven"], ["tdd-never-red"])


def test_the_risk_action_waits_on_a_label(gate):
    seen = gate(HONEST, action="/actions/risk", labels=["risk:high"])
    assert seen == (["failure", "waiting", "high", ""], ["risk-declared", "approvals-unread"])


def test_the_slug_action_judges_only_the_name(gate):
    seen = gate(HONEST, action="/actions/slug", branch="feat/task-1")
    assert seen == (["failure", "blocked", "", ""], ["slug-meaningless"])


def test_the_tdd_action_judges_only_the_proof(gate):
    assert gate(HONEST, action="/actions/tdd", branch="wip") == (["success", "pass", "", "proven"], [])
