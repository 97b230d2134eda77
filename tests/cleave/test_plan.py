import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.cleaving import CHANGE, TASKS, THREE
from tests.support.flows import Flows
from tests.support.repo import kernel, profile
from thin_kernel import graph
from thin_kernel.cleave.model import Child
from thin_kernel.cleave.split import merged
from thin_kernel.openspec.documents import Document
from thin_kernel.openspec.tasks import Tasks

REAL = """\
---
title: "- [ ] no task"
---
- [ ] Before any heading

## Notes
- [A](link) and - [ ] in a line

## Storage
+ [X] Done
  1. [~] Nested, and open
```
- [ ] An example
## Not a group
```

## Finished
* [x] All of it
"""
FOUR = (
    "## 1. Base\n- [ ] 1.1 a\n## 2. Storage Layer\n- [ ] 2.1 b\n"
    "## 3. Wiring\n- [ ] 3.1 c\n## 4. Docs{}\n- [ ] 4.1 d\n{}\n"
)


def plan(repo, text, *args, files=None):
    repo.write({TASKS: text} | (files or {}))
    return kernel("plan", repo, "add-pricing", *args)


def edges(answer):
    groups = {child["id"]: child["groups"][0] for child in answer["children"]}
    return {
        groups[child["id"]]: [groups[id] for id in child["depends_on"]]
        for child in answer["children"]
        if child["depends_on"]
    }


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_real_files_are_counted_and_ticked_with_no_other_byte_changed(repo, saved):
    answer = plan(repo, saved(REAL))
    assert (answer["tasks"], [child["groups"] for child in answer["children"]]) == ({"total": 4, "done": 2}, [[1], [2]])
    tasks = Tasks(Document.of(saved(REAL).decode()))
    ticked = REAL.replace("[ ] Before", "[x] Before").replace("[~]", "[x]")
    assert tasks.marked([box.line for box in tasks.boxes], done=True) == saved(ticked)


@pytest.mark.parametrize(
    ("heading", "prose", "expected"),
    [
        ("", "Group 4 depends on Groups 2 and 3", {4: [2, 3]}),
        ("", "## Order\nGroups 2\u20134 depend on Group 1.", {2: [1], 3: [1], 4: [1]}),
        (" (depends on 1 and 2)", "", {4: [1, 2]}),
        (" (after 3)", "", {4: [3]}),
        ("", "**Depends on:** 2. Storage Layer, 3. Wiring", {4: [2, 3]}),
        ("", "This depends on all above.", {4: [1, 2, 3]}),
        ("", "- [ ] Write it after the storage layer is done", {4: [2]}),
        ("", "It requires Group 3, and depends on 1.1", {4: [1, 3]}),
        ("", "Prerequisites: Groups 1 and 2. It requires Base images.", {4: [1, 2]}),
        ("", "<!-- depends: 1, 2 -->", {4: [1, 2]}),
        ("", "- [ ] Give up after 3 retries; it requires 2 approvals, depends on 3 services and requires wiring", {}),
        ("", "It does not depend on Group 2. It depends on Node 20.", {}),
    ],
)
def test_wording_makes_an_edge_only_when_it_names_a_group(repo, heading, prose, expected):
    assert edges(plan(repo, FOUR.format(heading, prose))) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FOUR.format("", "<!-- depends: 9 -->"), "'9'"),
        (FOUR.format("", "Depends on Group 7"), "'7'"),
        (FOUR.format(" (depends on 2)", "Group 2 depends on Group 4"), "wait for each other"),
        (THREE.encode("utf-16"), "not UTF-8"),
        (b"x" * (2**20 + 1), "limit"),
        (THREE + "<!-- tier: huge -->", "huge"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "bytes",
)
def test_a_plan_that_cannot_be_used_names_the_cause(repo, text, cause):
    assert cause in plan(repo, text).finding("plan-invalid")["message"]


def test_a_change_is_found_by_its_name_and_finished_groups_are_skipped(repo):
    plan(repo, THREE.replace("[ ] 1.1", "[x] 1.1"))
    answer = kernel("plan", repo, "Please add pricing to the shop")
    assert (answer["waves"], answer["tasks"]) == ([["taxes", "receipts"]], {"total": 3, "done": 1})
    assert "add-pricing" in kernel("plan", repo, "add pricing charts for owners").finding("plan-not-found")["message"]
    repo.write({"tasks.md": THREE})
    assert kernel("plan", repo, "tasks.md")["name"] == "tasks", "it must be the same in every clone"
    assert plan(repo, "# Soon\n").finding_ids == ["plan-empty"]


@given(st.data(), st.integers(1, 12), st.integers(1, 5))
def test_no_task_vanishes_from_a_plan_and_merging_makes_no_cycle(data, count, most):
    ids = data.draw(st.permutations([str(number) for number in range(count)]))
    needs = {id: data.draw(st.lists(st.sampled_from(ids[:at]), unique=True)) if at else [] for at, id in enumerate(ids)}
    groups = [Child(id=id, title=id, groups=[int(id)], tasks=[id], depends_on=needs[id]) for id in sorted(ids)]
    children = merged(groups, most)
    owner = {task: child for child in children for task in child.tasks}
    assert (sorted(task for child in children for task in child.tasks), len(children)) == (
        sorted(ids),
        min(most, count),
    )
    assert not graph.find_cycle({child.id: child.depends_on for child in children})
    assert all(owner[first].id in (owner[id].id, *owner[id].depends_on) for id in ids for first in needs[id])


def test_each_scenario_goes_to_a_child_by_the_first_rule_that_fits(repo):
    def spec(name, text):
        return f"## ADDED Requirements\n### Requirement: R\n#### Scenario: {name}\n- **WHEN** {text}\n"

    specs = {
        "relay/rbac": spec("Annotated", "taxes.py is read"),
        "levies": spec("Scoped", "`taxes.py` is read")
        + spec("Worded", "thermal printers jam")
        + spec("Stray", "it rains"),
    }
    text = THREE.replace("coupons.py", "coupons.py\n<!-- specs: relay -->") + "- [ ] Drive the thermal printer\n"
    answer = plan(repo, text, files={f"{CHANGE}/specs/{domain}/spec.md": each for domain, each in specs.items()})
    assert {each["name"]: (child["id"], each["by"]) for child in answer["children"] for each in child["scenarios"]} == {
        "Annotated": ("coupons", "annotation"),
        "Scoped": ("taxes", "scope"),
        "Worded": ("receipts", "words"),
        "Stray": ("receipts", "cross-cutting"),
    }
    assert answer["cross_cutting"] == 1


class Ollama(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"models": []}')


def test_the_tier_is_the_childs_own_then_local_then_its_skills_hint_then_the_default(repo, monkeypatch):
    text = (
        "## Own\n- [ ] a.rs\n<!-- tier: cheap -->\n## Hinted\n- [ ] Edit `b.rs` and b.md\n"
        "## Stated\n<!-- skills: oci, mine -->\n- [ ] c.rs\n## Plain\n- [ ] Think\n"
    )
    repo.commit("chore: start", profile(model_tiers="cheap = haiku, strong: opus, local=ollama/qwen:7b"))

    def children(*args):
        return [(each["skills"], each["tier"], each["model"]) for each in plan(repo, text, *args)["children"]]

    usual = [
        (["rust"], "cheap", "haiku"),
        (["rust", "docs"], "strong", "opus"),
        (["oci", "mine"], "standard", None),
        ([], "standard", None),
    ]
    with HTTPServer(("127.0.0.1", 0), Ollama) as server:
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert children() == usual
        assert [model for *_, model in children("--prefer-local")] == ["haiku", *["ollama/qwen:7b"] * 3]
    assert children("--prefer-local") == usual


def test_a_json_plan_is_validated_whoever_wrote_it(project, repo):
    children = [{"id": 1, "tasks": ["Edit a.py"]}, {"id": "b", "tasks": ["b"], "depends_on": [1]}]
    project.start().script(plan=[{"say": {"children": children}}, {"say": {"children": children[1:]}}, {}])
    answer = project.run("plan", "Build a till")
    assert (answer["waves"], answer["children"][0]["scope"]) == ([["1"], ["b"]], ["a.py"])
    assert (answer["matrix"]["include"][1], "n1 --> n2" in answer["mermaid"]) == ({"child": "b", "wave": 2}, True)
    assert kernel("plan", repo, answer["source"]).json == answer.json
    assert [project.run("plan", "Build a till").finding_ids for _ in range(2)] == [["plan-invalid"]] * 2
    repo.write({"plan.json": json.dumps({"children": [{"id": "../x", "tasks": ["a"]}]})})
    assert "children.0.id" in kernel("plan", repo, "plan.json").finding("plan-invalid")["message"]


def test_a_plan_becomes_a_flows_tasks_once(hosted, github, repo):
    flows = Flows(hosted)
    flow = flows.planned()
    repo.write({TASKS: THREE + "## 4. Tests\n- [ ] 4.1 More\n"})
    assert flows.run("plan", "add-pricing", "--flow", flow, role="developer").finding_ids == ["role-denied"]
    created = flows.must("plan", "add-pricing", "--flow", flow)["created"]
    assert flows.must("plan", "add-pricing", "--flow", flow)["created"] == created
    assert github.issues[created["receipts"]].blockers == [github.issues[created["coupons"]]]
    assert github.issues[created["group-4"]].title == "Tests for add-pricing"
