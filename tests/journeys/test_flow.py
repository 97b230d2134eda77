import pytest

from tests.support.flows import Flows
from tests.support.installed import install


@pytest.mark.thorough
def test_a_flow_goes_from_creation_to_close_through_the_installed_command(hosted, github, repo, tmp_path):
    flows = Flows(hosted, mutation_check="off")
    hosted.as_processes([install(tmp_path) / "kernel"])
    flows.planned()
    task = flows.task("Accept coupons")
    flows.develop(task, "coupons")
    assert flows.review(task, flows.submit(task, proven=True)).outcome == "pass"
    assert flows.must("task merge", task)["merged"]
    flows.catch_up()
    flows.must("flow complete", "--holds", "1: the suite shows it", role="goal-verify")
    assert {issue.state_reason for issue in github.issues.values()} == {"completed"}
    assert [line.partition(" (#")[0] for line in repo.git("log", "-2", "--format=%s").splitlines()] == [
        "feat: Accept coupons",
        "docs: plan Discounts for large orders",
    ]
    assert (len(repo.git("worktree", "list").splitlines()), repo.git("status", "--porcelain")) == (1, "")
