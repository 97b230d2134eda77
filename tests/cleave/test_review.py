import pytest

from tests.support.cleaving import CHANGE, TASKS, THREE, page, pages, states
from tests.support.repo import kernel, profile
from thin_kernel.cleave.verdicts import ReviewLimits, Round, decide


def found(severity, message="The total overflows", **more):
    return {"severity": severity, "message": message, **more}


def review(*findings, verdict="APPROVE"):
    return {"verdict": verdict, "findings": list(findings)}


OTHERS = ["A lock is never released", "Dates lose their zone"]
CRITICALS = [review(found("critical", message)) for message in ("The total overflows", *OTHERS)]


@pytest.mark.parametrize(
    ("rounds", "limits", "decision"),
    [
        ([review(found("NIT"))], {}, "accepted"),
        ([review(found("warning"))], {}, None),
        ([review(found("warning"))] * 2, {}, "accepted"),
        ([review(found("warning"))], {"warning_fixes": 0}, "accepted"),
        (CRITICALS[:2], {}, None),
        (CRITICALS, {}, "escalated"),
        (CRITICALS, {"critical_fixes": 3}, None),
        ([review(found("critical", category="Security"))], {}, "escalated"),
        ([review(found("critical", category="security"))], {"escalates_security": False}, None),
        ([review(found("nit"), verdict="REJECT")], {}, None),
        ([review(found("nit"), verdict="REJECT")] * 2, {}, "escalated"),
        (
            [
                review(found("critical", "SQL injection in the query builder")),
                review(found("critical", "Building queries allows injecting SQL")),
            ],
            {},
            "escalated",
        ),
        (
            [
                review(found("critical", text, path="a.py", line=3))
                for text in ("总价计算会溢出", "缺少对空购物车的测试")
            ],
            {},
            None,
        ),
        ([review(found("critical", text)) for text in ("总价计算会溢出", "计算总价时会溢出")], {}, "escalated"),
        ([CRITICALS[0], review(found("critical"), found("critical", OTHERS[0]))], {}, None),
        ([CRITICALS[0], review(found("critical"), found("critical", OTHERS[0]))], {"churn": 0.4}, "escalated"),
    ],
)
def test_what_the_loop_does_after_each_round(rounds, limits, decision):
    ending = decide([Round(head="a", **each) for each in rounds], ReviewLimits(**limits))
    assert (ending and ending[0]) == decision


def test_a_strong_model_reviews_a_cheap_one_fixes_and_the_history_is_kept(project, repo):
    project.start(pages("coupons"), profile(model_tiers="cheap=small, strong=large"))
    rounds = [{"say": review(found("warning")), "files": {"meddled.md": ""}}, {"say": review(found("nit"))}]
    project.script(coupons=page("coupons"), review=rounds, fix_coupons={"files": {"docs/coupons.md": "Mended.\n"}})
    kept = project.cleave("--review")["parts"][0]["review"]
    assert (kept["decision"], kept["reason"], kept["rounds"], len(kept["history"])) == ("accepted", "only nits", 2, 2)
    assert [project.asked(key)[0]["model"] for key in ("review", "fix coupons")] == ["large", "small"]
    assert (repo.read("docs/coupons.md"), (repo.path / "meddled.md").exists()) == ("Mended.\n", False)


@pytest.mark.parametrize("said", ["Looks good to me!", review(found("blocker")), {"findings": []}])
def test_an_unreadable_review_is_escalated_to_a_person(project, repo, said):
    project.start(pages("coupons")).script(coupons=page("coupons"), review={"say": said})
    answer = project.cleave("--review")
    assert (answer.outcome, states(answer)) == ("waiting", {"coupons": "escalated"})
    assert "--accept coupons" in answer.finding("cleave-escalated")["next"]
    assert states(kernel("cleave", repo, "--resume", "--accept", "coupons")) == {"coupons": "joined"}


def test_a_review_of_a_diff_changes_nothing(project, repo):
    project.start().script(
        review=[{"say": review(found("critical", axis="specification")), "files": {"cart.py": ""}}, {}]
    )
    repo.commit("docs: explain", page("coupons")["files"])
    answer = project.run("review diff")
    assert (answer.outcome, answer["review"]["specification"], repo.git("status", "--porcelain")) == (
        "blocked",
        "block",
        "",
    )
    assert answer.finding("review-finding")["message"] == "critical: The total overflows"
    assert "+# coupons" in project.asked("review")[0]["prompt"]
    assert project.run("review diff").finding_ids == ["review-unreadable"]


def test_a_review_of_a_run_fixes_what_it_can_and_reopens_what_it_cannot(project, repo):
    unmet = review(found("critical", "taxes.py is missing"))
    project.start().script(review=[{"say": review(found("warning"))}, {"say": unmet}], fix=page("mended"))
    repo.commit("docs: tick", {TASKS: THREE.replace("[ ]", "[x]")})
    answer = project.run("review cleave")
    assert (answer.outcome, answer["decision"], answer["reopened"]) == ("blocked", "escalated", ["2.1 Add taxes.py"])
    assert repo.git("log", "-1", "--format=%s") == "fix: mend what the review found"
    assert "taxes.py is missing" in repo.read(f"{CHANGE}/design.md")


def test_a_partial_review_of_a_spec_reopens_tasks_and_leaves_a_note(project, repo):
    spec = "".join(f"#### Scenario: {name}\nWhen `{name}.py` runs\n" for name in ("coupons", "taxes", "receipts"))
    done = THREE.replace("[ ]", "[x]")
    project.start(done, {f"{CHANGE}/specs/prices/spec.md": spec, f"{CHANGE}/design.md": "# Mine"})
    results = [{"number": 1, "result": "PASS"}, {"number": 2, "result": "fail", "reason": "No rate"}]
    project.script(review={"say": {"scenarios": results}})
    answer = project.run("review spec")
    assert (answer["result"], [each["result"] for each in answer["scenarios"]]) == (
        "partial",
        ["pass", "fail", "unclear"],
    )
    assert answer.finding("review-scenario")["message"] == "prices: taxes (fail): No rate"
    assert repo.read(TASKS) == THREE.replace("[ ] 1.1", "[x] 1.1")
    project.run("review spec")
    assert repo.read(f"{CHANGE}/design.md").startswith("# Mine\n\n## Spec review\n\n- prices: taxes (fail): No rate\n")
    assert repo.read(f"{CHANGE}/design.md").count("Spec review") == 1


def test_a_resumed_run_can_be_reviewed_and_a_fix_that_fails_leaves_the_proven_work_to_accept(project, repo):
    project.start(pages("coupons"))
    project.script(
        coupons=[{}, page("coupons")],
        review={"say": review(found("warning", line="10-12"))},
        fix_coupons={"shell": "rm docs/coupons.md"},
    )
    project.cleave()
    assert states(kernel("cleave", repo, "--resume", "--review")) == {"coupons": "escalated"}
    assert (kernel("cleave", repo, "--resume", "--accept", "coupons").outcome, repo.read("docs/coupons.md")) == (
        "pass",
        "# coupons\n",
    )
