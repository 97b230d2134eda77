"""Risk from what an edit changes in a workflow."""

import pytest

from tests.support.repo import kernel, profile

CI_PATH = ".github/workflows/ci.yml"
CI = """\
name: CI
on: [push, pull_request]
permissions:
  contents: read
  issues: read
jobs:
  test:
    runs-on: ubuntu-22.04
    strategy:
      matrix:
        python: ["3.11", "3.12"]
        include:
          - {python: "3.9"}
          - {python: "3.10"}
          - {python: pypy-3.10, extra: slow}
    steps:
      - name: Check out
        uses: actions/checkout@v5
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: make test
        env:
          GH_TOKEN: ${{ secrets.GITHUB_TOKEN }}
  scan:
    runs-on: ubuntu-latest
    permissions:
      security-events: write
    steps:
      - uses: github/codeql-action/analyze@v3
        with:
          version: 1.0.0
  upload:
    runs-on: ubuntu-latest
    steps:
      - uses: codecov/codecov-action@v2
        with:
          token: ${{ secrets.CODECOV_TOKEN }}
"""
RELEASE = "on:\n  push:\n    tags: ['v*']\njobs:\n  build:\n    steps:\n      - uses: actions/checkout@v5\n"
DEPENDABOT = "version: 2\nupdates:\n  - package-ecosystem: pip\n    schedule:\n      interval: weekly\n"
EXEMPT = profile(risk_exemptions="workflows=**")

ROUTINE = {
    "a ref in a read-only job": ("checkout@v5", "checkout@" + "a1" * 20 + " # v6"),
    "a version in a matrix": ('"3.11", "3.12"', '"3.12", "3.13", 3.14t'),
    "a row of a matrix": ('          - {python: "3.9"}\n', ""),
    "a toolchain": ("node-version: 20", "node-version: lts/*"),
    "a hosted runner": ("ubuntu-22.04", "ubuntu-latest"),
    "a narrower default": ("  issues: read\n", ""),
    "a narrower job": ("security-events: write", "security-events: read"),
    "a step's name": ("Check out", "Get the code"),
    "comments and quotes": ("on: [push, pull_request]", "# Tests.\n'on':\n  - push\n  - 'pull_request'"),
}
EXEMPTIBLE = {
    "a ref in a job that writes": ("analyze@v3", "analyze@v4"),
    "a tool's version in a job that writes": ("version: 1.0.0", "version: 2.0.0"),
    "a ref in a job with a secret": ("codecov-action@v2", "codecov-action@v3"),
    "another owner's action": ("actions/checkout@v5", "actlons/checkout@v5"),
    "a pull request's ref": ("checkout@v5", "checkout@refs/pull/1/head"),
    "a command": ("make test", "true"),
    "a command in a matrix": ('"3.12"]', '"3.12; curl x"]'),
    "a self-hosted runner": ("ubuntu-22.04", "self-hosted"),
    "a step that may fail": ("      - run: make test\n", "      - run: make test\n        continue-on-error: true\n"),
    "a lost trigger": ("[push, pull_request]", "[push]"),
}
FOR_A_PERSON = {
    "a wider default": ("contents: read", "contents: write"),
    "a new scope": ("issues: read", "packages: read"),
    "no stated permissions": ("permissions:\n  contents: read\n  issues: read\n", ""),
    "a job that falls back on the default": ("    permissions:\n      security-events: write\n", ""),
    "a trigger": ("pull_request]", "pull_request_target]"),
    "a secret": ("secrets.GITHUB_TOKEN", "secrets['NPM_TOKEN']"),
    "a secret in a step's name": ("Check out", "${{ toJSON(secrets) }}"),
    "a secret for another action": ("codecov/codecov-action", "someone/else"),
    "an environment": ("  upload:\n", "  upload:\n    environment: production\n"),
    "a repeated key": ("name: CI\n", "name: CI\npermissions: write-all\n"),
    "broken YAML": ("jobs:\n", "jobs: [\n"),
}


def risk(repo, base, files):
    repo.start(base).commit("ci: edit what runs on GitHub", files)
    return kernel("check", repo, "--only", "risk")


def edited(old, new):
    assert old in CI
    return {CI_PATH: CI.replace(old, new)}


@pytest.mark.parametrize("edit", ROUTINE)
def test_a_routine_edit_is_low_risk(repo, edit):
    assert risk(repo, {CI_PATH: CI}, edited(*ROUTINE[edit])).finding_ids == []


@pytest.mark.parametrize("edit", EXEMPTIBLE)
def test_any_other_edit_waits_unless_it_is_exempted(repo, edit, tmp_path):
    assert risk(repo, {CI_PATH: CI}, edited(*EXEMPTIBLE[edit])).finding_ids == ["risk-workflows"]
    (tmp_path / "trial.md").write_text(EXEMPT["AGENTS.md"])
    verdict = kernel("check", repo, "--only", "risk", "--profile", tmp_path / "trial.md")
    assert (verdict.outcome, verdict.finding_ids) == ("pass", ["risk-exempted"])


@pytest.mark.parametrize("edit", FOR_A_PERSON)
def test_no_exemption_covers_new_rights_secrets_or_triggers(repo, edit):
    assert risk(repo, {CI_PATH: CI} | EXEMPT, edited(*FOR_A_PERSON[edit])).finding_ids == ["risk-workflows"]


def test_the_finding_names_the_place_and_the_reason(repo):
    message = risk(repo, {CI_PATH: CI}, edited("analyze@v3", "analyze@v4")).finding("risk-workflows")["message"]
    assert "`jobs.scan.steps[0].uses`, and the job `scan` asks for a right to write" in message


def test_a_job_with_no_permissions_does_not_ask_to_write(repo):
    plain = RELEASE.replace("\n  push:\n    tags: ['v*']", " push")
    assert risk(repo, {CI_PATH: plain}, {CI_PATH: plain.replace("v5", "v6")}).outcome == "pass"


def test_a_reusable_workflow_has_the_rights_of_its_caller(repo):
    called = RELEASE.replace("\n  push:\n    tags: ['v*']", " workflow_call")
    caller = f"on: push\npermissions: write-all\njobs:\n  call:\n    uses: ./{CI_PATH}\n"
    base = {CI_PATH: called, ".github/workflows/nightly.yml": caller}
    assert risk(repo, base, {CI_PATH: called.replace("v5", "v6")}).outcome == "waiting"


EVIDENCE = "on: pull_request\njobs:\n  proof:\n    steps:\n      - uses: ./ci/prepare\n"
GUARDED = {
    ".github/workflows/ship.yml": RELEASE,
    ".github/workflows/kernel-judge.yml": "on: push\njobs:\n  a:\n    uses: fork/gate/.github/workflows/judge.yml@v5\n",
    ".github/workflows/own.yml": "on: push\njobs:\n  a:\n    steps:\n      - uses: fork/gate/actions/risk@v5\n",
    ".github/workflows/kernel-evidence.yml": EVIDENCE + "# v5\n",
    "ci/prepare/action.yml": "runs:\n  steps:\n    - run: bash ci/install.sh # v5\n",
    "ci/prepare/index.js": "// v5\n",
    "ci/install.sh": "echo v5\n",
}


@pytest.mark.parametrize("path", GUARDED)
def test_any_edit_of_the_release_or_of_what_judges_waits(repo, path):
    assert risk(repo, GUARDED | EXEMPT, {path: GUARDED[path].replace("v5", "v6")}).finding_ids == ["risk-workflows"]


@pytest.mark.parametrize(
    ("new", "outcome"),
    [
        (DEPENDABOT.replace("weekly", "monthly") + "    groups:\n      all:\n        patterns: ['*']\n", "pass"),
        (DEPENDABOT + "    insecure-external-code-execution: allow\n", "waiting"),
    ],
)
def test_only_dependabots_schedule_and_groups_are_routine(repo, new, outcome):
    path = ".github/dependabot.yml"
    assert risk(repo, {path: DEPENDABOT}, {path: new}).outcome == outcome


def test_aliases_that_multiply_are_refused(repo):
    rows = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
    verdict = risk(repo, {CI_PATH: CI}, {CI_PATH: f"a0: &a0 x\n{rows}{CI}"})
    assert "cannot be read" in verdict.finding("risk-workflows")["message"]


def test_a_secret_in_the_environment_reaches_every_new_step(repo):
    workflow = "on: push\nenv:\n  KEY: ${{ secrets.KEY }}\njobs:\n  a:\n    steps:\n      - run: make\n"
    verdict = risk(repo, {CI_PATH: workflow} | EXEMPT, {CI_PATH: workflow + "      - uses: other/thing@v1\n"})
    assert verdict.finding_ids == ["risk-workflows"]


@pytest.mark.parametrize(("uses", "outcome"), [("known/login@v2", "pass"), ("other/thing@v1", "waiting")])
def test_no_exemption_hands_a_local_actions_secret_to_another_action(repo, uses, outcome):
    step = "      - uses: ./.github/actions/deploy\n        with:\n          key: ${{ secrets.KEY }}\n"
    path, action = ".github/actions/deploy/action.yml", "runs:\n  steps:\n    - uses: {}\n"
    base = {CI_PATH: f"on: push\njobs:\n  a:\n    steps:\n{step}", path: action.format("known/login@v1")}
    assert risk(repo, base | EXEMPT, {path: action.format(uses)}).outcome == outcome
