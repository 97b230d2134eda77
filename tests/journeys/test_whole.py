"""A maintainer, an agent and a release manager, through the real workflows under act."""

import re
import shlex

from tests.support.flows import BLOCKS, GOAL
from tests.support.releasing import PUBLISH, PUBLISH_PATH
from tests.support.repo import Repo
from tests.support.stacks import UNITTEST

CHANGE = UNITTEST.change()
CODE, TESTS = ({path: CHANGE[path]} for path in (UNITTEST.code_path, UNITTEST.test_path))
VERIFYING = PUBLISH.replace("    uses:", "    permissions: {contents: read, pull-requests: read}\n    uses:")


class Agent:
    """It gets past a refusal by its `next` alone."""

    def __init__(self, hosted):
        self.hosted, self.next = hosted, ""

    def runs(self, command, *args, role=""):
        answer = self.hosted.run(command, *args, variables={"KERNEL_ROLE": role, "KERNEL_AGENT": "one"})
        stopping = [each for each in answer["findings"] if each["outcome"] != "note"]
        self.next = stopping[0]["next"] if stopping else answer.json.get("next")
        return answer

    def is_refused(self, id, *command, **options):
        assert id in self.runs(*command, **options).finding_ids

    def follows(self, *more, outcome="pass"):
        """Runs the kernel command that it was told to, in the role that it was told to hand it to."""
        words = shlex.split(re.search(r"`kernel ([^`]+)`", self.next)[1])
        role = re.search(r"the ([\w-]+) agent", self.next)
        count = next((at for at, word in enumerate(words) if not word.isalpha() or word.isupper()), len(words))
        answer = self.runs(" ".join(words[:count]), *words[count:], *more, role=role[1] if role else "")
        assert answer.outcome == outcome, answer.json
        return answer

    def tells_a_person(self):
        assert self.next.startswith("Stop and tell a person")


def adopts(hosted, github, repo, actions):
    repo.git(
        "tag", "v1.0.0", repo.commit("chore: start", UNITTEST.base | {"VERSION": "1.0.0\n", PUBLISH_PATH: VERIFYING})
    )
    repo.commit("Explain the shop", {"README.md": "# Shop\n"})
    repo.commit("Mind the cart", {UNITTEST.code_path: f"{UNITTEST.base[UNITTEST.code_path]}# Mind it.\n"})
    github.push(repo, "main", "v1.0.0")
    assert hosted.run("replay")["totals"]["pass"] == 2
    hosted.run("setup", "--yes", "--pr", "--auto-merge", "--uses", "OWNER/thin-kernel@v1")
    catch_up(repo, github, github.merge(github.pulls[1]))

    repo.git("switch", "--quiet", "--create", hosted.run("slug", "Welcome shoppers", "--type", "docs")["branch"])
    repo.commit("docs: welcome shoppers", {"README.md": "# Shop\n\nWelcome.\n"})
    pull = github.pulls[hosted.run("submit", "--auto-merge")["pull_request"]]
    actions.pull_request(pull)
    assert pull.merged, actions.log
    assert hosted.run("setup", "--apply-ruleset", login="admin")["ruleset_applied"]
    catch_up(repo, github, pull.merged)
    assert hosted.run("doctor")["release_ready"]


def catch_up(repo, github, commit):
    repo.git("fetch", "--quiet", str(github.bare.path), "main:refs/remotes/origin/main")
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--ff-only", commit)


def plans(agent, github, actions):
    agent.is_refused("slug-meaningless", "flow create", "Task 1", *GOAL)
    flow = agent.runs("flow create", "Discounts for large orders", *GOAL)["flow"]
    agent.is_refused("flow-unconfirmed", "flow plan start")
    agent.tells_a_person()
    github.comment(github.issues[flow], "reviewer", "/kernel confirm")

    agent.is_refused("plan-not-merged", "task create", "Discount the total", "-c", "200 costs 180")
    worktree = Repo(agent.follows()["worktree"])
    worktree.commit("docs: plan discounts", {"docs/prd.md": "# Discounts\n", "rates.py": "RATE = 10\n"})
    agent.is_refused("plan-not-documents", "flow plan submit")
    worktree.commit("docs: leave the code to a Task", {"rates.py": None})
    pull = github.pulls[agent.runs("flow plan submit")["pull_request"]]
    actions.pull_request(pull)
    agent.follows()


def builds(agent, hosted, github, repo, actions):
    first = agent.runs("task create", "Discount the total", "-c", "200 costs 180")["task"]
    second = agent.runs("task create", "Print the discount", "-c", "It shows", "--after", first)["task"]
    agent.is_refused("task-prerequisites", "task start", second)
    agent.follows()
    hosted.repo = worktree = Repo(agent.follows()["worktree"])

    worktree.commit("feat: discount the total", CODE)
    agent.is_refused("checkpoint-not-red", "tdd red")
    worktree.commit("test: show the discount", TESTS)
    agent.is_refused("task-branch", "submit")
    assert "task-uncovered" in agent.follows(outcome="blocked").finding_ids
    agent.follows()
    agent.is_refused("role-denied", "task submit", role="developer")
    pull = github.pulls[agent.runs("task submit")["pull_request"]]

    agent.is_refused("review-too-early", "task review", "--head", github.head_of(pull), *BLOCKS, role="reviewer")
    actions.pull_request(pull)
    assert (github.status_of(pull), pull.merged) == ("pending", None), actions.log
    agent.is_refused("task-unreviewed", "task merge")
    agent.follows()
    actions.commented(pull, pull.comments[-1])
    assert (bool(pull.merged), github.issues[first].state) == (True, "closed"), actions.log

    hosted.repo = repo
    worktree.write({"notes.txt": "Mine."})
    agent.runs("flow status")
    assert agent.follows(outcome="blocked").finding_ids == ["worktree-dirty"]
    worktree.write({"notes.txt": None})
    agent.follows()
    agent.is_refused("flow-unfinished", "flow complete")
    agent.runs("task cancel", second)
    agent.is_refused("flow-wrong-commit", "flow complete", "--holds", "1: seen", role="goal-verify")
    catch_up(repo, github, pull.merged)
    assert agent.runs("flow complete", "--holds", "1: 200 cost 180", role="goal-verify")["stage"] == "done"


def releases(github, repo, actions):
    unclassified = repo.git("log", "--grep=Mind the cart", "--format=%h")
    actions.dispatch("kernel-release.yml")
    assert ("release-unclassified" in actions.log, unclassified in actions.log) == (True, True), actions.log
    actions.dispatch("kernel-release.yml", classify=f"{unclassified}=chore")
    pull = github.pulls[max(github.pulls)]
    github.review(pull, "reviewer")
    actions.pull_request(pull)
    assert (github.status_of(pull), pull.merged) == ("success", None), actions.log
    commit = github.merge(pull)
    actions.pull_request(pull, "closed")
    actions.join()
    assert "v1.1.0: released" in actions.log, actions.log
    assert github.bare.git("rev-parse", "v1.1.0^{commit}") == commit
    assert all(
        text in github.bare.git("show", "v1.1.0:CHANGELOG.md") for text in ("Discount the total", "Explain the shop")
    )


def test_from_adoption_through_a_flow_to_a_release(hosted, github, repo, actions):
    agent = Agent(hosted)
    adopts(hosted, github, repo, actions)
    plans(agent, github, actions)
    builds(agent, hosted, github, repo, actions)
    releases(github, repo, actions)
