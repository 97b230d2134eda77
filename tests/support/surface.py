"""All that a program or a workflow may be written against."""

import inspect
import typing

import click
import yaml

from tests.support.tools import PROJECT
from thin_kernel.agents.tool_definitions import TOOLS
from thin_kernel.cli.command import KernelCommand
from thin_kernel.cli.main import kernel
from thin_kernel.findings.catalogue import DECLARATIONS
from thin_kernel.profile.keys import KEYS
from thin_kernel.results.layout import member_types


def commands(group=kernel, path=""):
    for name, command in group.commands.items():
        yield from commands(command, f"{path}{name} ") if isinstance(command, click.Group) else [(path + name, command)]


def actions():
    """Each action and reusable workflow, with its inputs, secrets and outputs."""
    for path in [PROJECT / "action.yml", *sorted(PROJECT.glob("actions/*/action.yml"))]:
        yield str(path.parent.relative_to(PROJECT)), yaml.load(path.read_text(), yaml.BaseLoader)
    for path in sorted(PROJECT.glob(".github/workflows/*.yml")):
        if called := yaml.load(path.read_text(), yaml.BaseLoader)["on"].get("workflow_call"):
            yield path.name, called


def surface():
    for name, command in commands():
        yield f"kernel {name}"
        if isinstance(command, KernelCommand):
            yield from (f"kernel {name}: field {field}" for field, _ in member_types(command.result_type))
        for param in command.params:
            needed = " (required)" * param.required
            yield from (f"kernel {name}: {param.param_type_name} {flag}{needed}" for flag in param.opts)
            if param.name != "format":
                yield from (f"kernel {name}: {param.opts[0]} {choice}" for choice in getattr(param.type, "choices", ()))
    for name, described in actions():
        for kind in ("inputs", "secrets", "outputs"):
            for key, about in described.get(kind, {}).items():
                yield f"{name}: {kind[:-1]} {key}" + " (required)" * (about.get("required") == "true")
    for tool in TOOLS:
        yield from (f"tool {tool.__name__}: {name}" for name in inspect.signature(tool).parameters)
        yield from (
            f"tool {tool.__name__}: action {name}" for name in typing.get_args(tool.__annotations__.get("action"))
        )
    yield from (f"key {key}" for key in KEYS)
    yield from (f"finding {id}" for id in DECLARATIONS)
