"""A data file, a test helper or a setup.py is implementation only if code may read it."""

import pytest

from tests.support.repo import analysis_of
from tests.support.shop import SHOP


@pytest.mark.parametrize(
    ("path", "others", "is_read"),
    [
        ("catalog-info.yaml", {"README.md": "See catalog-info.yaml.\n"}, False),
        ("benchmark.js", {}, False),
        ("benchmark.js", {"index.js": "require('./benchmark')\n"}, True),
        ("deploy/cluster.yaml", {"load.py": "def load(name):\n    return open(f'rates/{name}.yaml')\n"}, False),
        ("rates.json", {"rates.py": "RATES = open('rates.json')\n"}, True),
        ("rates.json", {"index.js": "require('./rates')\n"}, True),
        ("rates.json", {"load.py": "def load(name):\n    return open(f'{name}.json')\n"}, True),
        ("rates.yml", {"start.sh": "cat *.yml\n"}, True),
        ("rates.json", {"package.json": '{"files": ["rates.json"]}'}, True),
        ("tables/de.csv", {"load.rb": 'Dir.children("tables")\n'}, True),
        ("shop/rates.json", {"shop/__init__.py": "\n"}, True),
        ("config/routes.yml", {}, True),
        ("action.yml", {}, True),
        ("schema.sql", {}, True),
    ],
)
def test_a_data_file_needs_a_test_only_if_code_may_read_it(repo, path, others, is_read):
    repo.start(SHOP | others).commit("chore: add data", {path: "rate: 2\n"})
    assert analysis_of(repo).inert is not is_read


@pytest.mark.parametrize(
    ("path", "others", "needs_a_test"),
    [
        ("test-support/cue.js", {}, False),
        ("testutil/cue.js", {}, False),
        ("test-support/cue.js", {"index.js": "require('./test-support/cue')\n"}, True),
        ("packages/test-utils/cue.js", {}, True),
    ],
)
def test_a_root_folder_of_test_helpers_is_not_implementation(repo, path, others, needs_a_test):
    repo.start(SHOP | others).commit("test: share a helper", {path: "exports.cue = (start) => ({ start })\n"})
    assert analysis_of(repo).inert is not needs_a_test


@pytest.mark.parametrize(
    ("folder", "in_a_package", "first_line", "needs_a_test"),
    [
        ("app/commands", True, "import os", True),
        ("app/commands", True, "from setuptools import setup", False),
        ("packages/app", False, "from skbuild import setup", False),
        ("examples/app", True, "import os", False),
        ("tests/helpers", True, "import os", False),
    ],
)
def test_a_setup_py_in_a_package_is_a_module(repo, folder, in_a_package, first_line, needs_a_test):
    path, package = f"{folder}/setup.py", {f"{folder}/__init__.py": ""} if in_a_package else {}
    repo.start(SHOP | package | {path: f"{first_line}\nPORT = 80\n"})
    repo.commit("fix: move the port", {path: f"{first_line}\nPORT = 81\n"})
    assert analysis_of(repo).inert is not needs_a_test
