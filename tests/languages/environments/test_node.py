import json
import os
import subprocess

import pytest

from tests.support.repo import kernel, profile
from tests.support.stacks import JEST, NODE_TEST, VITEST, manifest
from tests.support.tools import NODE_MODULES, need, node_package

pytestmark = pytest.mark.usefixtures("red_and_green_only")


def member(name, test, **fields):
    return manifest(test, name=name, version="1.0.0", type="module", main="src/cart.js", **fields)


def cart_tests(*cases):
    return NODE_TEST.tests(NODE_TEST.small, *cases).replace("../src/cart.js", "prices")


def workspace(repo, manager, files=None):
    """`shop` tests `prices` through the workspace link. Their test files and tests share names."""
    need("npm")
    node_package(manager if manager != "npm" else "pnpm")
    wanted = {"prices": "workspace:*" if manager == "pnpm" else "1.0.0"}
    base = {
        ".gitignore": "node_modules\ndist\n",
        "package.json": manifest(None, private=True, workspaces=["packages/*"]),
        "packages/prices/package.json": member("prices", "node --test"),
        **{f"packages/prices/{path}": text for path, text in NODE_TEST.base.items() if path != "package.json"},
        "packages/shop/package.json": member("shop-app", "node --test", dependencies=wanted),
        "packages/shop/test/cart.test.js": cart_tests(),
        **({"pnpm-workspace.yaml": "packages: [packages/*]\n"} if manager == "pnpm" else {}),
    }
    repo.write(base | (files or {}))
    subprocess.run([manager, "install", "--offline"], cwd=repo.path, check=True, capture_output=True)
    repo.start({})
    test = cart_tests(("discount", NODE_TEST.asserts("total", 200, 180)))
    code = NODE_TEST.change()[NODE_TEST.code_path]
    repo.commit("feat: add discounts", {"packages/prices/src/cart.js": code, "packages/shop/test/cart.test.js": test})


@pytest.fixture(autouse=True)
def package_managers(monkeypatch, tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("pnpm", "yarn"):
        os.symlink(NODE_MODULES / ".bin" / name, tmp_path / "bin" / name)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")


@pytest.mark.parametrize("manager", ["npm", "pnpm", "yarn"])
def test_a_workspace_link_leads_to_each_trees_own_package(repo, manager):
    workspace(repo, manager)
    before = repo.state()
    verdict = kernel("check", repo)
    assert (verdict.red, verdict.finding_ids) == ({"packages/shop/test/cart.test.js > discount": "assertion"}, [])
    assert repo.state() == before


def test_a_member_that_others_import_from_its_build_is_built_in_each_tree(repo):
    built = json.loads(member("prices", None)) | {"main": "dist/cart.js", "scripts": {"build": "cp -r src dist"}}
    workspace(repo, "pnpm", {"packages/prices/package.json": json.dumps(built)})
    subprocess.run(["pnpm", "--recursive", "run", "build"], cwd=repo.path, check=True, capture_output=True)
    assert kernel("check", repo).result == "proven"


def test_dependencies_are_installed_in_the_tree_when_the_checkout_has_none(repo, monkeypatch):
    monkeypatch.setenv("npm_config_offline", "true")
    workspace(repo, "npm")
    repo.git("clean", "-qfdx")
    assert kernel("check", repo).result == "proven"
    assert not (repo.path / "node_modules").exists()


def test_jest_is_found_behind_yarn_with_the_scripts_own_node_options(repo):
    JEST.start(repo, {"yarn.lock": ""}).commit("feat: add discounts", JEST.change())
    assert kernel("check", repo).red == {"src/cart.test.js > discount": "assertion"}


def test_a_linter_that_refuses_heads_tests_on_the_base_does_not_hide_them(repo):
    linter = (
        "#!/usr/bin/env node\nprocess.exit(require('fs').readFileSync('src/cart.js', 'utf8').includes('9') ? 0 : 1)"
    )
    script = manifest("node node_modules/eslint/bin.cjs && node --test", type="module")
    NODE_TEST.start(repo, {"package.json": script, ".gitignore": "node_modules\n"})
    repo.commit("feat: add discounts", NODE_TEST.change() | {"node_modules/eslint/bin.cjs": linter})
    assert kernel("check", repo).result == "proven"


@pytest.mark.parametrize("stack", [VITEST, JEST, NODE_TEST], ids=["vitest", "jest", "node-test"])
def test_a_new_module_is_missing_on_the_base(repo, stack):
    files = stack.tree([("tax", "amount / 5")], [("tax", stack.asserts("tax", 30, 6))], ["tax"])
    stack.start(repo).commit(
        "feat: tax", {path.replace("cart", "tax"): text.replace("cart", "tax") for path, text in files.items()}
    )
    assert list(kernel("check", repo).red.values()) == ["missing"]


def test_a_third_party_package_that_the_base_lacks_is_not_red(repo):
    NODE_TEST.start(repo, {"src/cart.js": 'import "left-pad";\n' + NODE_TEST.base["src/cart.js"]})
    repo.commit("feat: add discounts", NODE_TEST.change())
    assert "a missing package" in kernel("check", repo).finding("tdd-never-red")["message"]


@pytest.mark.parametrize("command", ["node test/cart.test.js", "node --test --test-reporter=spec"])
def test_node_test_is_heard_however_it_starts(repo, command):
    NODE_TEST.start(repo, profile(test_command=command))
    tests = NODE_TEST.tests(NODE_TEST.small).replace("{ test }", "{ describe, test }")
    nested = 'describe("cart", () => test("total", (t) => t.test("discount", () => assert.equal(total(200), 180))));\n'
    repo.commit("feat: add discounts", NODE_TEST.change() | {NODE_TEST.test_path: tests + nested})
    assert "test/cart.test.js > cart > total > discount" in kernel("check", repo).red
