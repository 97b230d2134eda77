"""Flows walked by `Next` alone, in each role, with faults thrown in. `WALKS=50` tries more seeds."""

import os
import random
import re
import shlex
import shutil
import subprocess

import pytest

from tests.support.following import Ci, Follower, handed_to, next_in
from tests.support.surface import commands
from thin_kernel.roles import PRIMARY, may_run

pytestmark = pytest.mark.usefixtures("red_and_green_only")

COMMANDS = dict(commands())
MOST_STEPS = 120


def parsed(line):
    """A command's name and arguments. It must be whole: one that lacks a required flag does not parse."""
    words = shlex.split(line)[1:]
    name = next(name for count in (3, 2, 1) if (name := " ".join(words[:count])) in COMMANDS)
    arguments = words[len(name.split()) :]
    COMMANDS[name].make_context(name, list(arguments))
    return name, arguments


class Walk:
    def __init__(self, flows, flow, follower, seed=0, faults=()):
        self.flows, self.flow, self.github, self.follower = flows, flow, flows.github, follower
        self.random, self.faults, self.ci = random.Random(seed), list(faults), Ci(flows.hosted)
        self.role, self.ran, self.story, self.delegates = PRIMARY, [], [], bool(faults)
        self.is_to_be_cut, self.chance = False, 0.4

    def kernel(self, line):
        """Runs a command, and gives what it says to do next. No command that it names may be denied to its reader."""
        name, arguments = parsed(line)
        self.github.writes_left = 1 if self.is_to_be_cut else None
        answer = self.flows.run(name, *arguments, role=self.role)
        was_cut, self.github.writes_left = self.github.writes_left == 0, None
        self.ran.append(name)
        self.story.append(f"{self.role}$ {line}\n{answer.text}")
        if was_cut:
            self.is_to_be_cut = False
            return self.kernel(line)
        assert answer.outcome in ("pass", "waiting"), "\n".join(self.story)
        for next in re.findall(r"(?m)^ *Next:? +(.*)$", answer.text):
            for named in re.findall(r"`(kernel [^`]+)`", next):
                parsed(named)
                assert may_run((self.role == PRIMARY and handed_to(next)) or self.role, named[7:]), next
        return next_in(answer.text) if "Next" in answer.text and name != "flow complete" else self.status()

    def status(self):
        """What the primary agent does when a subagent reports back, and what its host does when it stops."""
        self.role = PRIMARY
        self.ci.run()
        return self.kernel(f"kernel flow status {self.flow}")

    def follow(self, next):
        if "Wait until" in next:
            self.ci.run()
        if self.role == PRIMARY and self.delegates and self.random.random() < 0.5:
            if task := re.search(r"In /.*`kernel (?:tdd \w+ --task|task submit) (\d+)", next):
                self.role = "developer"
                next = self.kernel(f"kernel task status {task[1]}")
            elif "kernel flow plan s" in next:
                self.role = "architect"
                next = self.kernel(f"kernel flow status {self.flow}")
        for line in self.follower.commands(next):
            if line.startswith("kernel"):
                self.role = handed_to(next) or self.role
                return self.status() if line.startswith("kernel flow status") else self.kernel(self.as_reviewed(line))
            subprocess.run(line, shell=True, check=True, capture_output=True)
        assert "eport back" in next, next
        return self.status()

    def as_reviewed(self, line):
        if line.startswith("kernel task review") and self.faults[:1] == [review_blocks]:
            self.faults.pop(0)
            return line.replace("--quality pass", "--quality block --notes 'Explain it.'")
        return line

    def to_the_end(self):
        """Gives the last `Next`: that the Flow is done, or that it waits for a person who does not answer."""
        next = self.status()
        for _ in range(MOST_STEPS):
            if self.faults and self.random.random() < self.chance and self.faults[0](self):
                self.story.append(f"Fault: {self.faults.pop(0).__name__}")
                next = self.status()
            if next == "Nothing to do." or (next.startswith("Stop and tell") and not self.person_answers(next)):
                return next
            next = self.status() if next.startswith("Stop and tell") else self.follow(next)
        raise AssertionError("\n".join(["It goes round in circles.", *self.story[-8:]]))

    def person_answers(self, next):
        if pull := re.search(r"/pull/(\d+) (has changed since|needs their approval)", next):
            return self.github.review(self.github.pulls[int(pull[1])], "reviewer")
        if task := re.search(r"has all the work of \S+/(\d+) already", next):
            return self.flows.says(int(task[1]), "/kernel cancel")
        return "need their confirmation" in next and self.flows.says(self.flow, "/kernel confirm")

    def a_pull(self):
        return self.random.choice(self.ci.open_pulls() or [None])


def review_blocks(walk):
    """`as_reviewed` brings this one about."""
    return False


def ci_fails(walk):
    if pull := walk.a_pull():
        walk.github.fail_job(pull, "lint", "E501 line too long")
    return pull


def changes_are_requested(walk):
    return (pull := walk.a_pull()) and walk.github.review(pull, "reviewer", "CHANGES_REQUESTED", "Explain it.")


def the_pull_request_is_closed(walk):
    if pull := walk.a_pull():
        pull.state = "closed"
    return pull


def it_becomes_a_draft(walk):
    if pull := walk.a_pull():
        pull.draft = True
    return pull


def a_person_pushes_to_it(walk):
    if pull := walk.a_pull():
        clone = walk.github.bare.clone(walk.flows.hosted.folder / "theirs", "--branch", pull.branch)
        clone.commit("docs: add a thought", {"docs/thought.md": "A thought.\n"})
        walk.github.push(clone, pull.branch)
    return pull


def a_worktree_is_deleted(walk):
    found = sorted(walk.flows.repo.path.glob(".worktree/*"))
    for folder in found:
        shutil.rmtree(folder)
    return found


def the_connection_is_cut(walk):
    walk.is_to_be_cut = True
    return True


def a_task_is_called_off(walk):
    tasks = [issue for issue in walk.github.issues[walk.flow].children if issue.state == "open"]
    return tasks and walk.flows.says(tasks[0].number, "/kernel cancel")


def the_base_edits_the_same_file(walk):
    """It adds the very file, so that a merge has no conflict."""
    if pull := walk.a_pull():
        clone = walk.github.bare.clone(walk.flows.hosted.folder / "base", "--branch", "main")
        paths = clone.git("diff", "--name-only", f"main...origin/{pull.branch}", "--", "*.md").split()
        clone.git("checkout", f"origin/{pull.branch}", "--", *paths[:1] or [".gitignore"])
        clone.commit("docs: add it here too")
        walk.github.push(clone, "main")
    return pull


FAULTS = [
    *(ci_fails, review_blocks, changes_are_requested, a_worktree_is_deleted, a_person_pushes_to_it),
    *(the_connection_is_cut, it_becomes_a_draft, a_task_is_called_off, the_pull_request_is_closed),
]


def two_criteria(flows):
    return flows.must("flow create", "Price orders", "--goal", "Fair prices.", "-c", "Rates", "-c", "Notes")["flow"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "3"))))
def test_a_flow_that_is_walked_by_next_alone_is_completed_whatever_goes_wrong(flows, github, seed):
    faults = FAULTS[seed::3] if seed < 3 else random.Random(seed).sample([*FAULTS, the_base_edits_the_same_file], 4)
    walk = Walk(flows, two_criteria(flows), Follower("docs", ("code", "kept", "docs")[seed % 3]), seed, faults)
    assert walk.to_the_end() == "Nothing to do.", "\n".join(walk.story[-6:])
    assert github.issues[walk.flow].state_reason == "completed"
    assert seed >= 3 or walk.faults == [], "each fault is met in one of the first three walks"


@pytest.mark.parametrize("faults", [[review_blocks, the_pull_request_is_closed], [the_base_edits_the_same_file]])
def test_work_that_was_dropped_or_has_arrived_by_another_way_is_no_dead_end(flows, flow, faults):
    walk = Walk(flows, flow, Follower("docs"), faults=faults)
    walk.chance = 1
    assert (walk.to_the_end(), walk.faults) == ("Nothing to do.", [])


def test_a_task_takes_five_commands(flows, flow):
    walk = Walk(flows, flow, Follower("kept"))
    assert walk.to_the_end() == "Nothing to do."
    own = [name for name in walk.ran if name.startswith(("task", "tdd")) and name != "task create"]
    assert own == ["task start", "tdd green", "task submit", "task review", "task merge"]


def test_a_task_that_fails_again_and_again_ends_with_a_person(flows, flow):
    walk = Walk(flows, flow, Follower("docs"), faults=[review_blocks] * 9)
    assert "its review still blocks after 3 rounds" in walk.to_the_end()
