"""What every command shares: `--format`, `--repo`, and one way from a verdict to output and an exit code."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from thin_kernel.cli.help import HelpCommand
from thin_kernel.findings import Finding, Outcome, Refusal, Verdict, blocked, cannot_judge, catalogue
from thin_kernel.render.terminal import show_findings
from thin_kernel.roles import PRIMARY, REPORT_BACK, ROLES, Caller, act_of, may_run, objection

Show = Callable[[Any], Iterable[str]]
Callback = TypeVar("Callback", bound=Callable[..., Verdict])
INTERRUPTED = Finding(catalogue.INTERRUPTED, Outcome.ERROR, "Interrupted before there was a verdict.", "Run it again.")


class KernelCommand(HelpCommand):
    """The callback takes `repo` and returns a result, which `show` turns into the lines that follow its findings.

    The callback's return annotation names the result's class as text, such as `"results.gate.CheckResult"`. The type
    checker holds the callback to that class, and its module is not loaded until it is needed.
    """

    def __init__(self, *args: Any, show: Show, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.show = show
        self.params += [
            click.Option(
                ["--format"], type=click.Choice(["text", "json"]), default="text", help="How to print the result."
            ),
            click.Option(["--repo"], type=Path, default=".", metavar="DIR", help="The repository, if not this one."),
        ]

    def invoke(self, ctx: click.Context) -> int | Verdict:
        """Run the command. A tool's call brings its Caller, and takes the verdict itself in place of any output."""
        format = ctx.meta["format"] = ctx.params.pop("format")
        verdict = _addressed(self.complete(_guarded(lambda: self._as_allowed(ctx))), caller().role)
        if ctx.find_object(Caller):
            return verdict
        emit(verdict, format, self.show)
        if ctx.params.get("pull_request") or ctx.params.get("step"):
            from thin_kernel.render.workflow import publish

            publish(verdict)
        return verdict.outcome.exit_code

    def _as_allowed(self, ctx: click.Context) -> Verdict:
        require_role(act_of(ctx.command_path.partition(" ")[2]))
        verdict: Verdict = super().invoke(ctx)
        return verdict

    @property
    def result_type(self) -> type[Verdict]:
        import pkgutil

        named: type[Verdict] = pkgutil.resolve_name(f"thin_kernel.{self.callback.__annotations__['return']}")
        return named

    def complete(self, verdict: Verdict) -> Verdict:
        """Give a bare refusal this command's fields, all null."""
        return self.result_type(verdict.findings) if type(verdict) is Verdict else verdict


def together(*options: Callable[[Any], Any]) -> Callable[[Callback], Callback]:
    """Make one decorator of several options, which keep their order in `--help`."""
    return lambda callback: reduce(lambda inner, option: option(inner), reversed(options), callback)


def caller() -> Caller:
    return click.get_current_context().find_object(Caller) or Caller.from_environment()


def prints_text() -> bool:
    """Say whether the running command may print lines of its own before its verdict."""
    context = click.get_current_context()
    return context.meta.get("format") == "text" and not context.find_object(Caller)


def is_a_person_there() -> bool:
    """Say whether a person is at the terminal. An agent's shell may be a terminal too, and so may a workflow's step."""
    return caller() == Caller(PRIMARY, None) and sys.stdin.isatty() and "GITHUB_ACTIONS" not in os.environ


def require_role(act: str) -> None:
    if why := objection(caller().role, act):
        raise blocked(catalogue.ROLE_DENIED, *why) if caller().role in ROLES else cannot_judge(catalogue.USAGE, *why)


def emit(verdict: Verdict, format: str, show: Show) -> None:
    if format == "json":
        from thin_kernel.render.json import as_json

        click.echo(as_json(verdict))
    else:
        click.echo("\n".join([*show_findings(verdict.findings), *show(verdict)]).rstrip("\n"))


def _addressed(verdict: Verdict, role: str) -> Verdict:
    """Keep from a subagent each sentence of a remedy that names a command which it may not run, and say who acts."""
    if role == PRIMARY:
        return verdict

    def remedy(finding: Finding) -> str:
        sentences = re.split(r"(?<=\.) (?=[A-Z`])", finding.next)
        kept = [each for each in sentences if all(may_run(role, it) for it in re.findall("`kernel ([^`]+)`", each))]
        return finding.next if kept == sentences else " ".join([*kept, REPORT_BACK])

    return replace(verdict, findings=tuple(replace(each, next=remedy(each)) for each in verdict.findings))


def _guarded(work: Callable[[], Verdict]) -> Verdict:
    try:
        return work()
    except Refusal as refusal:
        finding = refusal.finding
    except (KeyboardInterrupt, click.Abort):
        finding = INTERRUPTED
    except click.UsageError:
        raise
    except OSError as error:
        finding = Finding(catalogue.SYSTEM_ERROR, Outcome.ERROR, str(error), "Mend that, then run this again.")
    except Exception as error:
        if os.environ.get("KERNEL_DEBUG"):
            raise
        remedy = "This is a fault in the kernel. Report it, with what KERNEL_DEBUG=1 prints."
        finding = Finding(catalogue.INTERNAL_ERROR, Outcome.ERROR, f"{type(error).__name__}: {error}", remedy)
    return Verdict((finding,))
