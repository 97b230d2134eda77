import site
import subprocess
import sys

import pytest

from tests.support.repo import Repo, kernel, profile
from tests.support.shop import CART, DISCOUNT_TEST, HONEST, SHOP, TESTS, WITH_DISCOUNT
from tests.support.stacks import UNITTEST

pytestmark = pytest.mark.usefixtures("red_and_green_only")

SRC_TESTS = "import only_in_the_venv\n" + TESTS
SRC_LAYOUT = {
    "pyproject.toml": '[project]\nname = "cart"\nversion = "1"\n',
    ".gitignore": ".venv/\n__pycache__/\n_version.py\n*.mo\n.worktree/\n",
    "src/cart/__init__.py": CART,
    "tests/test_cart.py": SRC_TESTS,
}
SRC_CHANGE = {"src/cart/__init__.py": WITH_DISCOUNT, "tests/test_cart.py": SRC_TESTS + DISCOUNT_TEST}
FINDER = """
import importlib.util, sys

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "cart" else None

sys.meta_path.insert(0, Finder)
"""


def install(repo, how):
    """A `.venv` with pytest, a package of its own, and the project as an installer would leave it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    packages = next(repo.path.glob(".venv/lib/*/site-packages"))
    (packages / "only_in_the_venv.py").touch()
    (packages / "tools.pth").write_text(f"{site.getsitepackages()[0]}\n")
    if how == "path":
        (packages / "cart.pth").write_text(f"{repo.path}/src\n")
    elif how == "finder":
        (packages / "cart_finder.py").write_text(FINDER.format(f"{repo.path}/src/cart/__init__.py"))
        (packages / "cart.pth").write_text("import cart_finder\n")
    elif how == "copy":
        (packages / "cart.py").write_text(WITH_DISCOUNT)


@pytest.mark.parametrize("how", ["path", "finder", "copy", "not at all"])
def test_the_base_never_imports_heads_code_however_it_is_installed(repo, how):
    repo.start(SRC_LAYOUT).commit("feat: add discounts", SRC_CHANGE)
    install(repo, how)
    before = repo.state()
    assert kernel("check", repo).red == {"tests/test_cart.py::test_discount": "assertion"}
    assert repo.state() == before


def test_the_neighbours_of_a_module_named_setup_do_not_shadow_installed_packages(repo):
    commands = {f"src/cart/commands/{name}.py": "" for name in ("__init__", "setup")}
    repo.start(SRC_LAYOUT | commands | {"src/cart/commands/only_in_the_venv.py": "from . import setup\n"})
    repo.commit("feat: add discounts", SRC_CHANGE)
    install(repo, "path")
    assert kernel("check", repo).result == "proven"


def test_a_python_named_by_its_full_path_stays_in_the_tree(repo):
    repo.start(SRC_LAYOUT | profile(test_command=f"{repo.path}/.venv/bin/python -m pytest"))
    repo.commit("feat: add discounts", SRC_CHANGE)
    install(repo, "path")
    assert kernel("check", repo).result == "proven"


def test_a_worktree_borrows_the_main_checkouts_environment(repo):
    repo.commit("chore: start", SRC_LAYOUT)
    install(repo, "path")
    repo.git("worktree", "add", "--quiet", "-b", "feat/cart-discounts", ".worktree/cart-discounts")
    worktree = Repo(repo.path / ".worktree/cart-discounts")
    worktree.commit("feat: add discounts", SRC_CHANGE)
    assert kernel("check", worktree).result == "proven"


def test_an_edit_of_the_same_size_is_not_hidden_by_a_stale_pyc(repo):
    repo.start(SHOP | {"cart.py": WITH_DISCOUNT.replace("9", "8")}).commit("fix: give a tenth", HONEST)
    subprocess.run([sys.executable, "-m", "pytest"], cwd=repo.path, check=True, capture_output=True)
    assert list(repo.path.glob("__pycache__/cart*.pyc"))
    assert kernel("check", repo).result == "proven"


def test_a_generated_version_file_is_lent_to_every_tree(repo):
    version = "from cart._version import version\n"
    repo.start(SRC_LAYOUT | {"src/cart/__init__.py": version + CART})
    repo.commit("feat: add discounts", SRC_CHANGE | {"src/cart/__init__.py": version + WITH_DISCOUNT})
    repo.write({"src/cart/_version.py": "version = '1'\n"})
    install(repo, "path")
    assert kernel("check", repo).red == {"tests/test_cart.py::test_discount": "assertion"}


def test_set_up_builds_each_trees_own_generated_files(repo):
    test = "def test_greeting():\n    assert open('fr.mo').read() == 'salut'\n"
    repo.start(SHOP | {".gitignore": "*.mo\n", "fr.po": "hello"} | profile(setup_command="cp fr.po fr.mo"))
    repo.commit("fix: translate the greeting", {"fr.po": "salut", "fr.mo": "salut", "tests/test_fr.py": test})
    assert kernel("check", repo).red == {"tests/test_fr.py::test_greeting": "assertion"}


@pytest.mark.parametrize(
    "command",
    ["pytest -x", "uv run --no-project pytest", "python -m pytest -n 2", "sh -c 'pytest --junitxml={report}'"],
)
def test_pytest_is_found_behind_other_commands(repo, command, monkeypatch):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    repo.start(SHOP | profile(test_command=command)).commit("feat: add discounts", HONEST)
    assert kernel("check", repo).red == {"tests/test_cart.py::test_discount": "assertion"}


def test_a_runner_that_the_tests_start_does_not_report(repo):
    inner = "import unittest\nclass T(unittest.TestCase):\n  def test(self): self.fail()\nunittest.main()"
    outer = f"assert __import__('subprocess').run(['python', '-c', {inner!r}]).returncode"
    UNITTEST.start(repo).commit("feat: add discounts", UNITTEST.change(UNITTEST.asserts("total", 200, 180), outer))
    assert kernel("check", repo).result == "proven"
