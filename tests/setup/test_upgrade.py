"""The callers that 963727a's set-up wrote."""

import re

import pytest
import yaml

from tests.support.github.merge_queue import QUEUE_RULE
from tests.support.released import released_callers
from tests.support.releasing import PUBLISH, PUBLISH_PATH
from tests.support.repo import profile
from tests.support.tools import PROJECT

EVIDENCE, JUDGE, SUITE = (f".github/workflows/kernel-{name}.yml" for name in ("evidence", "judge", "suite"))
RELEASE = ".github/workflows/kernel-release.yml"
UPGRADE = ("setup", "--yes", "--uses", "OWNER/thin-kernel@v2")
PIN = f"@{'2' * 40} # v2"
LEVELS = [None, "read", "write"]


@pytest.fixture(autouse=True)
def tagged(github):
    github.other_commits["v2"] = "2" * 40


def test_no_workflow_asks_for_more_than_the_released_callers_give():
    calls = [job for text in released_callers().values() for job in yaml.safe_load(text)["jobs"].values()]
    for call in (call for call in calls if "uses" in call):
        called = yaml.safe_load((PROJECT / call["uses"].partition("@")[0].split("/", 2)[2]).read_text())
        for scope, level in (right for job in called["jobs"].values() for right in job["permissions"].items()):
            assert LEVELS.index(level) <= LEVELS.index(call["permissions"].get(scope)), (call["uses"], scope)


def test_setup_brings_them_to_what_it_would_write_today(hosted, repo):
    stated = profile(release_workflow=PUBLISH_PATH) | {PUBLISH_PATH: f"name: Publish the release\n{PUBLISH}"}
    hosted.start(released_callers() | stated).run(*UPGRADE)
    upgraded = [yaml.safe_load(repo.read(path)) for path in (JUDGE, SUITE, RELEASE)]
    assert hosted.run(*UPGRADE)["files"] == []
    repo.write({JUDGE: None, SUITE: None, RELEASE: None})
    hosted.run(*UPGRADE)
    assert upgraded == [yaml.safe_load(repo.read(path)) for path in (JUDGE, SUITE, RELEASE)]


def test_the_judge_moves_in_a_pull_request_of_its_own_before_the_evidence_does(hosted, github):
    def proposed(number):
        return github.bare.git("diff", "--name-only", f"main...{github.pulls[number].branch}").split()

    first = hosted.start(released_callers()).run(*UPGRADE, "--pr")
    assert (proposed(1), "--pr` for the rest" in first.finding("setup-judge-first")["next"]) == ([JUDGE], True)
    github.merge(github.pulls[1])
    assert github.bare.git("show", f"main:{JUDGE}") == released_callers()[JUDGE].replace("@v1", PIN).strip()

    assert "setup-judge-first" not in hosted.run(*UPGRADE, "--pr").finding_ids
    assert {EVIDENCE, JUDGE, SUITE, RELEASE} <= set(proposed(2))
    github.merge(github.pulls[2])
    assert PIN in github.bare.git("show", f"main:{EVIDENCE}")
    assert hosted.run(*UPGRADE, "--pr")["files"] == []


def test_an_upgrade_in_the_working_tree_warns_that_the_judge_goes_first(hosted):
    verdict = hosted.start(released_callers()).run(*UPGRADE)
    assert (EVIDENCE in verdict["files"], "setup-judge-first" in verdict.finding_ids) == (True, True)


def test_the_teams_edits_are_kept_and_carried_over(hosted, repo):
    files = released_callers()
    files[EVIDENCE] = files[EVIDENCE].replace("\n\n  wake:", "\n    with: {runs-on: big}\n\n  wake:")
    listed = files[JUDGE].replace(' ["Kernel evidence", "Tests"]', "\n      - Kernel evidence # ours\n      - Tests")
    files[JUDGE] = listed.replace("  merge:\n", "    secrets: inherit\n\n  merge:\n").replace("\n", "\r\n")
    assert "callers-behind" not in hosted.start(files).run(*UPGRADE).finding_ids
    judge = (repo.path / JUDGE).read_bytes()
    assert (b"# ours" in judge, judge.count(b"\n")) == (True, judge.count(b"\r\n"))
    assert yaml.safe_load(judge)["jobs"]["queue"]["secrets"] == "inherit"
    assert yaml.safe_load(repo.read(SUITE))["jobs"]["suite"]["with"] == {"runs-on": "big"}


def test_quoted_pins_other_refs_wider_indents_and_later_keys_are_no_obstacle(hosted, repo):
    files = released_callers()
    quoted = re.sub(r"uses: (.*)", r'uses: "\1"', files[JUDGE].replace("merge.yml@v1", "merge.yml@v0"))
    files[JUDGE] = re.sub(r"(?m)^ +", lambda found: found[0] * 2, quoted) + "\nconcurrency: ours\n"
    assert "callers-behind" not in hosted.start(files).run(*UPGRADE).finding_ids
    assert set(re.findall(r"@(\w+)", repo.read(JUDGE))) == {"2" * 40}
    assert yaml.safe_load(repo.read(JUDGE))["concurrency"] == "ours"


def test_what_cannot_be_carried_over_is_named(hosted):
    files = released_callers()
    files[JUDGE] += "\n  queue:\n    uses: ./ours.yml\n"
    steps = [{"run": "login ${{ secrets.REGISTRY }}"}, {"uses": "OWNER/thin-kernel/actions/tdd@v1"}]
    files[EVIDENCE] = yaml.safe_dump({"on": "pull_request", "jobs": {"proof": {"steps": steps}}})
    verdict = hosted.start(files).run(*UPGRADE)
    assert "`queue.yml`" in verdict.finding("callers-behind")["message"]
    assert "secrets.REGISTRY" in verdict.finding("setup-own-job")["message"]


def test_doctor_says_that_they_are_behind_which_matters_most_with_a_queue(hosted, github):
    def behind():
        return [each["outcome"] for each in hosted.run("doctor")["findings"] if each["id"] == "callers-behind"]

    hosted.start(released_callers())
    assert behind() == ["note", "note"]
    github.rules.append(QUEUE_RULE)
    assert behind() == ["blocked", "note"]


def test_the_ruleset_does_not_lock_a_queue_that_nothing_answers(hosted, github):
    pull = hosted.start(released_callers()).propose({"README.md": "# Shop\n"}, "docs: explain", proven=False)
    run = github.start_run("kernel-judge.yml", "workflow_dispatch", "0" * 40, "main")
    hosted.judge(pull, variables={"GITHUB_RUN_ID": run["id"]})
    github.rules.append(QUEUE_RULE)
    verdict = hosted.run("setup", "--apply-ruleset", login="admin")
    assert ("merge queue" in verdict.finding("ruleset-too-early")["message"], github.rules) == (True, [QUEUE_RULE])
