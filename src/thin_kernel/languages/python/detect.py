"""Python projects: pytest or unittest, how dependencies are installed, and where imports start."""

import posixpath
import re
import shlex

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.python.manifests import pyproject
from thin_kernel.languages.shared.detection import TestCommands, WithoutManifest
from thin_kernel.languages.shared.manifests import files_named, table

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_PYTEST_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py")
_TEST_GROUPS = ("test", "tests", "testing", "dev")
_REQUIREMENTS = re.compile(r"(?:(?:dev|tests?)[-_])?requirements(?:[-_/](?:dev|tests?|testing))?\.txt")
_NEEDS_PYTEST = re.compile(rb"^(?:import pytest|from pytest|(?:async )?def test|class Test\w*(?:\(\))?:)", re.MULTILINE)
_SAMPLED_FILES = 200

MANIFESTS: tuple[str, ...] = (*_PROJECT_FILES, *_PYTEST_FILES, "manage.py", "requirements.txt")
IN_FOLDERS = False
WITHOUT_MANIFEST: WithoutManifest = "beside-others"


def detect(tree: Tree, folder: str) -> TestCommands | None:
    """Find the commands for the root folder, from which one run finds the tests of every Python project."""
    tests = [path for path in tree.entries if "test" in path and path.endswith(".py") and layout.is_named_as_test(path)]
    configured = any(name in tree for name in _PYTEST_FILES) or any(
        "pytest" in tree.text(path) for path in (*_PROJECT_FILES, "tox.ini", *_requirements(tree))
    )
    if not tests and not (configured and any(path.endswith(".py") and layout.is_test(path) for path in tree.entries)):
        return None
    if configured or any(_NEEDS_PYTEST.search(data) for _, data in tree.read_each(tests[:_SAMPLED_FILES])):
        setup = _setup_command(tree)
        if not any("pytest" in name for name in declared_packages(tree)) and (setup or "pip").startswith("pip"):
            setup = f"{setup or 'pip install'} pytest"
        return TestCommands("python -m pytest", setup)
    return TestCommands(_unittest_command(tree, tests), _setup_command(tree))


def declared_packages(tree: Tree) -> set[str]:
    """List the packages that the detected set-up installs on every platform, by normalised name."""
    project = pyproject(tree)
    extras = table(project, "project", "optional-dependencies") or table(project, "dependency-groups")
    lists = [table(project, "project").get("dependencies"), next(filter(None, map(extras.get, _TEST_GROUPS)), None)]
    lines = [str(line) for each in lists if isinstance(each, list) for line in each]
    lines += [line for path in _requirements(tree) for line in tree.text(path).splitlines()]
    names = (re.match(r"\w[\w.-]*(?![\w.+:-])", line) for line in lines if ";" not in line)
    return {normalised(name[0]) for name in names if name}


def normalised(package: str) -> str:
    return re.sub(r"[-_.]+", "_", package).lower()


def source_roots(tree: Tree) -> list[str]:
    """List the folders that an installation would put on `sys.path`. The repository's root is an empty string."""
    projects = {posixpath.dirname(path) for path in files_named(tree, *_PROJECT_FILES)}
    modules = [path for path in tree.entries if path.endswith(".py")]
    roots = []
    for project in sorted(projects | {""}):
        if layout.is_test(f"{project}/") or layout.is_setting(f"{project}/"):
            continue
        nested = [posixpath.join(project, name) for name in ("src", "lib", "python")]
        roots += [
            root
            for root in nested
            if f"{root}/__init__.py" not in tree and any(path.startswith(f"{root}/") for path in modules)
        ]
        roots.append(project)
    return list(dict.fromkeys(roots))


def _unittest_command(tree: Tree, tests: list[str]) -> str:
    if "manage.py" in tree:
        return "python manage.py test"
    words = ["python", "-m", "unittest", "discover"]
    folders = {posixpath.dirname(path) for path in tests}
    # Discovery only descends into packages.
    start = posixpath.commonpath(list(folders))
    while start and not layout.is_test(f"{start}/") and f"{start}/__init__.py" in tree:
        start = posixpath.dirname(start)
    if "/" in start and layout.is_test(f"{start.partition('/')[0]}/") and f"{start}/__init__.py" in tree:
        start = start.partition("/")[0]
    top = start
    while top and f"{top}/__init__.py" in tree:
        top = posixpath.dirname(top)
    if top:
        words += ["-s", top]
    if not all(posixpath.basename(path).startswith("test") for path in tests):
        words += ["-p", "*test*.py"]
    return shlex.join(words)


def _setup_command(tree: Tree) -> str | None:
    project = pyproject(tree)
    extra = next((name for name in _TEST_GROUPS if name in table(project, "project", "optional-dependencies")), None)
    if "uv.lock" in tree:
        return f"uv sync --frozen --extra {extra}" if extra else "uv sync --frozen"
    if "poetry.lock" in tree:
        return "poetry install"
    group = next((name for name in _TEST_GROUPS if name in table(project, "dependency-groups")), None)
    words = [word for path in _requirements(tree) for word in ("-r", path)]
    if "project" in project or "setup.py" in tree:
        words += ["-e", f".[{extra}]" if extra else "."]
    if group and not extra:
        words += ["--group", group]
    return shlex.join(["pip", "install", *words]) if words else None


def _requirements(tree: Tree) -> list[str]:
    return [path for path in tree.entries if "requirements" in path and _REQUIREMENTS.fullmatch(path)]
