"""`assess`, `plan` and `cleave`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from thin_kernel.cli.command import KernelCommand, is_a_person_there, prints_text, require_role, together
from thin_kernel.cli.flow import flow_context, issue
from thin_kernel.cli.pulls import step_option
from thin_kernel.cli.review import agent_from, agent_options, limit_options, limits_from
from thin_kernel.render.terminal import fact_lines, progress, show_findings, verdict_line
from thin_kernel.render.text import one_line

if TYPE_CHECKING:
    from thin_kernel import results
    from thin_kernel.cleave.model import CleavePlan


shape_options = together(
    click.option(
        "--max-children",
        type=click.IntRange(1),
        default=4,
        show_default=True,
        envvar="KERNEL_MAX_CHILDREN",
        help="Combine parts until there are at most this many.",
    ),
    click.option("--prefer-local", is_flag=True, help="Use the model tier `local` if Ollama is running."),
)


def _show_assessment(result: "results.cleave.AssessResult") -> Iterator[str]:
    from thin_kernel.render.cleave import assessment_lines

    if result.assessment:
        yield from map(one_line, assessment_lines(result.assessment))


@click.command(cls=KernelCommand, show=_show_assessment)
@click.argument("directive")
@click.option(
    "--threshold", type=float, default=2.0, show_default=True, help="Advise a split above this complexity score."
)
@click.option("--no-validate", is_flag=True, help="Leave out the point that the score adds for validating the work.")
def assess(repo: Path, directive: str, threshold: float, no_validate: bool) -> "results.cleave.AssessResult":
    """Advise whether a piece of work is worth splitting.

    DIRECTIVE describes the work in a sentence. The advice comes from its words and from the modules that it names. No
    model is called.

    Examples:
        kernel assess "Integrate Stripe, with retries"
    """
    from thin_kernel.cleave.assess import assess as assess_directive
    from thin_kernel.cleave.modules import modules_named
    from thin_kernel.results.cleave import AssessResult

    modules = modules_named(directive, repo)
    return AssessResult(assessment=assess_directive(directive, modules, threshold=threshold, validates=not no_validate))


def _show_plan(result: "results.cleave.PlanResult") -> Iterator[str]:
    from thin_kernel.render.cleave import plan_lines

    view = click.get_current_context().params["view"]
    if result.plan is None:
        return
    if view == "table":
        yield from map(one_line, plan_lines(result.plan))
    else:
        yield result.plan.mermaid if view == "mermaid" else json.dumps(asdict(result.plan.matrix))
    yield from (f"Task #{number}: {id}" for id, number in (result.created or {}).items())


@click.command(cls=KernelCommand, show=_show_plan)
@click.argument("change", metavar="CHANGE_OR_PATH", envvar="KERNEL_CHANGE")
@shape_options
@click.option(
    "--as", "view", type=click.Choice(["table", "mermaid", "matrix"]), default="table", help="How to show the plan."
)
@click.option("--flow", type=issue, metavar="ISSUE", help="Create each child as a Task of this Flow.")
@agent_options
@step_option
def plan(
    repo: Path, change: str, max_children: int, prefer_local: bool, flow: int | None, **more: Any
) -> "results.cleave.PlanResult":
    """Show how a change would be split into parts.

    CHANGE_OR_PATH is the name of an OpenSpec change, a tasks.md or a JSON plan. With --agent or --command, it may be a
    sentence that describes the work. Each part is called a child, and `kernel cleave` builds them.

    Examples:
        kernel plan specs/pricing/tasks.md
        kernel plan add-pricing --as mermaid  # an OpenSpec change, as a diagram
        kernel plan "Add Stripe payments and refunds" --agent claude
    """
    from thin_kernel.cleave import planning, sources
    from thin_kernel.git.repository import Repository
    from thin_kernel.results.cleave import PlanResult

    if flow:
        require_role("deliver")
    clone, shape = Repository.open(repo), planning.Shape(max_children, prefer_local)
    source = sources.find_source(clone.root, Path.cwd() / repo, change)
    with progress.live():
        source = source or planning.ask_for_a_plan(clone, change, agent_from(more), shape, progress)
    made = planning.make_plan(source, shape, planning.profile_of(clone))
    notes = made.notes
    if made.unread and more["view"] != "table" and prints_text():  # another program reads that form
        click.echo("\n".join(show_findings(notes)), err=True)
        notes = ()
    if not flow:
        return PlanResult(notes, made.summary)
    from thin_kernel.cleave.as_tasks import create_tasks

    return PlanResult(notes, made.summary, create_tasks(flow_context(repo), flow, made))


def _show_run(result: "results.cleave.CleaveResult") -> Iterator[str]:
    from thin_kernel.render.cleave import assessment_lines, part_lines, plan_lines

    if result.plan:
        yield from map(one_line, plan_lines(result.plan))
    elif result.assessment:
        yield from map(one_line, assessment_lines(result.assessment))
    if result.parts:
        yield from map(one_line, ["", *part_lines(result.parts), "", f"On       {result.branch or result.head}"])
    yield verdict_line(result)
    yield from fact_lines(("Next", step) for step in result.steps or ())


def _confirm(plan: "CleavePlan") -> bool:
    from thin_kernel.render.cleave import plan_lines

    progress.clear()
    question = "\n".join([*show_findings(plan.notes), *map(one_line, plan_lines(plan.summary)), "Run it?"])
    return is_a_person_there() and click.confirm(question, err=True)


@click.command(
    cls=KernelCommand,
    show=_show_run,
)
@click.argument("directive", required=False, envvar="KERNEL_CHANGE")
@agent_options
@shape_options
@click.option("--yes", is_flag=True, help="Run the plan without being asked.")
@click.option("--force", is_flag=True, help="Split the work even if `kernel assess` advises against it.")
@click.option("--review", is_flag=True, envvar="KERNEL_REVIEW", help="Review and fix each child before it is merged.")
@limit_options
@click.option("--resume", is_flag=True, help="Go on with the last run, or with the one that is named.")
@click.option("--abandon", is_flag=True, help="Give up an unfinished run. Its unmerged branches are kept.")
@click.option(
    "--accept",
    multiple=True,
    metavar="ID",
    help="With --resume: merge this child despite its review, or count its open tasks as done.",
)
@click.option(
    "--child",
    metavar="ID",
    envvar="KERNEL_CLEAVE_CHILD",
    help="On several machines: build only this child, and push its branch.",
)
@click.option(
    "--join",
    is_flag=True,
    envvar="KERNEL_JOIN",
    help="On several machines: merge the pushed children, and push the result.",
)
@step_option
@progress.live()
def cleave(
    repo: Path, directive: str | None, resume: bool, child: str | None, join: bool, **more: Any
) -> "results.cleave.CleaveResult":
    """Have agents build the parts of a change in parallel, and merge them.

    DIRECTIVE is the name of an OpenSpec change, a tasks.md, a JSON plan, or a sentence that describes the work. Once
    you confirm the plan, each part (a child) gets an agent and a git worktree. A child is merged only if its tests
    prove it.

    Examples:
        kernel cleave specs/pricing/tasks.md --agent claude
        kernel cleave add-pricing --agent pi --review  # review each part too
        kernel cleave --resume                         # after a failure or Ctrl-C
    """
    from thin_kernel.cleave import planning, runners, running
    from thin_kernel.git.repository import Repository

    abandon, limits = more["abandon"], limits_from(more) if more["review"] else None
    modes = [mode for mode in (resume, abandon, child, join) if mode]
    if len(modes) > 1 or (more["accept"] and not resume):
        raise click.UsageError("--resume, --abandon, --child and --join go one at a time, and --accept with --resume.")
    clone, agent = Repository.open(repo), agent_from(more)
    if abandon:
        return running.abandon(clone, directive, progress)
    if resume:
        return running.resume(clone, directive, agent, limits, more["accept"], progress)
    if not directive:
        raise click.UsageError("Give a change, a plan's file or a directive; or --resume.")
    shape = planning.Shape(more["max_children"], more["prefer_local"])
    request = running.CleaveRequest(directive, Path.cwd() / repo, agent, shape, limits, more["force"])
    if child:
        return runners.run_one(clone, request, child, progress)
    if join:
        return runners.join_all(clone, request, progress)
    return running.cleave(clone, request, lambda plan: more["yes"] or _confirm(plan), progress)
