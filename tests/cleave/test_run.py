import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from tests.support.agents import bash, in_turn, scripted
from tests.support.cleaving import TASKS, THREE, code, page, pages, states
from tests.support.flows import feature
from tests.support.repo import COMMAND, Repo, kernel
from tests.support.shop import CART, HONEST, IDLE_TEST, TESTS
from thin_kernel.cleave.record import CleaveRun

SCALED = "from coupons import rate\n\n\ndef test_scale():\n    assert rate(3) == 15\n"


def is_gone(pid_file):
    pid = int(pid_file.read_text())
    return not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie"


@pytest.mark.isolated
def test_real_pi_runs_three_children_with_one_dependency_to_a_joined_green_result(project, repo, tmp_path, monkeypatch):
    def model(messages):
        name = next(name for name in ("coupons", "taxes", "receipts") if f"the part `{name}`" in json.dumps(messages))
        files = code(name)["files"]
        if name == "receipts":
            files["receipts.py"] = "from coupons import rate\n\n__all__ = ['rate']\n"
        writes = [("write", {"path": path, "content": text}) for path, text in files.items()]
        return in_turn([*writes, *[bash("git add -A && git commit -m 'feat: taxes'")] * (name == "taxes")], messages)

    project.start()
    with scripted("pi", model, tmp_path) as (_, variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        answer = kernel("cleave", repo, "add-pricing", "--agent", "pi", "--yes")
    assert (answer.finding_ids, {(part["state"], part["tdd"]) for part in answer["parts"]}) == (
        [],
        {("joined", "proven")},
    )
    assert subprocess.run(["python", "-m", "pytest"], cwd=repo.path, capture_output=True).returncode == 0
    assert (repo.read(TASKS), project.branches) == (THREE.replace("[ ]", "[x]"), [])


def test_five_groups_are_built_ticked_and_cleaned_up_after_a_person_confirms(project, repo, monkeypatch):
    names = ("coupons", "taxes", "receipts", "refunds", "vouchers")
    project.start(pages(*names).replace("\n", "\r\n").encode())
    project.script(
        coupons={"files": page("coupons")["files"] | page("taxes")["files"]}, **{name: page(name) for name in names[2:]}
    )
    repo.git("switch", "main")
    repo.git("branch", "cleave/another-run/coupons")
    monkeypatch.setenv("GH_TOKEN", "a-secret-token")
    assert (project.run("cleave", "add-pricing").finding_ids, project.asked("*")) == (["cleave-unconfirmed"], [])
    answer = project.cleave()
    assert (answer.finding_ids, answer["tasks"], answer["branch"]) == ([], {"total": 5, "done": 5}, "feat/add-pricing")
    assert (repo.path / TASKS).read_bytes() == pages(*names).replace("\n", "\r\n").replace("[ ]", "[x]").encode()
    assert answer["steps"][:2] == ["Run `kernel review spec add-pricing`.", "Run /opsx:verify, then /opsx:archive."]
    assert (project.branches, repo.git("status", "--porcelain"), repo.git("worktree", "list").count("\n")) == (
        ["coupons"],
        "",
        0,
    )
    assert [path.name for path in Path(answer["record"]).iterdir()] == ["run.json"]
    [seen] = project.asked("build coupons")
    assert ("## Skills\n\ndocs" in seen["prompt"], "a-secret-token" in json.dumps(seen)) == (True, False)
    assert not Path(seen["env"]["PWD"]).is_relative_to(repo.path)


def test_the_proof_decides_a_failure_blocks_its_dependants_and_resume_goes_on(project, repo):
    vacuous = {"files": {"coupons.py": "RATE = 1\n", "tests/test_cart.py": TESTS + IDLE_TEST}, "say": "All done!"}
    strays = {"files": code("taxes")["files"] | {"NOTES.md": "x"}, "say": "I failed.", "exit": 1}
    project.start().script(coupons=[{}, vacuous, code("coupons")], taxes=strays, receipts=code("receipts"))
    answer = project.cleave()
    assert states(answer) == {"coupons": "failed", "taxes": "joined", "receipts": "blocked"}
    assert "since coupons is not joined" in answer.finding("cleave-prerequisite")["message"]
    assert "changed nothing" in answer.finding("cleave-child-failed")["message"]
    assert (answer["parts"][1]["outside_scope"], answer["tasks"]["done"]) == (["NOTES.md"], 1)
    assert (project.branches, "--resume" in answer["steps"][0]) == (["coupons", "joined", "taxes"], True)
    assert "tdd-never-red" in kernel("cleave", repo, "--resume").finding_ids
    assert kernel("cleave", repo, "--resume").outcome == "pass"
    assert "passes without your change" in project.asked("build coupons")[2]["prompt"]
    assert (len(project.asked("build taxes")), "coupons.py" in project.asked("build receipts")[0]["files"]) == (1, True)
    assert (repo.read(TASKS).count("[x]"), project.branches) == (3, [])


@pytest.mark.parametrize(
    ("flag", "shell"), [("--idle-timeout", "wait"), ("--timeout", "while echo busy; do sleep .1; done")]
)
def test_a_child_that_hangs_is_killed_with_its_children(project, tmp_path, flag, shell):
    project.start(pages("coupons")).script(
        coupons=page("coupons", shell=f"setsid sleep 60 & echo $! > {tmp_path}/pid; {shell}")
    )
    assert "killed" in project.cleave(flag, 2).finding("cleave-child-failed")["message"]
    assert is_gone(tmp_path / "pid")


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_killed_goes_on_and_leaves_no_agent_behind(project, repo, tmp_path, how):
    hangs = page("draft", shell=f"echo $$ > {tmp_path}/pid; exec sleep 60")
    project.start(pages("coupons", "taxes") + "Depends on Coupons").script(
        coupons=page("coupons"), taxes=[hangs, page("taxes")]
    )
    command = [*COMMAND, "cleave", "add-pricing", "--yes", "--command", project.command]
    with subprocess.Popen(command, cwd=repo.path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as first:
        while first.poll() is None and not ((tmp_path / "pid").exists() and (tmp_path / "pid").read_text()):
            time.sleep(0.05)
        assert kernel("cleave", repo, "--resume").finding_ids == ["cleave-unfinished"]
        os.kill(first.pid, how)
    assert project.cleave().finding_ids == ["cleave-unfinished"]
    assert kernel("cleave", repo, "--resume").outcome == "pass"
    assert (len(project.asked("build coupons")), is_gone(tmp_path / "pid"), repo.read("docs/draft.md")) == (
        1,
        True,
        "# draft\n",
    )


def test_a_conflict_is_found_by_a_trial_merge_and_goes_back_to_the_child(project, repo):
    def writes(text, **more):
        return {"files": {"docs/prices.md": text}, **more}

    project.start("## Coupons\n- [ ] a\n## Taxes\n- [ ] b\n")
    project.script(coupons=writes("a\n"), taxes=[writes("b\n", sleep=2), {}, writes("a and b\n")])
    assert project.cleave().finding_ids == ["cleave-conflict"]
    assert "conflict markers" in kernel("cleave", repo, "--resume").finding("cleave-child-failed")["message"]
    assert (kernel("cleave", repo, "--resume").outcome, repo.read("docs/prices.md")) == ("pass", "a and b\n")


def test_a_signature_that_one_child_changes_and_another_uses_is_a_mismatch(project):
    changes = {
        "cart.py": CART.replace("(prices):", "(prices, rate):").replace("sum(prices)", "sum(prices) * rate"),
        "tests/test_cart.py": TESTS.replace("30]) == 50", "30], 2) == 100"),
    }
    uses = feature("taxes")[1] | {"taxes.py": "from cart import total\n\n\ndef rate():\n    return total([5])\n"}
    project.start("## Coupons\n- [ ] a\n## Taxes\n- [ ] b\n").script(coupons={"files": changes}, taxes={"files": uses})
    assert "taxes.py uses total as (prices)" in project.cleave().finding("cleave-interface")["message"]


def test_reports_that_disagree_and_tasks_that_do_not_match_are_warnings(project, repo):
    project.start(pages("coupons") + "## Taxes\n<!-- scope: docs/taxes.md -->\n- [ ] Write the page\n").script(
        coupons=page(
            "coupons",
            say="DECISION: storage = Redis\nDECISION: rounding = half up\nASSUMPTION: money type = integer cents",
        ),
        taxes=page(
            "other",
            say="- **DECISION:** Storage = Postgres\nDECISION: money type = Decimal\nDECISION: rounding = Half up.",
            shell=f"sed -i 's/Write the page/Drop/' {repo.path / TASKS}",
        ),
    )
    answer = project.cleave()
    expected = [
        "cleave-out-of-scope",
        "cleave-decisions",
        "cleave-assumption",
        "cleave-unmapped",
        "cleave-tasks-disagree",
    ]
    assert (answer.outcome, [id for id in answer.finding_ids if id.startswith("cleave")]) == ("pass", expected)
    assert "1 tasks are still open" in answer["steps"][0]


def test_joined_work_that_fails_the_suite_does_not_land(project, repo):
    pins = {"tests/test_large.py": TESTS.replace("[20, 30]) == 50", "[200]) == 200")}
    project.start("## Coupons\n- [ ] a\n## Taxes\n- [ ] b\n").script(coupons={"files": HONEST}, taxes={"files": pins})
    head = repo.git("rev-parse", "HEAD")
    assert project.cleave().finding_ids == ["tdd-failing"]
    assert (repo.git("rev-parse", "HEAD"), "[x]" in repo.read(TASKS), len(project.branches)) == (head, False, 3)


def test_a_small_directive_is_not_split(project):
    assert (project.start().run("cleave", "Fix crash in parser.py").finding_ids, project.asked("*")) == (
        ["cleave-not-needed"],
        [],
    )


def test_run_record_version_1_opens_whole():
    folder = Path(__file__).with_name("version-1")
    stored, opened = json.loads((folder / "run.json").read_text()), CleaveRun.read(folder).model_dump(mode="json")

    def is_within(part, whole):
        if isinstance(part, dict):
            return all(is_within(value, whole[key]) for key, value in part.items())
        return (
            all(is_within(*pair) for pair in zip(part, whole, strict=True)) if isinstance(part, list) else part == whole
        )

    assert is_within(stored, opened)


def test_work_lands_only_on_its_own_branch_and_over_no_ignored_file(project, repo):
    project.start(pages("coupons"), {".gitignore": "local.md\n"})
    moves = f"git add -f docs/local.md; git -C {repo.path} switch -c fix/urgent"
    project.script(coupons={"files": {"docs/local.md": "Default.\n"}, "shell": moves})
    repo.write({"docs/local.md": "Mine.\n"})
    assert "moved away" in project.cleave().finding("cleave-not-landed")["message"]
    repo.git("switch", "feat/pricing")
    assert "local.md" in kernel("cleave", repo, "--resume").finding("cleave-not-landed")["output"]
    assert repo.read("docs/local.md") == "Mine.\n"
    assert (kernel("cleave", repo, "--abandon").outcome, project.branches) == ("pass", ["coupons", "joined"])
    assert kernel("cleave", repo, "--resume").finding_ids == ["cleave-no-run"]


def test_a_child_that_only_ticks_has_failed_and_one_that_a_person_ticks_is_skipped(project, repo):
    project.start(pages("coupons", "taxes"))
    project.script(coupons=page("coupons"), taxes={"shell": f"sed -i 's/\\[ ]/[x]/' {TASKS}"})
    assert states(project.cleave()) == {"coupons": "joined", "taxes": "failed"}
    repo.commit("docs: it needs no change", {TASKS: repo.read(TASKS).replace("[ ]", "[x]")})
    answer = kernel("cleave", repo, "--resume")
    assert (answer.outcome, states(answer)["taxes"]) == ("pass", "skipped")


def test_children_from_other_machines_join_though_each_merged_its_prerequisites_itself(project, repo, tmp_path):
    changes = {"coupons.py": "def rate(scale=1):\n    return 5 * scale\n", "tests/test_scale.py": SCALED}
    project.start(THREE.replace("depends on 1", "depends on 1 and 2"))
    project.script(coupons=code("coupons"), taxes=page("taxes"), receipts={"files": changes})
    origin = Repo(tmp_path / "origin", bare=True)
    repo.git("push", "--quiet", str(origin.path), "HEAD:main")
    for at, arguments in enumerate([*(("--child", id) for id in ("coupons", "taxes", "receipts")), ("--join",)]):
        project.repo = origin.clone(tmp_path / f"machine-{at}")
        answer = project.run("cleave", "add-pricing", *arguments)
        assert set(answer.finding_ids) <= {"cleave-out-of-scope", "cleave-task-open"}
    assert "scale" in origin.git("show", f"{answer['branch']}:coupons.py")


def test_an_agent_that_is_not_installed_is_named(project, repo, tmp_path, monkeypatch):
    project.start()
    (tmp_path / "only-git").mkdir()
    (tmp_path / "only-git/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "only-git"))
    assert kernel("cleave", repo, "add-pricing", "--agent", "pi", "--yes").finding_ids == ["agent-missing"]


def test_two_children_that_edit_different_ends_of_one_file_are_joined_with_a_note(project, repo):
    middle = "".join(f"Line {number}.\n" for number in range(9))
    project.start("## Coupons\n- [ ] a\n## Taxes\n- [ ] b\n", {"docs/prices.md": middle}).script(
        coupons={"files": {"docs/prices.md": f"Coupons.\n{middle}"}},
        taxes={"files": {"docs/prices.md": f"{middle}Taxes.\n"}},
    )
    assert "docs/prices.md" in project.cleave().finding("cleave-overlap")["message"]
    assert repo.read("docs/prices.md") == f"Coupons.\n{middle}Taxes.\n"


def test_a_child_is_told_of_a_function_that_no_test_runs(project, repo):
    files = code("coupons")["files"]
    spare = {"coupons.py": files["coupons.py"] + "\n\ndef doubled(amount):\n    return amount * 2\n"}
    project.start("## Coupons\n- [ ] Add coupons.py\n").script(coupons=[{"files": files | spare}, code("coupons")])
    assert "tdd-not-covered" in project.cleave().finding_ids
    assert kernel("cleave", repo, "--resume").outcome == "pass"
    assert "of doubled()" in project.asked("build coupons")[1]["prompt"]
