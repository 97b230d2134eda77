"""What a person reads in the terminal during a Flow."""


def test_a_flow_s_status_lists_its_tasks_and_ends_with_the_next_step(flows, flow, github):
    first = flows.task("Round totals")
    flows.task("Show totals", "--after", first)
    assert flows.must("flow status").text.splitlines() == [
        "Flow     #1 Discounts for large orders",
        "Stage    tasks",
        f"Url      {github.url}/acme/shop/issues/1",
        "Agreed   by reviewer",
        "Plan     #2, merged",
        "Criteria 1. Large orders cost less",
        "#3       ready     Round totals (serves 1)",
        "#4       pending   Show totals (serves 1, after #3)",
        "Verdict  pass",
        "Next     Run `kernel task start 3`.",
    ]


def test_a_merged_task_shows_its_commit_and_what_the_gate_found(flows, flow):
    task = flows.task("Round totals")
    flows.reviewed(task)
    merged = flows.must("task merge", task)
    lines = merged.text.splitlines()
    assert lines[:2] == ["Task     #3", f"Commit   {merged['commit']}"]
    assert "Risk     low" in lines
    assert lines[-2] == "Verdict  pass"
