"""`kernel plan`: from a change, a file or a directive to children with their scenarios, skills and models."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from thin_kernel.cleave import prompts, sources, split, tiers
from thin_kernel.cleave.agent import Agent
from thin_kernel.cleave.model import CleavePlan
from thin_kernel.cleave.record import home_of
from thin_kernel.findings import cannot_judge, catalogue, listed
from thin_kernel.git import fresh, refs
from thin_kernel.git.local import replace_file
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.openspec import changes
from thin_kernel.process.scratch import scratch_folder
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.keys import Profile
from thin_kernel.tdd.progress import Progress


@dataclass(frozen=True)
class Shape:
    most_children: int = 4
    prefers_local: bool = False


def profile_of(repo: Repository) -> Profile:
    head = refs.find_commit(repo, "HEAD")
    return block_in_tree(Tree.of(repo, head)).profile if head else Profile()


def make_plan(source: Path, shape: Shape, profile: Profile) -> CleavePlan:
    plan, models = sources.read_plan(source), tiers.models_of(profile)
    for child in plan.children:
        child.skills = tiers.skills_for(child)
    plan.children = split.merged(plan.children, shape.most_children)
    split.assign(changes.scenarios_of(source.parent) if source.name == changes.TASKS else (), plan.children)
    is_local = shape.prefers_local and tiers.ollama_answers()
    for child in plan.children:
        child.tier = tiers.tier_for(child, models, local=is_local)
        child.model = models.get(child.tier)
    return plan


def ask_for_a_plan(repo: Repository, directive: str, agent: Agent, shape: Shape, progress: Progress) -> Path:
    """Have an agent write a plan, and save it, so that the plan which a person confirms is the one that runs."""
    if not (agent.host or agent.command):
        known = listed(change.name for change in changes.open_changes(repo.root)) or "none"
        message = f"No file or OpenSpec change matches '{directive[:200]}'. The open changes are: {known}."
        raise cannot_judge(catalogue.PLAN_NOT_FOUND, message, "Name one, or give --agent to have a plan made.")
    agent.require()
    path = home_of(repo) / "plans" / f"{sources.name_for(directive, 'plan')}.json"
    model = tiers.models_of(profile_of(repo)).get("strong")
    with copy_of(repo, refs.resolve(repo, "HEAD")) as folder:
        prompt = prompts.to_plan(directive, shape.most_children)
        answer = agent.ask(prompt, folder, model, progress, {"KERNEL_ROLE": "architect", "KERNEL_PURPOSE": "plan"})
    if answer.fault or not (written := answer.json_with("children")):
        message = f"The agent gave no plan: {answer.fault or 'its answer holds no JSON object with `children`'}."
        raise cannot_judge(
            catalogue.PLAN_INVALID, message, "Run this again, or write the plan.", output=answer.text[-2000:]
        )
    text = json.dumps({"version": 1, "children": written["children"]}, indent=2)
    sources.from_json(text, path)
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, text.encode())
    return path


@contextmanager
def copy_of(repo: Repository, commit: str) -> Iterator[Path]:
    """Make a copy of the repository for an agent that is only to read."""
    with scratch_folder() as folder:
        copy = folder.resolve() / repo.root.name
        fresh.check_out(Tree.of(repo, commit), {}, copy, commit=commit, checkouts=[repo.root])
        yield copy
