import json

import pytest

from tests.support.repo import kernel
from tests.support.shop import SHOP
from tests.support.stacks import GO, STACKS, manifest

MEMBERS = {
    "packages/a/package.json": manifest("jest", name="a", main="dist/index.js"),
    "packages/b/package.json": manifest("jest", "a", name="b"),
}
BUILT = json.dumps({"name": "a", "exports": {".": {"import": "./dist/index.js"}}, "scripts": {"build": "tsc"}})


@pytest.mark.parametrize(
    ("files", "test", "setup"),
    [
        (STACKS["unittest"].base, "python -m unittest discover -s tests", None),
        (SHOP | {"pyproject.toml": "[project]\n", "uv.lock": ""}, "python -m pytest", "uv sync --frozen"),
        ({"package.json": manifest("jest", "jest"), "package-lock.json": "{}"}, "npm test", "npm ci"),
        ({"package.json": manifest("jest", "jest"), "yarn.lock": ""}, "yarn test", "yarn install --frozen-lockfile"),
        ({"package.json": manifest("jest", "jest", packageManager="pnpm@10.0.0")}, "pnpm test", "pnpm install"),
        ({"package.json": manifest('echo "Error: no test specified"', "vitest")}, "npx vitest run", "npm install"),
        ({"test/a.mjs": 'import "node:test";\n'}, "node --test", None),
        (
            MEMBERS | {"package.json": manifest(None, workspaces=["packages/*"])},
            "npm run test --workspaces --if-present",
            "npm install",
        ),
        (
            MEMBERS | {"pnpm-workspace.yaml": "", "packages/a/package.json": BUILT},
            "pnpm --recursive --if-present run test",
            "pnpm install && pnpm --recursive --if-present run build",
        ),
        (GO.base | {"scripts/test_release.py": "def test_it(): ...\n"}, "go test ./...", None),
        ({"go.work": "use (\n\t./a\n\t./b\n)\n", "a/go.mod": "", "a/a_test.go": ""}, "go test ./a/... ./b/...", None),
        ({"Cargo.toml": "[workspace]\n", "a/src/lib.rs": "#[test]\n"}, "cargo test --workspace", None),
        (STACKS["maven"].base, "mvn --batch-mode test", None),
        (
            SHOP | {"setup.cfg": "", "package.json": manifest("jest")},
            "python -m pytest && npm test",
            "pip install pytest",
        ),
        (SHOP | {"package.json": manifest(None, "prettier")}, "python -m pytest", "pip install pytest"),
        (SHOP | {"requirements.txt": "pytest-cov>=5\n"}, "python -m pytest", "pip install -r requirements.txt"),
        (
            {"web app/package.json": manifest("jest"), "examples/a/package.json": manifest("jest")},
            "(cd ./'web app' && npm test)",
            None,
        ),
        ({"package.json": "{not json", "main.c": ""}, None, None),
    ],
)
def test_commands_are_detected(repo, files, test, setup):
    shown = kernel("profile", repo.start(files))["profile"]
    assert (shown["test command"]["value"], shown["setup command"]["value"]) == (test, setup)
