"""What a denial offers instead is whole, and is something that the agent's role may do."""

import re
import shlex

import click
import pytest

from tests.agents.commands import EVASIVE
from tests.support.hooks import on_bash
from thin_kernel.cli.main import kernel
from thin_kernel.roles import ROLES

DENIED = [
    *EVASIVE,
    *(f"gh pr {verb} 3" for verb in ("ready", "ready --undo", "edit", "close", "reopen", "update-branch")),
    *(f"gh issue {verb}" for verb in ("create", "edit 3", "delete 3")),
]


@pytest.fixture
def root(repo):
    repo.write({".worktree/cart/.git": "gitdir: ../../.git\n"})
    return repo.path


def parse(line):
    """Raise click's error for a command that lacks a required argument, or has one that it does not take."""
    command, words = kernel, shlex.split(line)[1:]
    while isinstance(command, click.Group):
        command = command.commands[words.pop(0)]
    command.make_context("kernel", words)


@pytest.mark.parametrize("role", ROLES)
def test_each_command_that_a_denial_offers_is_whole_and_passes_the_guard(root, role):
    reasons = [on_bash(root, command, agent_type=role)[1] for command in DENIED]
    for line in {line for reason in reasons for line in re.findall(r"`(kernel [^`]*)`", reason)}:
        parse(line)
        assert on_bash(root, line, agent_type=role) == ("allow", ""), line


@pytest.mark.parametrize(
    ("role", "command", "advice"),
    [
        ("developer", "gh pr ready", "Report back, and leave it to the primary agent."),
        ("reviewer", "git worktree add x", "Report back, and leave it to the primary agent."),
        ("architect", "git push", "For a Flow's plan, run `kernel flow plan submit`."),
        ("primary", "gh pr review --approve", "Hand it to the reviewer agent."),
        ("primary", "gh pr ready --undo", "Stop and tell a person: this is theirs to do."),
        ("primary", "KERNEL_ROLE=admin kernel merge", "State KERNEL_ROLE=primary."),
    ],
)
def test_a_role_is_told_only_its_own_step_or_else_who_acts(root, role, command, advice):
    assert on_bash(root, command, agent_type=role)[1].partition("Next: ")[2] == advice
