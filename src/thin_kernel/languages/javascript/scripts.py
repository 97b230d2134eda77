"""The steps of a package's test script: which of them runs the tests, and whether an edit only adds one."""

import re
from collections.abc import Iterator, Mapping

from thin_kernel.git.trees import Tree
from thin_kernel.languages.javascript.manifests import package_json
from thin_kernel.languages.shared.manifests import table

_RUNS_A_SCRIPT = re.compile(r"(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?(?: -s| --silent)? ([\w:.-]+)( .*)?")
_PLAIN = re.compile(r"(?!\w+=|(?:exit|exec|cd|export|set|trap|eval|source|\.|true|:)(?: |\Z))[^;&|<>`$()#\n]+")
_CHECKER = re.compile(
    r"(?:(?:npx|pnpm(?: exec)?|yarn) )?(?:eslint|prettier|standard|xo|oxlint|oxfmt|biome|stylelint|markdownlint\S*"
    r"|tsc|tsgo|vue-tsc|svelte-check|flow|tsd|tstyche|attw|knip|publint|cspell|node (?:--check|-c))"
    r"(?: (?!--fix|--write|--apply|-w\b|-r\b|--require|--import)\S+)*"
)
_RUNNER = re.compile(r"(?<![^ ])(?:vitest|jest|mocha|ava|tape|node --test)(?: [^;&|]*|\Z)")
_DEEPEST = 6


def only_gains_steps(old: Tree, new: Tree, command: str) -> bool:
    """Say whether every old step still runs, in order, and each new one can only make the command fail.

    A step before the last old one could tamper with the tests, so it must be a checker or one of the base's scripts.
    """
    old_scripts, new_scripts = (table(package_json(tree), "scripts") for tree in (old, new))
    known = {step for name in old_scripts for step in _steps(f"npm run {name}", old_scripts, 0)}
    awaited = list(_steps(command, old_scripts, 0))
    steps = list(_steps(command, new_scripts, 0))
    if steps == awaited:
        return False  # the edit lies where these steps do not show it
    for step in steps:
        if awaited and step == awaited[0]:
            awaited.pop(0)
        elif not _PLAIN.fullmatch(step) or (awaited and step not in known and not _CHECKER.fullmatch(step)):
            return False
    return not awaited


def tests_alone(tree: Tree, command: str) -> str | None:
    steps = list(_steps(command, table(package_json(tree), "scripts"), 0))
    runner = next(filter(None, map(_RUNNER.search, steps)), None)
    if runner is None or runner[0] == command or steps == [command]:
        return None
    return runner[0] if runner[0].startswith("node ") else f"npx {runner[0]}"


def _steps(command: str, scripts: Mapping[str, object], depth: int) -> Iterator[str]:
    """Flatten a command into the steps that `&&` joins. One with another operator is a step as a whole."""
    is_a_chain = not re.search(r"[;|\n]|(?<!&)&(?!&)", command)
    for step in (" ".join(part.split()) for part in (command.split("&&") if is_a_chain else [command])):
        found = _RUNS_A_SCRIPT.fullmatch(step) if is_a_chain and depth < _DEEPEST else None
        if found and found[1] in scripts:
            for name in (f"pre{found[1]}", found[1], f"post{found[1]}"):
                arguments = found[2] if found[2] and name == found[1] else ""
                yield from _steps(f"{scripts[name]}{arguments}", scripts, depth + 1) if name in scripts else ()
        else:
            yield step
