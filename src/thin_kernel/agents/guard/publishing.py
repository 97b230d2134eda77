"""The commands that publish a package or withdraw one, which goes round the release that a person approves."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from thin_kernel.agents.guard.ruling import Ruling, ask
from thin_kernel.syntax.shell import Command


class _Publisher(NamedTuple):
    """These patterns match a program's subcommand that publishes, and the option with which it only rehearses."""

    subcommand: str
    dry_run: str | None = r"--dry-run(?:=true)?"
    takes_goals: bool = False
    """Any operand may be the subcommand, as in `mvn clean deploy`."""


_NPM = _Publisher(r"(?:recursive |run |run-script )?publish|unpublish")
_MAVEN = _Publisher(
    r"deploy|(?:\S+:)?(?:deploy|deploy-file|sign-and-deploy-file|publish)|\S*release\S*:perform|\S*staging\S*:release",
    r"-D(?:dryRun|maven\.deploy\.skip|skipPublishing)(?:=true)?",
    takes_goals=True,
)
_GRADLE = _Publisher(
    r"(?:\S*:)?(?:publish(?!\w*MavenLocal)\w*|uploadArchives|closeAndRelease\w*)", "--dry-run|-m", takes_goals=True
)
_SHORT_DRY_RUN = "--dry-run|-n"
PUBLISHERS = {
    **dict.fromkeys(("npm", "pnpm", "bun"), _NPM),
    **dict.fromkeys(("mvn", "mvnw", "mvnd"), _MAVEN),
    **dict.fromkeys(("gradle", "gradlew"), _GRADLE),
    **dict.fromkeys(("uv", "poetry", "deno", "jsr"), _Publisher("publish")),
    **dict.fromkeys(("pdm", "hatch", "flit", "rye", "lerna", "changeset"), _Publisher("publish", None)),
    **dict.fromkeys(("vsce", "ovsx"), _Publisher("publish|unpublish", None)),
    **dict.fromkeys(("twine", "maturin"), _Publisher("upload|publish", None)),
    **dict.fromkeys(("dart", "flutter"), _Publisher("pub publish", _SHORT_DRY_RUN)),
    **dict.fromkeys(("gem", "nuget", "helm"), _Publisher("push|yank", None)),
    # Yarn 1 ignores `--dry-run`, and publishes. The `yarn npm publish` of later releases is judged as npm's.
    "yarn": _Publisher(r"(?:workspace \S+ )?(?:run )?publish", None),
    "cargo": _Publisher(r"(?:workspaces |ws )?publish|yank", _SHORT_DRY_RUN),
    "dotnet": _Publisher("nuget push", None),
    "mix": _Publisher(r"hex\.publish"),
    "pod": _Publisher("trunk push", None),
    "sbt": _Publisher(r"\+?(?:\S+/)?publish(?:Signed)?", None, takes_goals=True),
    "setup.py": _Publisher("upload", _SHORT_DRY_RUN, takes_goals=True),
}
_OPTIONS_WITH_VALUES = frozenset(
    "--registry --prefix --dir --cwd --filter --workspace --loglevel --userconfig --tag --access --otp --config "  # noqa: SIM905
    "--manifest-path --directory --project --color --cache-dir --projects --file --exclude-task --task --tests "
    "-C -F -P -Z -f -p -pl -rf -x".split()
)
_LONGEST_SUBCOMMAND = 4


def judge_publishing(program: str, command: Command) -> Iterator[Ruling]:
    """Ask before a package is published. A dry run and a request for help pass."""
    publisher, words = PUBLISHERS.get(program), command.words[1:]
    if publisher is None or not {"--help", "-h"}.isdisjoint(words):
        return
    found = next((each for each in _subcommands(program, words) if re.fullmatch(publisher.subcommand, each)), None)
    if found and not _is_dry_run(publisher, command):
        yield ask(f"This publishes or withdraws a package ({program} {found[:60]}), outside an approved release.")


def _subcommands(program: str, words: list[str]) -> list[str]:
    """Give what the subcommand may be, which is any one goal, or else some number of the first operands."""
    with_values = _OPTIONS_WITH_VALUES | {"-w"} if program == "npm" else _OPTIONS_WITH_VALUES
    given = [
        word
        for before, word in zip(["", *words], words, strict=False)
        if before not in with_values and not word.startswith(("-", "+") if program == "cargo" else "-")
    ]
    if PUBLISHERS[program].takes_goals:
        return [goal for goal in given if len(goal) < 200]
    return [" ".join(given[:count]) for count in range(1, _LONGEST_SUBCOMMAND + 1)]


def _is_dry_run(publisher: _Publisher, command: Command) -> bool:
    """The last option that speaks of a dry run decides. npm and its like also read one from the environment."""
    for word in reversed(command.words):
        if word in ("--no-dry-run", "--dry-run=false"):
            return False
        if publisher.dry_run and re.fullmatch(publisher.dry_run, word):
            return True
    names = ("npm_config_dry_run", "NPM_CONFIG_DRY_RUN")
    return publisher is _NPM and any(command.variables.get(name) == "true" for name in names)
