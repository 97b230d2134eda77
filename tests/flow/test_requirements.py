import pytest

from tests.support.flows import GOAL
from thin_kernel.records.brief import Brief, as_sections


def stage(flows):
    return flows.must("flow status")["stage"]


@pytest.mark.parametrize(
    ("arguments", "id"),
    [
        (("Task 001", *GOAL), "slug-meaningless"),
        (("Cart discounts", "--goal", " ", "-c", "It is less"), "brief-invalid"),
        (("Cart discounts", "--goal", "Less."), "brief-invalid"),
        (("Cart discounts", "--goal", "Less.", "-c", "x" * 401), "brief-invalid"),
    ],
)
def test_a_flow_needs_a_title_a_goal_and_criteria(flows, github, arguments, id):
    assert (flows.run("flow create", *arguments).finding_ids, github.issues) == ([id], {})


def test_the_same_flow_is_found_again_and_another_under_its_name_is_refused(flows, github):
    assert flows.draft() == flows.draft()
    assert flows.run("flow create", "Discounts for large orders!", *GOAL, "-c", "More").finding_ids == ["slug-taken"]
    assert flows.run("flow create", "Gift cards", *GOAL, login="outsider").finding_ids == ["github-denied"]
    assert len(github.issues) == 1


@pytest.mark.parametrize(
    "text", ["## Goal", "<!-- x", "1. a_b *c* `d\\*` \\", "``` [ ] &amp; | ::error::", "===", "é 日本"]
)
def test_peoples_text_stays_text(text):
    brief = Brief.read(as_sections(f"First\n{text}\nLast", [text, "Second"]))
    assert (brief.goal, brief.criteria) == (f"First\n\n{text}\n\nLast", (text, "Second"))


def test_only_a_writers_own_unedited_comment_confirms(flows, github):
    flow = flows.draft()
    flows.says(flow, "/kernel confirm", "outsider")
    flows.says(flow, "/kernel confirm", "helper[bot]")
    flows.says(flow, "Please say /kernel confirm")
    flows.says(flow, "/kernel confirm later, not yet")
    flows.says(flow, "Hmm").update(body="/kernel confirm", updated_at=github.now())
    digest = Brief.read(github.issues[flow].body).digest
    flows.says(
        flow, f'<!-- thin-kernel:answer {{"verb":"confirm","how":"terminal","digest":"{digest}"}} -->', "outsider"
    )
    for command in ("flow confirm", "flow plan start", "flow complete"):
        refused = flows.run(command, flow).finding("flow-unconfirmed")
        assert refused["outcome"] == "waiting"
        assert "/kernel" not in refused["next"]
    flows.says(flow, "/kernel confirm\r\nThanks.")
    assert flows.must("flow confirm")["confirmation"] == {"how": "comment", "by": "reviewer"}


def test_an_answer_at_a_terminal_is_recorded_as_the_weaker_kind(flows, github, person_at_the_terminal):
    flow = flows.draft()
    person_at_the_terminal()
    assert flows.must("flow confirm")["confirmation"] == {"how": "terminal", "by": None}
    assert "weaker" in github.issues[flow].comments[0]["body"]


def test_clarified_criteria_are_confirmed_again_and_new_scope_is_refused(flows, github):
    flow = flows.confirmed()
    github.issues[flow].body += "\n\n## Notes\n\nKeep me."
    assert flows.must("flow clarify", "-c", "Orders of 100 cost 10% less")["stage"] == "requirements"
    assert github.issues[flow].body.endswith("Keep me.")
    assert flows.run("flow plan start").finding_ids == ["flow-unconfirmed"]
    flows.says(flow, "/kernel confirm")
    flows.says(flow, "Looks good.")
    assert stage(flows) == "design"
    assert flows.run("flow clarify", "-c", "One", "-c", "Gift cards too").finding_ids == ["flow-new-scope"]
    assert flows.run("flow clarify", "--goal", "Rule the world.").finding_ids == ["flow-new-scope"]


def test_an_edit_on_github_voids_the_confirmation_and_a_tick_does_not(flows, github):
    issue = github.issues[flows.confirmed()]
    github.edit_issue(issue, body=issue.body.replace("[ ]", "[x]").replace("\n", "\r\n"))
    assert (stage(flows), flows.must("flow status")["criteria"]) == ("design", ["Large orders cost less"])
    github.edit_issue(issue, body=issue.body.replace("cost less", "are free"))
    assert stage(flows) == "requirements"
    flows.says(issue.number, "/kernel confirm")
    flows.must("flow confirm")
    flows.says(issue.number, "Later talk does not undo it.")
    assert stage(flows) == "design"


def test_a_second_agent_waits_for_a_person_and_one_answer_serves_once(flows):
    flow = flows.confirmed(agent="first")
    for agent in ("second", ""):
        assert flows.run("flow plan start", agent=agent).finding_ids == ["flow-taken"]
        assert flows.run("flow takeover", agent=agent).finding_ids == ["flow-taken"]
    flows.must("flow status", agent="second")
    flows.says(flow, "/kernel takeover")
    flows.must("flow takeover", agent="second")
    flows.must("flow plan start", agent="second")
    assert flows.run("flow takeover", agent="first").finding_ids == ["flow-taken"]


@pytest.mark.parametrize("command", ["flow status", "flow confirm", "flow cancel", "flow takeover", "task start"])
def test_an_older_tools_issue_is_named_and_left_alone(flows, github, command):
    issue = github.add_issue("Old", "author", "<!-- cabbage-flow-run:start -->\n{}", labels=["kernel:flow"])
    assert flows.run(command, issue.number).finding_ids == ["older-tool"]
    assert [request for request in github.requests if not request.startswith(("GET", "QUERY"))] == []


def test_what_is_no_flow_is_named(flows, github):
    assert flows.run("flow status").finding_ids == ["no-flow"]
    assert flows.run("flow status", 9).finding_ids == ["usage"]
    forged = github.add_issue("Forged", "outsider", github.issues[flows.draft()].body)
    assert flows.run("flow status", f"#{forged.number}").finding_ids == ["no-flow"]
    github.issues[1].body = github.issues[1].body.replace('"version": 1', '"version": 99')
    assert flows.run("flow status", 1).finding_ids == ["record-unreadable"]
