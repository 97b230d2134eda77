import pytest

from tests.support.repo import profile

pytestmark = pytest.mark.usefixtures("red_and_green_only")

PARENT, CHILD = "docs/parent", "docs/child"


@pytest.fixture
def stack(hosted, repo):
    """Two layers, of which the upper one rewrites a line of the lower."""
    hosted.start(profile(risk_patterns="legal/**"), PARENT)
    repo.commit("docs: start the guide", {"guide.md": "One.\n"})
    parent = hosted.propose({"guide.md": "Two.\n"}, "docs!: rewrite the guide", proven=False)
    repo.git("switch", "--quiet", "--create", CHILD)
    return parent, hosted.propose({"guide.md": "Three.\n"}, "docs: revise the guide", proven=False, base=PARENT)


def trunk_status(github, pull):
    return [each for each in github.statuses[github.head_of(pull)] if each["context"] == "kernel/main"][-1]


def push_to_parent(hosted, files):
    hosted.repo.git("switch", "--quiet", PARENT)
    hosted.repo.commit("docs: add a page", files)
    hosted.github.push(hosted.repo, PARENT)
    hosted.repo.git("switch", "--quiet", CHILD)


def test_nothing_merges_into_a_parent_that_has_merged(hosted, github, stack):
    parent, child = stack
    hosted.judge(child)
    github.merge(parent)
    assert (hosted.merge(child).finding_ids, child.merged) == (["base-merged"], None)
    assert hosted.judge(child).outcome == "blocked"


@pytest.mark.parametrize("method", ["squash", "rebase", "merge"])
@pytest.mark.parametrize("retargeted", [False, True], ids=["parent kept", "parent deleted"])
def test_sync_takes_a_merged_parent_in_with_no_conflict(hosted, github, stack, method, retargeted):
    parent, child = stack
    push_to_parent(hosted, {"late.md": "Added in review.\n"})
    github.merge(parent, method=method)
    child.base = "main" if retargeted else child.base
    assert (hosted.run("sync").outcome, child.base) == ("pass", "main")
    assert not hosted.run("sync")["updated"]
    hosted.judge(child)
    assert hosted.merge(child)["merged"]
    assert github.bare.git("log", "-1", "--format=%B", "main") == "docs: revise the guide (#2)"
    assert [github.bare.git("show", f"main:{name}.md") for name in ("guide", "late")] == ["Three.", "Added in review."]


@pytest.mark.parametrize("name", ["jira-12-guide", "support/1.x"])
def test_a_person_decides_whether_a_merged_branch_of_another_name_lives_on(hosted, github, repo, name):
    hosted.start(branch=name)
    github.merge(hosted.propose({"a.md": "A\n"}, "docs: add a", proven=False))
    repo.git("switch", "--quiet", "--create", CHILD)
    child = hosted.propose({"b.md": "B\n"}, "docs: add b", proven=False, base=name)
    assert (hosted.judge(child).outcome, hosted.run("sync")["updated"], child.base) == ("waiting", False, name)
    github.review(child, "reviewer")
    hosted.judge(child)
    assert hosted.merge(child)["merged"]
    assert hosted.judge(hosted.propose({"c.md": "C\n"}, "docs: add c", proven=False, base=name)).finding_ids == [
        "base-changed"
    ]


def test_a_parent_that_was_given_up_takes_no_more(hosted, stack):
    parent, child = stack
    parent.state = "closed"
    assert hosted.run("submit").finding_ids == hosted.judge(child).finding_ids == ["base-merged"]
    assert (hosted.run("sync", "--base", "main").outcome, child.base) == ("pass", "main")


@pytest.fixture
def top(hosted, repo, stack):
    repo.git("switch", "--quiet", "--create", "docs/grandchild")
    return hosted.propose({"guide.md": "Four.\n"}, "docs: polish the guide", proven=False, base=CHILD)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)], ids=["from the bottom", "the middle first"])
def test_sync_takes_two_squashed_parents_in(hosted, github, repo, stack, top, order):
    github.merge(stack[order[0]])
    if order[0] == 0:
        repo.git("switch", "--quiet", CHILD)
        hosted.run("sync")
        repo.git("switch", "--quiet", top.branch)
    github.merge(stack[order[1]])
    assert (hosted.run("sync").outcome, top.base, repo.read("guide.md")) == ("pass", "main", "Four.\n")


def test_the_bottom_layers_verdict_reaches_the_top(hosted, github, stack, top):
    hosted.judge(stack[0])
    assert trunk_status(github, top)["state"] == "success"
    github.label(stack[0], "risk:high", "reviewer")
    hosted.judge(stack[0])
    assert trunk_status(github, top)["state"] == "pending"


def test_submit_with_another_base_retargets_the_one_pull_request(hosted, github, stack):
    _, child = stack
    assert hosted.run("submit", "--base", "main")["pull_request"] == child.number
    assert (child.base, len(github.pulls)) == ("main", 2)


def test_a_layer_gets_its_trunks_status_only_with_every_layer_under_it(hosted, github, stack):
    parent, child = stack
    assert hosted.judge(child).outcome == "pass"
    assert trunk_status(github, child)["state"] == "success"

    push_to_parent(hosted, {"legal/terms.md": "# Terms\n"})
    hosted.run("sync")
    assert hosted.judge(child).outcome == "pass"
    assert "#1, which is under it, has not passed" in trunk_status(github, child)["description"]

    github.review(parent, "reviewer")
    hosted.judge(parent)
    assert trunk_status(github, child)["state"] == "success"


def test_a_layer_cannot_carry_what_its_parent_has_since_dropped(hosted, github, stack):
    _, child = stack
    push_to_parent(hosted, {"legal/terms.md": "# Terms\n"})
    hosted.run("sync")
    push_to_parent(hosted, {"legal/terms.md": None})
    hosted.judge(child)
    assert trunk_status(github, child)["state"] == "pending"


def test_githubs_own_stack_merges_from_the_bottom(hosted, github, stack):
    for layer, pull in enumerate(stack, 1):
        pull.layer = layer
        hosted.judge(pull)
    assert hosted.merge(stack[1]).finding_ids == ["merge-refused"]
    assert hosted.merge(stack[0])["commit"] == github.bare.git("rev-parse", "main")
