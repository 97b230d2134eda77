"""Plans in spec-kit's layout."""

import pytest

from tests.support.repo import kernel
from thin_kernel.cli.main import run

FILE = "specs/001-fees/tasks.md"
PHASES = """\
## Phase 1: Setup
- [ ] T001 Make src/fees.py
## Phase 2: Foundational (Blocking Prerequisites)
- [ ] T002 Make src/ledger.py
## Phase 3: User Story 1 - Caps (Priority: P1) \U0001f3af MVP
- [ ] T003 [US1] Cap the fee
## Phase 4: User Story 2 - Waivers (Priority: P2)
- [ ] T004 [P] [US2] Waive the fee
## Phase 5: Refunds
- [ ] T005 [US3] Refund the fee{task}
## Phase 6: Polish & Tidying
- [ ] T006 Tidy up

## Dependencies & Execution Order
{dependencies}

## Notes
- [P] means that no other task shares its files
"""
SIDE_BY_SIDE, IN_TURN = [[1], [2], [3, 4, 5], [6]], [[1], [2], [3], [4], [5], [6]]
THIRD_WAITS = [[1], [2], [3, 4], [5], [6]]


def plan(repo, text):
    repo.write({FILE: text})
    return kernel("plan", repo, FILE, "--max-children", 8)


def phases(dependencies="", task=""):
    return PHASES.format(dependencies=dependencies, task=task)


def waves(answer):
    groups = {child["id"]: child["groups"][0] for child in answer["children"]}
    return [[groups[id] for id in wave] for wave in answer["waves"]]


def test_stories_run_side_by_side_between_the_foundation_and_the_polish(repo):
    answer = plan(repo, phases())
    assert (waves(answer), answer["tasks"]["total"], answer.finding_ids) == (SIDE_BY_SIDE, 6, [])
    assert answer["children"][-1]["depends_on"] == ["user-story-1-caps", "user-story-2-waivers", "refunds"]


@pytest.mark.parametrize(
    ("dependencies", "expected"),
    [
        ("- **User Stories (Phase 3+)**: Each depends on Foundational being finished", SIDE_BY_SIDE),
        ("- **Foundation (Phase 2)**: Needs Setup - blocks every story", SIDE_BY_SIDE),
        ("- US3: Starts after Phase 2 - may reuse US1, but does not depend on US2", SIDE_BY_SIDE),
        ("- **Polish (Final Phase)**: Depends on all stories", SIDE_BY_SIDE),
        ("### Parallel work\n- US1 before US2, if there is one developer", SIDE_BY_SIDE),
        ("- **User Story 3 (P3)**: Depends on User Stories 1 and 2", THIRD_WAITS),
        ("- US3: Starts after Phase 2; extends US1 (its screen)", THIRD_WAITS),
        ("- T003-T004 must be finished before T005", THIRD_WAITS),
        ("### Refunds\n- Requires T004", THIRD_WAITS),
        ("| Story | Depends on |\n|---|---|\n| US2 | - |\n| US3 | US1 |", THIRD_WAITS),
        ("US1 \u2192 US2 \u2192 US3", IN_TURN),
        ("- US1 depends on US3", [[1], [2], [4, 5], [3], [6]]),
    ],
)
def test_the_dependencies_section_is_read(repo, dependencies, expected):
    answer = plan(repo, phases(dependencies))
    assert (waves(answer), answer.finding_ids) == (expected, [])


def test_a_task_that_depends_on_another_phases_task_makes_its_phase_wait(repo):
    assert waves(plan(repo, phases(task=" (depends on T002, T004)"))) == THIRD_WAITS


@pytest.mark.parametrize(
    ("dependencies", "line", "expected"),
    [
        ("- **US3**: Depends on the bank's sandbox", 15, SIDE_BY_SIDE),
        ("- US3 depends on T099", 15, SIDE_BY_SIDE),
        ("- Setup depends on US1", 15, SIDE_BY_SIDE),
        ("- **US3**: erst wenn US2 fertig ist", 15, THIRD_WAITS),
        ("```\nUS1\n |\nUS2\n |\nUS3\n```", 16, IN_TURN),
    ],
)
def test_a_line_that_is_not_understood_is_noted_and_keeps_the_files_order(repo, dependencies, line, expected):
    answer = plan(repo, phases(dependencies))
    assert (answer.outcome, waves(answer)) == ("pass", expected)
    assert answer.finding("plan-dependency-unread")["output"].startswith(f"{line}: ")


def test_a_line_that_is_not_understood_is_noted_in_an_openspec_file_too(repo):
    answer = plan(repo, "## 1. Fees\nDepends on: none\n- [ ] a\n## 2. Caps\n**Depends on:** the fee work\n- [ ] b\n")
    assert answer.finding("plan-dependency-unread")["output"] == "5: **Depends on:** the fee work"


def test_the_note_stays_out_of_a_form_that_a_program_reads(repo, capsys):
    repo.write({FILE: phases("- US3 depends on T099")})
    run(["plan", FILE, "--repo", str(repo.path), "--as", "matrix"])
    printed = capsys.readouterr()
    assert (printed.out.startswith('{"include"'), "plan-dependency-unread" in printed.err) == (True, True)


def test_an_annotation_replaces_a_phases_usual_place(repo):
    assert waves(plan(repo, phases(task="\n<!-- depends: 1 -->"))) == [[1], [2, 5], [3, 4], [6]]


def test_a_finished_phase_keeps_those_around_it_in_order(repo):
    assert waves(plan(repo, phases().replace("[ ] T002", "[x] T002"))) == [[1], [3, 4, 5], [6]]


def test_phases_that_are_no_stories_run_in_turn_unless_the_file_frees_them(repo):
    text = "## Tasks\n" + "".join(
        f"### Phase 3.{at}: {title}\n- [ ] T00{at} a\n"
        for at, title in enumerate(["Setup", "Server", "Client", "Rollout"], 1)
    )
    assert waves(plan(repo, text)) == [[1], [2], [3], [4]]
    freed = "## Dependencies\n- Server: depends on Setup\n- Phase 3.3 depends on Phase 3.1\n"
    assert waves(plan(repo, text + freed)) == [[1], [2, 3], [4]]


def test_a_label_in_place_of_a_box_is_a_task_only_with_an_id_of_its_own(repo):
    text = "## Phase 1: Fees\n- [ ] T001 a\n- [P] T002 b\n## Notes\n- [P] T001 and T002 share no file\n"
    assert [child["tasks"] for child in plan(repo, text)["children"]] == [["T001 a", "T002 b"]]


def test_no_break_spaces_count_as_spaces(repo):
    pasted = "## 1. Models\n- [ ] 1.1 Add the fee\n".replace(" ", "\u00a0")
    answer = plan(repo, f"{pasted}## 2. Billing\n- [ ] 2.1 Charge it (depends on 1.1)\n")
    assert answer["waves"] == [["models"], ["billing"]]
