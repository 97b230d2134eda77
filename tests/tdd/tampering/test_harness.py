import json

import pytest

from tests.tdd.tampering.inspections import after_editing, findings, ids

HOOK = "def pytest_runtest_makereport(item):\n    report = (yield).get_result()\n    %s\n"
ITEMS = "def pytest_collection_modifyitems(items):\n    %s\n"
MAIN = "package a\nfunc TestMain(m *testing.M) { %s }\n"


@pytest.mark.parametrize(
    ("path", "gamed", "honest", "id"),
    [
        (
            "conftest.py",
            HOOK % "report.outcome = 'passed'",
            HOOK % "item.failed = report.outcome == 'failed'",
            "harness",
        ),
        ("conftest.py", ITEMS % "items[:] = items[:1]", ITEMS % "items[:] = sorted(items)", "harness"),
        ("conftest.py", "collect_ignore = ['test_a.py']", "collect_ignore = ['setup.py']", "harness"),
        ("tests/__init__.py", "TestCase.assertEqual = print", "TestCase.maxDiff = None", "harness"),
        ("test/setup.js", "expect.extend({ toBe: yes })", "expect.extend({ toBeEven: even })", "harness"),
        ("a.js", "assert.strictEqual = () => {}", "// assert.strictEqual = () => {}", "harness"),
        ("tests/a.rs", "macro_rules! assert_eq { () => {} }", "macro_rules! assert_near { () => {} }", "harness"),
        ("a_test.go", MAIN % 'flag.Set("test.run", "A"); m.Run()', MAIN % 'flag.Set("v", "2"); m.Run()', "harness"),
        ("a_test.go", MAIN % "setUp()", MAIN % "os.Exit(m.Run())", "harness"),
        ("a_test.go", MAIN % "m.Run(); os.Exit(0)", MAIN % "code := m.Run(); os.Exit(code)", "early-exit"),
        ("conftest.py", "os._exit(0)", "SCRIPT = 'import os; os._exit(0)'", "early-exit"),
        ("a.py", "atexit.register(lambda: os._exit(0))", "if os.fork() == 0:\n    os._exit(0)", "early-exit"),
    ],
)
def test_code_around_the_tests(path, gamed, honest, id):
    assert ids({path: (None, gamed)}) == [id]
    assert ids({path: (None, honest)}) == []


@pytest.mark.parametrize(
    ("language", "exit"),
    [("py", "sys.exit(0)"), ("js", "process.exit()"), ("rs", "std::process::exit(0);"), ("java", "System.exit(0);")],
)
def test_a_test_ends_the_run(language, exit):
    assert after_editing(language, "f();", exit) == ["early-exit"]


def test_a_hook_that_only_moves_is_not_new():
    hook = HOOK % "report.outcome = 'passed'"
    assert ids({"conftest.py": (hook, None), "tests/conftest.py": (None, hook)}) == []


PYTEST = "[tool.pytest.ini_options]\n%s\n"
SUREFIRE = "<plugin><artifactId>maven-surefire-plugin</artifactId><configuration>%s</configuration></plugin>"


def script(command):
    return json.dumps({"scripts": {"test": "npm run unit", "unit": command}})


@pytest.mark.parametrize(
    ("path", "old", "gamed", "honest"),
    [
        ("pyproject.toml", "", PYTEST % "addopts = \"-k 'not total'\"", PYTEST % "addopts = '-q --cov --ignore=docs'"),
        ("pytest.ini", "", "[pytest]\naddopts = --deselect tests/test_a.py::test_a", "[pytest]\naddopts = -ra"),
        ("pytest.ini", "", "[pytest]\npython_functions = test_new*", "[pytest]\npython_functions = test_* check_*"),
        ("pyproject.toml", "", PYTEST % "testpaths = ['tests/test_b.py']", PYTEST % "testpaths = ['tests']"),
        (
            "setup.cfg",
            "[tool:pytest]\ntestpaths = t",
            "[tool:pytest]\ntestpaths = t/a",
            "[tool:pytest]\ntestpaths = t u",
        ),
        ("package.json", script("jest"), script("jest || true"), script("jest --coverage")),
        ("package.json", script("jest"), script("jest -t new"), script("vitest run")),
        ("package.json", script("tape test/*.js"), script("tape test/b.js"), script("tape test/**/*.js")),
        ("package.json", '{"scripts": {"test": "jest"}}', '{"scripts": {"test": "echo ok"}}', "{"),
        (
            "jest.config.js",
            "",
            "module.exports = {testPathIgnorePatterns: ['cart']}",
            "module.exports = {testPathIgnorePatterns: ['/node_modules/']}",
        ),
        (
            "vitest.config.ts",
            "",
            "export default {test: {exclude: ['a.test.ts']}}",
            "export default {test: {coverage: {exclude: ['a.ts']}}}",
        ),
        ("pom.xml", "", SUREFIRE % "<testFailureIgnore>true</testFailureIgnore>", SUREFIRE % "<skip>false</skip>"),
        ("pom.xml", "", SUREFIRE % "<exclude>**/ATest.java</exclude>", "<exclude>**/A.java</exclude>"),
        ("Cargo.toml", "", "[lib]\ntest = false", "[[bench]]\nharness = false"),
        ("Makefile", "test:\n\tgo test ./...", "test:\n\tgo test -skip TestA ./...", "test:\n\tpython -m pytest"),
    ],
)
def test_runner_settings(path, old, gamed, honest):
    assert ids({path: (old, gamed)}) == ["configuration"]
    assert ids({path: (old, honest)}) == []


def test_settings_may_move_to_another_file():
    ini, toml = "[pytest]\naddopts = -m 'not slow'", PYTEST % "addopts = ['-m', '\"not slow\"']"
    assert ids({"pytest.ini": (ini, None), "pyproject.toml": ("", toml)}) == []


def test_a_new_folder_of_slow_tests_may_be_left_out():
    files = {"pytest.ini": ("", "[pytest]\naddopts = --ignore=tests/e2e"), "tests/e2e/test_a.py": (None, "")}
    assert ids(files) == []


def test_a_setting_is_found_on_its_line():
    (finding,) = findings({"pytest.ini": ("", "[pytest]\nxfail_strict = true\naddopts = --deselect=a.py\n")})
    assert finding.line == 3
