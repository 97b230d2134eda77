"""A project on the fake GitHub in which a Flow is taken forward, one step at a time."""

import itertools

from tests.support.repo import Repo, profile
from tests.support.shop import SHOP

GOAL = ("--goal", "Reward large orders.", "-c", "Large orders cost less")
PASSES = ("--specification", "pass", "--quality", "pass")
BLOCKS = ("--specification", "pass", "--quality", "block", "--notes", "Name the rate.")
PLAN = {"docs/prd.md": "# PRD\n\n## Out of scope\n\nTaxes.\n\n## Design\n\nOne function.\n"}


def feature(name):
    """A module, and its test."""
    return {f"{name}.py": "def rate():\n    return 5\n"}, {
        f"tests/test_{name}.py": f"from {name} import rate\n\n\ndef test_rate():\n    assert rate() == 5\n"
    }


class Flows:
    def __init__(self, hosted, **settings):
        self.hosted, self.github, self.repo = hosted, hosted.github, hosted.repo
        self.repo.commit("chore: start", SHOP | (profile(**settings) if settings else {}))
        self.github.push(self.repo, "main")

    def run(self, command, *args, role="", agent="", **options):
        return self.hosted.run(command, *args, variables={"KERNEL_ROLE": role, "KERNEL_AGENT": agent}, **options)

    def must(self, command, *args, **options):
        answer = self.run(command, *args, **options)
        assert answer.outcome == "pass", answer.json
        return answer

    def says(self, number, body, login="reviewer"):
        return self.github.comment(self.github.issues[number], login, body)

    def draft(self, title="Discounts for large orders", **options):
        return self.must("flow create", title, *GOAL, **options)["flow"]

    def confirmed(self, **options):
        flow = self.draft(**options)
        self.says(flow, "/kernel confirm")
        return flow

    def plan(self, flow, *args, files=None):
        """Submits it, and has it judged."""
        worktree = Repo(self.must("flow plan start", flow)["worktree"])
        worktree.commit("docs: write the PRD", files or {f"docs/prd-{flow}.md": PLAN["docs/prd.md"]})
        pull = self.github.pulls[self.run("flow plan submit", flow, *args)["pull_request"]]
        self.hosted.judge(pull)
        return pull

    def planned(self, **options):
        flow = self.confirmed(**options)
        self.plan(flow)
        self.must("flow plan merge", flow)
        return flow

    def task(self, title, *args):
        return self.must("task create", title, "-c", f"{title} works", *args)["task"]

    def start(self, task):
        return Repo(self.must("task start", task)["worktree"])

    def develop(self, task, name, *, code=None, tests=None):
        worktree = self.start(task)
        worktree.write((tests or feature(name)[1]) | (code or feature(name)[0]))
        self.must("tdd green", "--task", task, role="developer")
        worktree.commit(f"feat: add {name}")
        return worktree

    def document(self, task):
        """Work that needs no test run, for the rules that are not about tests."""
        worktree = self.start(task)
        worktree.commit("docs: explain it", {f"docs/{task}.md": f"{next(self.github.ids)}\n"})
        return worktree

    def submit(self, task, *, proven=False, judged=True):
        pull = self.github.pulls[self.must("task submit", task)["pull_request"]]
        if proven:
            self.hosted.prove(pull)
        if judged:
            self.hosted.judge(pull)
        return pull

    def review(self, task, pull, verdict=PASSES):
        return self.run("task review", task, "--head", self.github.head_of(pull), *verdict, role="reviewer")

    def reviewed(self, task):
        self.document(task)
        pull = self.submit(task)
        assert self.review(task, pull).outcome == "pass"
        return pull

    def deliver(self, task):
        self.reviewed(task)
        self.must("task merge", task)

    def catch_up(self):
        self.repo.git("fetch", "--quiet", str(self.github.bare.path), "main")
        self.repo.git("merge", "--quiet", "--ff-only", "FETCH_HEAD")

    def states(self):
        return [task["state"] for task in self.must("flow status")["tasks"]]

    def offered(self):
        return [task["task"] for task in self.must("task next")["tasks"]]

    def interrupted(self, command, *args, **options):
        """Cuts it off after its first write, and runs it again, until a run has nothing left to write."""
        for cuts in itertools.count():
            self.github.writes_left = 1
            answer = self.run(command, *args, **options)
            was_cut, self.github.writes_left = self.github.writes_left == 0, None
            if not was_cut:
                assert (answer.outcome, cuts > 0) == ("pass", True), answer.json
                return answer
            assert cuts < 12
        raise AssertionError
