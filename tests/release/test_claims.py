import subprocess
from dataclasses import replace

import pytest

from tests.support.repo import COMMAND, kernel, profile
from thin_kernel.git.repository import Repository
from thin_kernel.release.claims import doubts
from thin_kernel.release.plan import Choices, ReleaseSource, plan_release

FEES = "def daily(\n    days,\n):\n    return days\n\n\ndef weekly(weeks):\n    return weeks\n"
NO_WEEKLY = FEES.partition("\n\n\n")[0] + "\n"
NPM = '{"version": "1.0.0", "main": "index.js", "dependencies": {"pad": "1.0.0"}}\n'


def release(repo, files, tag="v1.0.0"):
    repo.commit("chore: start", files)
    repo.git("tag", tag)


def plan(repo, *args):
    return kernel("release plan", repo, *args)


def messages(answer):
    return [finding["message"] for finding in answer["findings"]]


def test_each_broken_export_is_named_with_its_commit(repo):
    release(repo, {"fees.py": FEES})
    removal = repo.commit("refactor: tidy", {"fees.py": NO_WEEKLY})
    change = repo.commit("feat: add rates", {"fees.py": NO_WEEKLY.replace("days,", "days,\n    rate,")})
    repo.commit("fix: round", {"fees.py": repo.read("fees.py").replace("return days", "return round(days)")})
    answer = plan(repo)
    assert (answer.outcome, answer["version"], answer.finding_ids) == ("pass", "1.1.0", ["release-api-break"] * 2)
    assert f"daily of fees.py has another signature since {change[:12]}" in messages(answer)[0]
    assert f"weekly of fees.py is gone since {removal[:12]}" in messages(answer)[1]
    assert plan(repo, "--classify", f"{removal}=breaking").finding_ids == []
    assert plan(repo, "--version", "2.0.0").finding_ids == []


def test_only_what_a_package_promises_draws_a_note(repo):
    java = "package a;\n{}public class Fee {{ {} }}\n"
    getters = "public int getRate() { return 1; } public void waive() {}"
    files = {"lib/util.js": "export function pad() {}\n", "index.js": "export function fee() {}\n"}
    files |= {"a/Fee.java": java.format("", getters), "a/internal/Fee.java": "public class Fee {}\n"}
    release(repo, {"package.json": NPM, **files})
    lombok = java.format("import lombok.Getter;\n@Getter ", "int rate;")
    repo.commit("fix: tidy", {**dict.fromkeys(files), "index.js": "\n", "a/Fee.java": lombok})
    assert [message.split()[2] for message in messages(plan(repo))] == ["Fee.waive", "fee"]


def test_a_lost_entry_point_is_a_break(repo):
    release(repo, {"package.json": '{"exports": {".": "./a.js", "./b": "./b.js"}}'})
    sha = repo.commit("fix: tidy", {"package.json": '{"exports": {".": "./a.js"}}'})
    assert f"./b of package.json is gone since {sha[:12]}" in plan(repo).finding("release-api-break")["message"]


def test_a_package_is_held_against_its_own_folder(repo):
    old = {"a/fees.py": FEES, "b/fees.py": FEES, "b/go.mod": "module example.invalid/b/v2\n", "VERSION": "9.0.0\n"}
    release(repo, old)
    head = repo.commit("fix: tidy", {"a/fees.py": NO_WEEKLY, "b/fees.py": NO_WEEKLY})
    opened = Repository.open(repo.path)
    found = doubts(opened, replace(plan_release(ReleaseSource(opened, head), Choices()), folder="b", package="b"), None)
    assert [finding.path for finding in found] == ["b/fees.py", "b/go.mod"]


def test_the_plan_says_what_it_did_not_read(repo, monkeypatch):
    monkeypatch.setattr("thin_kernel.release.api_breaks.MOST_FILES", 0)
    monkeypatch.setattr("thin_kernel.release.changes.MOST_DIFFS", 1)
    release(repo, {"fees.py": FEES})
    repo.commit("Tidy", {"fees.py": NO_WEEKLY})
    repo.commit("Update README.md", {"README.md": "Fees\n"})
    assert "of 1 more were not read" in plan(repo).finding("release-unchecked")["message"]
    assert "1 source files changed" in plan(repo, "--classify", "*=fix").finding("release-unchecked")["message"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"go.mod": "module example.invalid/fees\n"}, ["release-go-module-path"]),
        ({"go.mod": '// module old\nmodule "example.invalid/fees/v2" // new\n'}, []),
        ({"go.mod": "module gopkg.in/fees.v2\n"}, []),
        ({"go.mod": "module example.invalid/fees\n", "v2/go.mod": "module example.invalid/fees/v2\n"}, []),
    ],
)
def test_a_go_module_needs_its_major_version_in_its_path(repo, files, expected):
    release(repo, {})
    repo.commit("feat!: drop the weekly rate", files)
    assert plan(repo).finding_ids == expected


def test_version_files_that_are_ahead_of_the_tag_show_in_the_plan(repo):
    release(repo, {"app.json": '{"v": "1.0.0"}', **profile(version_file="`app.json $.v`")})
    repo.commit("Bump version to 1.5.0", {"app.json": '{"v": "1.5.0"}'})
    assert plan(repo).finding_ids == ["release-nothing", "release-out-of-step"]
    repo.commit("feat: add caps")
    assert "down to 1.1.0" in plan(repo).finding("release-out-of-step")["message"]
    assert plan(repo, "--version", "1.5.0").finding_ids == []


def test_a_diff_classifies_only_maintenance(repo):
    release(repo, {"package.json": NPM, "mail.py": 'TEXT = open("mail/welcome.md").read()\n'})
    repo.commit("Update README.md", {"README.md": "Fees\n"})
    repo.commit("fix: round")
    repo.commit("Cover it", {"tests/test_fees.py": "", "docs/fees.md": "Fees\n"})
    repo.commit("Run on pushes", {".github/workflows/ci.yml": "on: push\n"})
    repo.commit("Bump pad", {"package.json": NPM.replace('d": "1', 'd": "2'), "package-lock.json": "{}"})
    asked = [
        repo.commit("Move the entry", {"package.json": repo.read("package.json").replace("index", "main")}),
        repo.commit("Update encoding.py", {"encoding.py": "", "README.md": "More\n"}),
        repo.commit("Reword the mail", {"mail/welcome.md": "Hello\n"}),
        repo.commit("Reword\n\nBREAKING CHANGE: no more support", {"README.md": "Less\n"}),
    ]
    answer = plan(repo)
    assert [change["type"] for change in answer["changes"]] == ["deps", "ci", "test", "fix", "docs"]
    assert [commit["sha"] for commit in answer["unclassified"]] == asked[::-1]


def test_a_person_decides_whether_a_break_inside_a_squash_counts(repo):
    release(repo, {})
    sha = repo.commit("feat: rework fees (#12)\n\n* fix: round\n\n* feat!: drop the weekly rate")
    assert plan(repo).finding_ids == ["release-unclassified", "release-squashed-break"]
    assert plan(repo, "--classify", f"{sha}=breaking")["version"] == "2.0.0"
    answer = plan(repo, "--classify", "*=fix")
    assert (answer["version"], answer.finding_ids) == ("1.1.0", ["release-squashed-break"])


def test_a_plan_compares_exports_without_the_slow_imports(repo):
    release(repo, {"fees.py": FEES, "package.json": NPM, **profile(test_file_patterns="`checks/**`")})
    repo.commit("fix: tidy", {"fees.py": NO_WEEKLY})
    repo.commit("Cover it", {"checks/fees.py": ""})
    command = [COMMAND[0], "-Ximporttime", *COMMAND[1:], "release", "plan"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=True)
    assert "release-api-break" in done.stdout
    assert {"pydantic", "yaml"}.isdisjoint(done.stderr.split())
