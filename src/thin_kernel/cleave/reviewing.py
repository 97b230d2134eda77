"""The review loop: a strong model reviews a copy, and a cheap one fixes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from thin_kernel.cleave import prompts
from thin_kernel.cleave.agent import Agent, AgentReply
from thin_kernel.cleave.planning import copy_of
from thin_kernel.cleave.verdicts import Reviewed, ReviewLimits, Round, decide, read_round
from thin_kernel.git.repository import Repository
from thin_kernel.tdd.progress import Progress

Fix = Callable[[str, str | None], str]
"""Has a model mend the work by a prompt, and gives the new head. It raises a Refusal for a fix that breaks it."""


@dataclass(frozen=True)
class Reviewer:
    """`on_round` is told the number of each round of the loop, once its review is about to begin."""

    repo: Repository
    agent: Agent
    limits: ReviewLimits
    models: Mapping[str, str]
    progress: Progress
    on_round: Callable[[int], None] = lambda _: None

    def ask(self, prompt: str, head: str) -> AgentReply:
        with copy_of(self.repo, head) as folder:
            variables = {"KERNEL_ROLE": "reviewer", "KERNEL_PURPOSE": "review"}
            return self.agent.ask(prompt, folder, self.models.get(self.limits.review_tier), self.progress, variables)

    def once(self, purpose: str, base: str, head: str, last: Round | None = None) -> Round | None:
        """Ask for one review. Give None when the answer cannot be read."""
        self.progress("reviewing")
        diff = self.repo.run("diff", "--no-ext-diff", "--no-color", base, head, "--").decode(errors="replace")
        answer = self.ask(prompts.to_review(purpose, base, diff, list(map(str, last.findings if last else ()))), head)
        return None if answer.fault else read_round(head, answer.json_with("verdict"))

    def loop(self, purpose: str, base: str, head: str, fix: Fix, kept: Reviewed) -> str:
        """Review and fix in turns, and give the head that was last reviewed. `kept` is updated after each round."""
        history: list[Round] = []
        while True:
            self.on_round(kept.rounds + 1)
            found = self.once(purpose, base, head, history[-1] if history else None)
            kept.rounds += 1
            if found is None:
                kept.decision, kept.reason = "escalated", "the review could not be read"
                return head
            history.append(found)
            kept.history.append(found)
            if ending := decide(history, self.limits):
                kept.decision, kept.reason = ending
                return head
            kept.decision, kept.reason = "escalated", "a fix did not hold"
            self.progress("fixing what the review found")
            serious = [each for each in found.findings if each.severity != "nit"] or found.findings
            head = fix(prompts.to_fix(map(str, serious)), self.models.get(self.limits.fix_tier))
