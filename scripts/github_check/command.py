"""The command line."""

import os
import re
import sys
import time
from collections.abc import Callable

import click

from scripts.github_check.gate import adopt
from scripts.github_check.points import trials_of
from scripts.github_check.report import report
from scripts.github_check.scratch import Details, Scratch, local_repository, require_empty
from scripts.github_check.trials import Failed, Trials, expect
from thin_kernel.findings import Refusal
from thin_kernel.github import rest
from thin_kernel.github.access import Access
from thin_kernel.github.client import Client
from thin_kernel.process.scratch import scratch_folder
from thin_kernel.setup.pin import own_origin, pin_for

_NAME = r"[\w.-]+/[\w.-]+"
_RIGHTS = (
    "The token comes from GH_TOKEN or `gh auth login`, and must be an admin's. A classic token needs the scopes `repo` "
    "and `workflow`, and `read:org` for --team. A fine-grained one needs to write Administration, Contents, Issues, "
    "Pull requests and Workflows, to read Actions and Commit statuses, and to read Members for --team."
)


def _shaped(pattern: str) -> Callable[[click.Context, click.Parameter, str | None], str | None]:
    def check(_: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
        if value is not None and not re.fullmatch(pattern, value):
            raise click.BadParameter(f"It must have the form {parameter.metavar}.")
        return value

    return check


@click.command(epilog=_RIGHTS)
@click.argument("name", metavar="OWNER/SCRATCH", callback=_shaped(_NAME))
@click.option("--uses", metavar="OWNER/REPO@REF", help="The kernel that the workflows call.  [default: this one]")
@click.option("--app", metavar="CLIENT_ID", callback=_shaped(r"[\w.]+"), help="Its key is the secret MERGE_APP_KEY.")
@click.option("--team", metavar="ORG/TEAM", callback=_shaped(_NAME), help="A team that you are in.")
@click.option(
    "--fork",
    metavar="OWNER/REPO@FULL_SHA",
    callback=_shaped(_NAME + "@[0-9a-f]{40}"),
    help="Any repository, and a commit that only a fork of it has. Both are only read.",
)
@click.option("--minutes", type=click.FloatRange(0), default=10, show_default=True, help="The deadline.")
@click.option("--yes", is_flag=True, help="Write to the repository without asking.")
def main(
    name: str, uses: str | None, app: str | None, team: str | None, fork: str | None, minutes: float, yes: bool
) -> None:
    """Try each point that docs/security.md lists as not tried, in a new and empty repository on GitHub.

    Exits with 1 if a point failed, and with 2 if the check could not start.
    """
    try:
        client = Client(Access.to(f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com').rstrip('/')}/{name}"))
        with scratch_folder() as folder:
            details = rest.get(client, Details, "")
            repo = local_repository(client, folder, details.default_branch)
            require_empty(client, repo)
            pin = pin_for(uses, client) if uses else own_origin()
            _confirm(client.access, yes=yes)
            began = time.monotonic()
            scratch = Scratch(client, repo, details, pin, Trials(began + 60 * minutes))
            scratch.start()
            trials = trials_of(adopt(scratch, app), app=app, team=team, fork=fork)
            scratch.trials.run(trials, lambda point, row: click.echo(f"{row.result:<10} {point}", err=True))
    except Failed as failure:
        click.echo(failure, err=True)
        sys.exit(2)
    except Refusal as refusal:
        click.echo("\n".join(filter(None, [str(refusal), refusal.finding.output, refusal.finding.next])), err=True)
        sys.exit(2)
    click.echo("\n".join(report(scratch, trials, time.monotonic() - began)))
    click.echo(f"Delete {name} once nobody needs its runs: one of its workflows is on a schedule.", err=True)
    sys.exit(1 if any(row.result == "failed" for row in scratch.trials.rows.values()) else 0)


def _confirm(access: Access, *, yes: bool) -> None:
    what = "branches, workflows, pull requests, issues, rulesets and a release"
    click.echo(f"This fills {access.clone_url} with {what}, and leaves them there.\n{_RIGHTS}", err=True)
    if not yes:
        click.echo("Type the repository's full name to go on, or run this with --yes: ", nl=False, err=True)
        expect(sys.stdin.readline().strip() == access.name, "\nThat was not confirmed, so nothing was written.")
