"""A child whose work keeps behaviour. The kernel commits it as `refactor:`, if the proof bears that out."""

import re
from dataclasses import replace

from thin_kernel.cleave.model import Child
from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.gate.check import Prover
from thin_kernel.gate.policy import Policy
from thin_kernel.git.history import log
from thin_kernel.git.repository import Repository
from thin_kernel.git.snapshot import with_identity
from thin_kernel.render.text import one_line
from thin_kernel.tdd.analysis import WAIVER_TRAILER, analyse
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.decision import Proof, decide

_WORDING = re.compile(
    r"(?i)\b(?:refactor|restructur|reorgani[sz]|renam|simplif|tid[yi]|deduplicat|consolidat|clean(?:ing)?[ -]?up)"
    r"|\A[^a-z]*(?:\[\w+\] )*(?:extract|inline|move|split)\b"
)


def subject_for(child: Child, type: str) -> str:
    """Give the subject under which the kernel commits what a child's agent left uncommitted."""
    return f"{type}: {one_line(child.title)[:200]}".strip()


def is_worded_as_a_refactor(child: Child) -> bool:
    """Say whether the plan asks for a refactor: in the title of each of a child's groups, or in half of its tasks."""
    tasks = [task for task in child.tasks if _WORDING.search(re.sub(r"\AT\d+|\S+[./]\S+", "", task))]
    return all(map(_WORDING.search, child.title.split("; "))) or 2 * len(tasks) >= len(child.tasks)


def as_a_refactor(repo: Repository, child: Child, start: str, head: str) -> str:
    """Copy a child's commits with `refactor:` in place of the kernel's `feat:`, and give the copy's head.

    The agent's own subjects stay, every tree stays, and no branch moves.
    """
    copies: dict[str, str] = {}
    for commit in reversed(log(repo, f"{start}..{head}")):
        is_the_kernels = commit.message.text.strip() == subject_for(child, "feat")
        if is_the_kernels or copies.keys() & {*commit.parents}:
            author = repo.text("log", "-1", "--format=%an%n%ae%n%aI", commit.sha).split("\n")
            variables = dict(zip(("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE"), author, strict=True))
            writer = replace(repo, variables={**with_identity(repo).variables, **variables})
            parents = [word for parent in commit.parents for word in ("-p", copies.get(parent, parent))]
            message = f"{subject_for(child, 'refactor')}\n" if is_the_kernels else commit.message.text
            copies[commit.sha] = writer.text(
                "commit-tree", "--no-gpg-sign", *parents, commit.tree, stdin=message.encode()
            )
    return copies.get(head, head)


def with_every_mutant(prove: Prover) -> Prover:
    """Measure as the mode `relaxed` does, which goes on after the first mutant is killed. The Profile still decides."""

    def prove_thoroughly(change: Change, policy: Policy) -> Proof:
        profile = policy.settings.profile
        relaxed = replace(policy.settings, profile=profile.model_copy(update={"tdd_default_mode": "relaxed"}))
        evidence = prove(change, replace(policy, settings=relaxed, proposed=None)).evidence
        assert evidence
        return decide(analyse(change), evidence, profile)

    return prove_thoroughly


def unchecked_code(proof: Proof) -> Finding | None:
    """Find changed code that no test would miss. New behaviour could hide there, so it is not called a refactor."""
    functions = [each for each in proof.functions if proof.result == "preserved" and each.state != "exempt"]
    unrun = [f"{each.changed.path}:{line}" for each in functions for line in each.measure.uncovered]
    survivors = [
        f"{each.changed.path}:{mutant.line} `{mutant.before}` -> `{mutant.after}`"
        for each in functions
        for mutant in each.measure.survivors
    ]
    if not (unrun or survivors):
        return None
    seen = f"no test runs {listed(unrun, 20)}" if unrun else f"tests still pass with {listed(survivors, 10)}"
    # A child's next try is given the message alone.
    remedy = f"Test that code. If no test can, commit with the trailer `{WAIVER_TRAILER}: <reason>`."
    id = catalogue.TDD_NOT_COVERED if unrun else catalogue.TDD_NOT_ASSERTED
    return Finding(id, Outcome.BLOCKED, f"It does not count as a refactor, since {seen}. {remedy}", remedy)
