"""In each fixture, `%` marks the bytes that move with the package `a`. Every other 1.2.3 is a decoy."""

import subprocess

import pytest

from thin_kernel.findings import Refusal
from thin_kernel.languages.shared.versions import ProjectFiles
from thin_kernel.stack.packages import Package, bumped_packages, disagreeing, find_packages

NPM = '{{"name": "{}", "version": "{}"{}}}\n'
PROJECT = '[project]\nname = "{}"\nversion = "{}"\n{}\n'
CRATE = '[package]\nname = "{}"\nversion = "{}"\n{}\n'
LOCKED = '[[package]]\nname = "{}"\nversion = "{}"\n{}\n'
YARN = '"{0}":\n  version: 0.0.0-use.local\n  resolution: "{1}@workspace:p/{1}"\n{2}\n'
# In each, b ships a pin on a, and c needs a only for development.
WORKSPACES = {
    "npm": {
        "package.json": '{"private": true, "workspaces": ["p/*"], "devDependencies": {"a": "%"}}',
        "p/a/package.json": NPM.format("a", "%", ""),
        "p/b/package.json": NPM.format("b", "1.2.3", ', "dependencies": {"a": "^%", "c": "^1.2.3"}'),
        "p/c/package.json": NPM.format(
            "c", "1.2.3", ', "devDependencies": {"a": "~%"}, "dependencies": {"b": "^0.9.0"}'
        ),
        "package-lock.json": '{"packages": {"": {"devDependencies": {"a": "%"}}, "p/a": {"version": "%"}, '
        '"p/b": {"version": "1.2.3", "dependencies": {"a": "^%", "c": "^1.2.3"}}}}',
        "bun.lock": '{"workspaces": {"p/a": {"version": "%",}, "p/b": {"dependencies": {"a": "^%",},},},}',
        "yarn.lock": YARN.format("a@npm:^%, a@workspace:p/a", "a", "")
        + YARN.format("b@workspace:p/b", "b", '  dependencies:\n    a: "npm:^%"\n    c: "npm:^1.2.3"\n'),
    },
    "pnpm": {
        "package.json": '{"private": true}',
        "pnpm-workspace.yaml": "packages: [p/*]\n",
        "p/a/package.json": NPM.format("a", "%", ""),
        "p/b/package.json": NPM.format("b", "1.2.3", ', "dependencies": {"a": "workspace:*", "c": "workspace:^"}'),
        "p/c/package.json": NPM.format("c", "1.2.3", ', "devDependencies": {"a": "workspace:^%"}'),
        "p/site/package.json": '{"dependencies": {"a": "^1.2.3"}}',
        "pnpm-lock.yaml": "importers:\n"
        "  p/c: {devDependencies: {a: {specifier: 'workspace:^%', version: 'link:../a'}}}\n"
        "  p/site: {dependencies: {a: {specifier: ^1.2.3, version: 1.2.3}}}\n",
    },
    "uv": {
        "pyproject.toml": '[tool.uv.workspace]\nmembers = ["p/*"]\n[dependency-groups]\ndev = ["a==%"]\n',
        "p/a/pyproject.toml": PROJECT.format("a", "%", ""),
        "p/b/pyproject.toml": PROJECT.format("b", "1.2.3", 'dependencies = ["A[x] >= % ; os_name", "c==1.2.3"]'),
        "p/c/pyproject.toml": PROJECT.format(
            "c", "1.2.3", 'dependencies = ["b>=1,<2"]\n[dependency-groups]\nt = ["a~=%"]'
        ),
        "uv.lock": LOCKED.format("a", "%", 'source = { editable = "p/a" }')
        + LOCKED.format("b", "1.2.3", 'source = { editable = "p/b" }'),
        "docs/uv.lock": LOCKED.format("a", "%", 'source = { directory = "../p/a" }'),
        "old/uv.lock": LOCKED.format("a", "1.2.3", 'source = { registry = "r" }'),
    },
    "cargo": {
        "Cargo.toml": '[workspace]\nmembers = ["p/*"]\n[workspace.dependencies]\n'
        'x = { package = "a", path = "p/a", version = "%" }\n',
        "p/a/Cargo.toml": CRATE.format("a", "%", ""),
        "p/b/Cargo.toml": CRATE.format(
            "b", "1.2.3", '[dependencies]\nx.workspace = true\nc = { path = "../c", version = "1.2.3" }'
        ),
        "p/c/Cargo.toml": CRATE.format("c", "1.2.3", '[dev-dependencies]\na = { path = "../a", version = "=%" }'),
        "fuzz/Cargo.toml": CRATE.format("fuzz", "1.2.3", '[dependencies]\nb = { path = "../p/b" }'),
        "fuzz/Cargo.lock": LOCKED.format("a", "%", ""),
        "Cargo.lock": LOCKED.format("a", "%", "")
        + LOCKED.format("a", "0.9.0", 'source = "registry"')
        + LOCKED.format("b", "1.2.3", 'dependencies = ["a %", "a 0.9.0"]'),
    },
}
GO = {
    "go.mod": "module x.test/shop\n\nrequire x.test/shop/a v%\n",
    "a/go.mod": "module x.test/shop/a\n",
    "b/v2/go.mod": "module x.test/shop/b/v2\n\nrequire (\n\tx.test/shop/a v% // indirect\n\tx.test/a v1.2.3\n)\n\n"
    "exclude x.test/shop/a v1.2.3\n\nreplace x.test/shop/a => ../../a\n",
    "b/v2/go.sum": "",
    "c/go.mod": "module x.test/shop/c\n\nrequire x.test/shop/a v1.2.3\n",
    "c/go.sum": "x.test/shop/a v1.2.3 h1:x\n",
}


def filled(files, version="1.2.3"):
    return {path: text.replace("%", version).encode() for path, text in files.items()}


def project(files):
    contents = filled(files)
    return ProjectFiles(contents, contents.get, str)


def after_bump(files, globs, versions):
    return filled(files) | bumped_packages(project(files), find_packages(project(files), globs), versions)


def refusal(call, *args):
    with pytest.raises(Refusal) as raised:
        call(*args)
    return raised.value.finding


@pytest.mark.parametrize("name", WORKSPACES)
def test_a_package_lists_the_siblings_that_it_ships_a_pin_on(name):
    assert find_packages(project(WORKSPACES[name]), ["p/*"]) == [
        Package("a", "p/a", "1.2.3", "a-v", frozenset()),
        Package("b", "p/b", "1.2.3", "b-v", frozenset("ac")),
        Package("c", "p/c", "1.2.3", "c-v", frozenset()),
    ]


@pytest.mark.parametrize("name", WORKSPACES)
def test_one_package_moves_with_its_copies_and_no_sibling_does(name):
    assert after_bump(WORKSPACES[name], ["p/*"], {"a": "10.0.0"}) == filled(WORKSPACES[name], "10.0.0")


@pytest.mark.parametrize("name", WORKSPACES)
def test_finding_packages_reads_in_batches_and_opens_no_lock(name):
    contents, batches = filled(WORKSPACES[name]), []

    def load_each(paths):
        batches.append(paths)
        return [(path, contents[path]) for path in paths]

    find_packages(ProjectFiles(contents, pytest.fail, str, load_each), ["p/*"])
    assert len(batches) <= 2
    assert [path for batch in batches for path in batch if "lock" in path] == []


def test_go_modules_are_tagged_as_go_looks_for_them():
    assert find_packages(project(GO), [".", "**"]) == [
        Package("shop", "", None, "v", frozenset("a")),
        Package("a", "a", None, "a/v", frozenset()),
        Package("b/v2", "b/v2", None, "b/v", frozenset("a")),
        Package("c", "c", None, "c/v", frozenset()),
    ]


def test_a_go_requirement_moves_unless_go_sum_would_need_a_checksum():
    assert after_bump(GO, [".", "**"], {"a": "1.10.0"}) == filled(GO, "1.10.0")


def test_a_go_requirement_cannot_move_to_v2_of_a_path_without_it():
    assert "accepts no v2.0.0" in refusal(after_bump, GO, ["a"], {"a": "2.0.0"}).message


@pytest.mark.parametrize(
    ("files", "globs", "says"),
    [
        (WORKSPACES["npm"], ["p/*", "libs/*"], "libs/*, where there is no package"),
        (WORKSPACES["npm"], ["."], "names ., where"),
        (WORKSPACES["npm"], ["!p/a"], "where there is no package"),
        (
            WORKSPACES["npm"] | {"p/d/Cargo.toml": CRATE.format("a", "1.0.0", "")},
            ["p/*"],
            "p/a and p/d both have the name a",
        ),
        (GO | {"b/go.mod": "module x.test/shop/b\n"}, ["**"], "both have the tags b/v*"),
        ({"a/Cargo.toml": '[package]\nname = "a"\nversion.workspace = true\n'}, ["a"], "a inherits its version"),
    ],
)
def test_packages_that_cannot_be_released_apart_are_refused(files, globs, says):
    finding = refusal(find_packages, project(files), globs)
    assert (finding.id, says in finding.message) == ("release-bad-packages", True)


def test_a_negated_glob_leaves_a_folder_out():
    assert [each.name for each in find_packages(project(WORKSPACES["npm"]), ["./p/*/", "!p/b"])] == ["a", "c"]


@pytest.mark.parametrize("name", ["@shop/a", ".a b..c", "a.lock/b//.c@{", "-~a:"])
def test_a_tag_prefix_is_valid_in_a_ref(name):
    [package] = find_packages(project({"package.json": NPM.format(name, "1.0.0", "")}), ["."])
    assert (
        subprocess.run(["git", "check-ref-format", f"refs/tags/{package.tag_prefix}1.0.0"], check=False).returncode == 0
    )


def test_a_tag_is_held_against_the_packages_own_version_in_pythons_spelling():
    files = project(WORKSPACES["uv"] | {"p/a/pyproject.toml": PROJECT.format("a", "2.0.0rc1", "")})
    [package] = find_packages(files, ["p/a"])
    assert disagreeing(files, package, "2.0.0-rc.1") == []
    assert [location.path for location in disagreeing(files, package, "2.0.0")] == ["p/a/pyproject.toml"]
