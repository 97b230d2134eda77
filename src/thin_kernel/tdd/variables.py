"""The environment variables that a project's code may see."""

import base64
import os
import re
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path

from thin_kernel.git.repository import LOCATING_VARIABLES
from thin_kernel.languages.base import languages
from thin_kernel.languages.sources import has_grammar

_TOKENS = ("KERNEL_TOKEN", "GITHUB_TOKEN", "GH_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GH_ENTERPRISE_TOKEN")
_COMMAND_FILES = ("GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY")
_SET_BY_RUNNERS = [name for language in languages() for name in language.tools.run_variables]
_OF_AN_OUTER_RUN = (
    *_SET_BY_RUNNERS,
    "THIN_KERNEL_SESSION",
    "THIN_KERNEL_LENIENT",
    "THIN_KERNEL_SETUP",
    "THIN_KERNEL_PROBES",
    "THIN_KERNEL_TEST",
)
_HIDDEN = frozenset({*_TOKENS, *_COMMAND_FILES, *LOCATING_VARIABLES, *_OF_AN_OUTER_RUN, "OLDPWD"})
_HIDDEN_PREFIXES = ("ACTIONS_", "INPUT_", "KERNEL_", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_", "GIT_CONFIG_COUNT")
_SHORTEST_TOKEN = 8


def for_project(environ: Mapping[str, str], root: Path, scratch: Path) -> dict[str, str]:
    """Build the environment for a project's code.

    The GitHub token and the Actions runner's command files are left out, under whatever name they appear.
    """
    tokens = [token for name in _TOKENS if len(token := environ.get(name, "")) >= _SHORTEST_TOKEN]
    encoded = [base64.b64encode(f"x-access-token:{token}".encode()).decode() for token in tokens]
    secrets = [*tokens, *encoded, "_runner_file_commands"]
    env = {
        name: value
        for name, value in environ.items()
        if name not in _HIDDEN
        and not name.startswith(_HIDDEN_PREFIXES)
        and not any(secret in value for secret in secrets)
    }
    # The real RUNNER_TEMP holds the command files.
    temporary = scratch / "tmp"
    temporary.mkdir()
    moved = {"GITHUB_WORKSPACE": root, "RUNNER_TEMP": temporary}
    env.update({name: str(path) for name, path in moved.items() if name in env}, PWD=str(root))
    return env


def keeping_hooks(script: str, env: Mapping[str, str]) -> str:
    """Rewrite a shell command or a Makefile so that the kernel's hooks stay first in any search path that it sets."""
    for name in (name for language in languages() for name in language.tools.search_paths if name in env):
        hooks = shlex.quote(env[name].partition(":")[0])
        pieces = re.split(rf"((?<![\w${{]){name}(?:=|[ \t]*:=[ \t]*|[ \t]+=[ \t]*))", script)
        script = "".join(f"{piece}{hooks}:" if position % 2 else piece for position, piece in enumerate(pieces))
    return script


def keep_hooks_in_scripts(root: Path, scripts: Iterable[str], env: Mapping[str, str]) -> None:
    """Do the same to a fresh tree's copies of the shell scripts and Makefiles that the test command runs."""
    for file in (root / path for path in scripts if not has_grammar(path)):
        if file.is_file() and file.resolve().is_relative_to(root.resolve()):
            script = os.fsdecode(file.read_bytes())
            if (rewritten := keeping_hooks(script, env)) != script and "\0" not in script:
                file.write_bytes(os.fsencode(rewritten))
