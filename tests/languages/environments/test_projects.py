"""Python projects as they really are: tox and nox, uv workspaces, C extensions and locked packages."""

import sys

import pytest

from tests.support.repo import Repo, kernel, profile
from tests.support.shop import CART, HONEST, SHOP, TESTS
from tests.support.tools import need

pytestmark = pytest.mark.usefixtures("red_and_green_only")

# Neither tool installs anything here, so that no network is needed. Both still set the command's environment.
TOX = f"""
[testenv]
skip_install = true
setenv = PYTHONPATH = {{toxinidir}}
allowlist_externals = *
commands = {sys.executable} -m pytest
"""
NOX = f"""
import nox

@nox.session(python=False)
def tests(session):
    session.run({sys.executable!r}, "-m", "pytest", env={{"PYTHONPATH": "."}}, include_outer_env=False)
"""
EXTENSION = """
#include <Python.h>
static PyObject *rate(PyObject *self, PyObject *args) { return PyLong_FromLong(RATE); }
static PyMethodDef methods[] = {{"rate", rate, METH_NOARGS, 0}, {0}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "fast", 0, -1, methods};
PyMODINIT_FUNC PyInit_fast(void) { return PyModule_Create(&module); }
"""
SETUP = """
from setuptools import Extension, setup

setup(py_modules=["cart"], ext_modules=[Extension("fast", ["fast.c"], optional=True)])
"""
NATIVE = SHOP | {"setup.py": SETUP, "fast.c": EXTENSION.replace("RATE", "2"), ".gitignore": "*.so\n__pycache__/\n"}


def judged(repo, base, files=HONEST):
    repo.start(base).commit("fix: add discounts", files)
    return kernel("check", repo, "--only", "tdd")


@pytest.mark.parametrize(
    "files",
    [
        {"tox.ini": TOX} | profile(test_command="VIRTUALENV_NO_SEED=1 tox -e py --no-list-dependencies"),
        {"noxfile.py": NOX} | profile(test_command="nox"),
        profile(test_command=f"PYTHONPATH=. {sys.executable} -m pytest"),
        {"check.sh": f"export PYTHONPATH=.\n{sys.executable} -m pytest\n"} | profile(test_command="sh check.sh"),
    ],
    ids=["tox", "nox", "PYTHONPATH", "PYTHONPATH in a script"],
)
def test_pytest_is_heard_in_an_environment_of_the_commands_own(repo, files):
    assert judged(repo, SHOP | files).red == {"tests/test_cart.py::test_discount": "assertion"}


@pytest.mark.parametrize(
    ("files", "test", "setup"),
    [
        (
            {"tox.ini": "[testenv]\ndeps =\n  pytest>=8\n  -r ci.txt\n  py38: mock\nsetenv = TZ=UTC\n", "ci.txt": ""},
            "TZ=UTC python -m pytest",
            "pip install -r ci.txt 'pytest>=8'",
        ),
        (
            {"noxfile.py": "def test(s):\n    s.install('-e', '.', 'pytest', 'rich')\n    s.run('pytest')\n"},
            "python -m pytest",
            "pip install pytest rich",
        ),
        (
            {"uv.lock": "", "pyproject.toml": "[tool.uv.workspace]\n[dependency-groups]\ntest = ['pytest']\n"},
            "python -m pytest",
            "uv sync --frozen --all-packages --group test",
        ),
        (
            {"pyproject.toml": "[dependency-groups]\ntest = ['pytest']\n"},
            "python -m pytest",
            "pip install 'pip>=25.1' && pip install --group test",
        ),
    ],
    ids=["tox", "nox", "uv", "dependency group"],
)
def test_the_detected_commands_follow_the_projects_own_tool(repo, files, test, setup):
    shown = kernel("profile", repo.start(SHOP | files))["profile"]
    assert (shown["test command"]["value"], shown["setup command"]["value"]) == (test, setup)


@pytest.mark.parametrize("command", [None, "python -m pytest packages/a && python -m pytest packages/b"])
def test_workspace_members_may_share_the_names_of_their_tests(repo, command):
    base = {"pyproject.toml": "[tool.uv.workspace]\n"} | (profile(test_command=command) if command else {})
    for member in "ab":
        base |= {
            f"packages/{member}/pyproject.toml": "[tool.pytest.ini_options]\n",
            f"packages/{member}/src/cart_{member}.py": CART,
            f"packages/{member}/tests/test_cart.py": TESTS.replace("cart", f"cart_{member}"),
        }
    tests = HONEST["tests/test_cart.py"].replace("cart", "cart_b")
    change = {"packages/b/src/cart_b.py": HONEST["cart.py"], "packages/b/tests/test_cart.py": tests}
    assert list(judged(repo, base, change).red) == ["packages/b/tests/test_cart.py::test_discount"]


@pytest.mark.parametrize(
    ("groups", "result"),
    [
        ("test = ['pytest', 'rich', {include-group = 'more'}]\nmore = ['absent-package']", "inconclusive"),
        ("dev = ['pytest', 'rich', 'absent-linter']", "proven"),
    ],
)
def test_an_interpreter_is_set_up_only_with_every_test_dependency(repo, monkeypatch, groups, result):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    assert judged(repo, SHOP | {"pyproject.toml": f"[dependency-groups]\n{groups}\n"}).result == result


@pytest.mark.parametrize(("version", "ids"), [("0.2", ["tdd-outdated-packages"]), (pytest.__version__, [])])
def test_a_lock_that_is_ahead_of_the_installed_packages_is_named(repo, version, ids):
    lock = '[[package]]\nname = "pytest"\nversion = "{}"\n'
    assert judged(repo, SHOP | {"uv.lock": lock.format("0.1")}, {"uv.lock": lock.format(version)}).finding_ids == ids


def test_a_fix_in_c_is_proven_though_the_checkout_holds_an_old_build(repo):
    need("cc")
    repo.write({"fast.so": b"stale"})
    test = {"tests/test_fast.py": "import fast\n\n\ndef test_rate():\n    assert fast.rate() == 3\n"}
    verdict = judged(repo, NATIVE, test | {"fast.c": EXTENSION.replace("RATE", "3")})
    assert verdict.red == {"tests/test_fast.py::test_rate": "assertion"}


def test_c_that_does_not_compile_fails_though_its_extension_is_optional(repo):
    need("cc")
    verdict = judged(repo, NATIVE, HONEST | {"fast.c": EXTENSION.replace("RATE", "3 +")})
    assert (verdict.result, verdict.finding("tdd-failing")["path"]) == ("failing", "fast.c")


def test_a_deleted_header_that_is_still_included_fails(repo):
    need("cc")
    base = NATIVE | {"rate.h": "#define RATE 2\n", "fast.c": f'#include "rate.h"\n{EXTENSION}'}
    assert judged(repo, base, {"rate.h": None}).finding_ids == ["tdd-failing"]


def test_a_members_missing_dependency_has_the_workspace_set_up(repo, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    base = SHOP | {"pyproject.toml": "[project]\n[tool.uv.workspace]\nmembers = ['packages/*']\n"}
    verdict = judged(repo, base, {"packages/a/pyproject.toml": "[project]\ndependencies = ['absent-package']\n"})
    assert "Set-up `pip install" in verdict.finding("tdd-inconclusive")["message"]


def test_a_linked_worktree_takes_submodules_from_the_main_checkout(repo, tmp_path):
    Repo(tmp_path / "rates").commit("feat: start", {"rate.txt": "9\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", str(tmp_path / "rates"), "rates")
    repo.commit("chore: start", SHOP | {"conftest.py": "open('rates/rate.txt').close()\n"})
    repo.git("worktree", "add", "--quiet", "-b", "feat/cart-discounts", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    linked.commit("feat: add discounts", HONEST)
    assert kernel("check", linked).result == "proven"
