from tests.support.flows import Flows
from tests.support.installed import install


def test_a_flow_of_three_tasks_goes_from_creation_to_close_through_the_installed_command(
    hosted, github, repo, tmp_path
):
    flows = Flows(hosted, mutation_check="off")
    hosted.as_processes([install(tmp_path) / "kernel"])

    def stage():
        return flows.must("flow status")["stage"]

    def deliver(task, pull):
        assert flows.review(task, pull).outcome == "pass"
        assert flows.must("task merge", task)["merged"]

    flow = flows.draft()
    assert stage() == "requirements"
    flows.says(flow, "/kernel confirm")
    assert stage() == "design"
    flows.plan(flow)
    flows.must("flow plan merge")
    coupons, taxes = flows.task("Accept coupons"), flows.task("Charge taxes")
    receipts = flows.task("Print receipts", "--after", coupons)
    assert (stage(), flows.offered()) == ("tasks", [coupons, taxes])

    flows.develop(coupons, "coupons")
    flows.develop(taxes, "taxes")
    assert (stage(), flows.offered()) == ("code", [])
    for task, pull in [(task, flows.submit(task, proven=True)) for task in (coupons, taxes)]:
        deliver(task, pull)
    assert flows.offered() == [receipts]
    flows.develop(
        receipts, "receipts", code={"receipts.py": "import coupons\n\n\ndef rate():\n    return coupons.rate()\n"}
    )
    deliver(receipts, flows.submit(receipts, proven=True))

    assert stage() == "review"
    flows.catch_up()
    flows.must("flow complete", "--holds", "1: the suite shows it", role="goal-verify")
    assert {issue.state_reason for issue in github.issues.values()} == {"completed"}
    assert [line.partition(" (#")[0] for line in repo.git("log", "-4", "--format=%s").splitlines()] == [
        "feat: Print receipts",
        "feat: Charge taxes",
        "feat: Accept coupons",
        "docs: plan Discounts for large orders",
    ]
    assert (len(repo.git("worktree", "list").splitlines()), repo.git("status", "--porcelain")) == (1, "")
