"""What a Python project's tests need installed, as its manifests, tox and nox declare it."""

import configparser
import posixpath
import re
import shlex
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import lru_cache
from typing import Any

from thin_kernel.git.trees import Tree
from thin_kernel.languages.python.manifests import pyproject
from thin_kernel.languages.shared.manifests import files_named, table

_TEST_GROUPS = ("test", "tests", "testing", "dev")
_REQUIREMENTS = re.compile(r"(?:(?:dev|tests?)[-_])?requirements(?:[-_/](?:dev|tests?|testing))?\.txt")
_NAME = re.compile(r"\w[\w.-]*+(?![+:/])")
_NOX_SESSION = re.compile(r"^def \w+\(.*?(?=^\S|\Z)", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Dependencies:
    """These are the places that list a project's packages. `loose` are those that only tox or nox names."""

    tree: Tree
    extra: str | None
    group: str | None
    files: tuple[str, ...]
    loose: tuple[str, ...]

    @property
    def required(self) -> set[str]:
        """Name the packages that the project or its tests declare, on every platform."""
        return self._names(with_dev=False)

    @property
    def declared(self) -> set[str]:
        """Add the packages for development at large, among which are linters and the like."""
        return self._names(with_dev=True)

    def _names(self, *, with_dev: bool) -> set[str]:
        project = pyproject(self.tree)
        members = [table(each, "project") for each in (project, *_workspace_members(self.tree))]
        lines = [*(line for member in members for line in _texts(member.get("dependencies"))), *self.loose]
        if self.extra and (with_dev or self.extra != "dev"):
            lines += _texts(table(project, "project", "optional-dependencies").get(self.extra))
        if self.group and (with_dev or self.group != "dev"):
            lines += _in_group(table(project, "dependency-groups"), self.group, frozenset())
        for path in self.files:
            lines += self.tree.text(path).splitlines() if with_dev or "dev" not in path else ()
        names = (_NAME.match(line) for line in lines if ";" not in line)
        own = {normalised(str(member.get("name"))) for member in members}
        return {normalised(name[0]) for name in names if name} - own


@lru_cache(maxsize=4)
def dependencies_of(tree: Tree) -> Dependencies:
    project, tox = pyproject(tree), tox_environment(tree)
    extras, groups = table(project, "project", "optional-dependencies"), table(project, "dependency-groups")
    extra = next((name for name in (*_texts(tox.get("extras")), *_TEST_GROUPS) if name in extras), None)
    group = next((name for name in (*_texts(tox.get("dependency_groups")), *_TEST_GROUPS) if name in groups), None)
    if extra and group and "uv.lock" not in tree:
        extra, group = (None, group) if extra == "dev" != group else (extra, None)
    listed = [line.replace("{toxinidir}/", "") for line in (*_texts(tox.get("deps")), *_installed_by_nox(tree))]
    files = [path for path in tree.entries if "requirements" in path and _REQUIREMENTS.fullmatch(path)]
    files += [path for line in listed if line.startswith("-r") and (path := line[2:].strip()) in tree]
    if any("test" in path for path in files):
        files = [path for path in files if "dev" not in path]
    # A line such as `py38: mock` is for some environments only.
    loose = [line for line in listed if _NAME.match(line) and not re.search(r"[{:]", line)]
    return Dependencies(tree, extra, group, tuple(dict.fromkeys(files)), tuple(dict.fromkeys(loose)))


def tox_environment(tree: Tree) -> dict[str, Any]:
    """Read the settings that tox gives every test environment. A value from tox.ini is a list of its lines."""
    with suppress(configparser.Error, tomllib.TOMLDecodeError):
        tool = table(pyproject(tree), "tool", "tox")
        ini = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#",))
        ini.read_string(tree.text("tox.ini") or str(tool.get("legacy_tox_ini", "")))
        if ini.has_section("testenv"):
            return {key: value.strip().splitlines() for key, value in ini["testenv"].items()}
        return table(tomllib.loads(tree.text("tox.toml")) or tool, "env_run_base")
    return {}


def tox_variables(tree: Tree) -> list[str]:
    """List the variables that tox sets, as shell assignments, less those that need tox to work them out."""
    environment = tox_environment(tree)
    stated = environment.get("set_env") or environment.get("setenv")
    pairs = stated.items() if isinstance(stated, dict) else (line.partition("=")[::2] for line in _texts(stated))
    plain = ((name.strip(), str(value).strip().replace("{toxinidir}", ".")) for name, value in pairs)
    return [f"{name}={shlex.quote(value)}" for name, value in plain if name.isidentifier() and "{" not in value]


def normalised(package: str) -> str:
    return re.sub(r"[-_.]+", "_", package).lower()


def _workspace_members(tree: Tree) -> Iterator[dict[str, Any]]:
    workspace = table(pyproject(tree), "tool", "uv", "workspace")
    for path in files_named(tree, "pyproject.toml") if workspace else ():
        is_member, is_excluded = (
            any(fnmatch(posixpath.dirname(path), glob.strip("./")) for glob in _texts(workspace.get(key)))
            for key in ("members", "exclude")
        )
        if is_member and not is_excluded:
            yield pyproject(tree, path)


def _installed_by_nox(tree: Tree) -> Iterator[str]:
    """List what the first session that runs pytest installs, where it is written out."""
    sessions = _NOX_SESSION.findall(tree.text("noxfile.py"))
    session = next((each for each in sessions if re.search(r"\.run\([^)]*pytest", each)), "")
    for arguments in re.findall(r"\.install\(([^)]*)\)", session):
        words = [found[1] for found in re.findall(r"""(["'])(.*?)\1""", arguments)]
        for previous, word in zip(["", *words], words, strict=False):
            if not word.startswith("-") and (previous == "-r" or not previous.startswith("-")):
                yield f"-r {word}" if previous == "-r" else word


def _in_group(groups: dict[str, Any], name: str, around: frozenset[str]) -> Iterator[str]:
    entries = groups.get(name)
    for entry in entries if isinstance(entries, list) and name not in around else ():
        if isinstance(entry, dict):
            yield from _in_group(groups, str(entry.get("include-group")), around | {name})
        else:
            yield str(entry)


def _texts(value: object) -> Iterable[str]:
    return [each.strip() for each in value if isinstance(each, str)] if isinstance(value, list) else []
