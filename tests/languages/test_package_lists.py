"""What each language reads from its manifests and lock files: name, version, line, and whether it is direct."""

import pytest

from thin_kernel.languages.base import languages, provided

POM = """<project><artifactId>shop</artifactId>
<properties><junit.version>5.11.0</junit.version></properties>
<dependencies>
<dependency><groupId>org.junit</groupId><artifactId>junit</artifactId><version>${junit.version}</version></dependency>
<dependency><groupId>a</groupId><artifactId>b</artifactId>
<exclusions><exclusion><artifactId>c</artifactId></exclusion></exclusions></dependency>
</dependencies></project>"""
FILES = {
    "pyproject.toml": (
        '[project]\nversion = "1"\ndependencies = ["rich[jupyter] >=13,<14 ; os_name == \'nt\'"]\n'
        '[dependency-groups]\ntest = ["pytest==8.1", {include-group = "lint"}]\n'
        '[tool.poetry.group.dev.dependencies]\nruff = { version = "^0.5", optional = true }\n',
        [("rich", ">=13,<14", 3, True), ("pytest", "8.1", 5, True), ("ruff", "^0.5", 7, True)],
    ),
    "requirements/dev.txt": (
        "-r base.txt\nidna==3.7 \\\n    --hash=sha256:00\n    # via requests\n"
        "requests==2.32.0\n    # via -r dev.in\nrich\n",
        [("idna", "3.7", 2, False), ("requests", "2.32.0", 5, True), ("rich", "", 7, True)],
    ),
    "uv.lock": (
        '[[package]]\nname = "idna"\nversion = "3.7"\n'
        '[[package]]\nname = "shop"\nversion = "1"\nsource = { editable = "." }\n',
        [("idna", "3.7", 2, False)],
    ),
    "web/package.json": ('{"version": "1.0.0",\n"devDependencies": {"@a/b": "^2.0.0"}}', [("@a/b", "^2.0.0", 2, True)]),
    "yarn.lock": ('# yarn\n"@a/b@^2.0.0":\n  version "2.0.1"\n', [("@a/b", "2.0.1", 2, False)]),
    "go.mod": (
        "module shop\ngo 1.22\nrequire (\n\ta.dev/x v1.0.0\n\tb.dev/y v0.2.0 // indirect\n)\n"
        "exclude c.dev/z v1.0.0\nreplace a.dev/x => ../x\n",
        [
            ("go", "1.22", 2, True),
            ("a.dev/x", "v1.0.0", 4, True),
            ("b.dev/y", "v0.2.0", 5, False),
            ("a.dev/x", "=> ../x", 8, True),
        ],
    ),
    "Cargo.toml": (
        '[package]\nversion = "1"\n[dependencies]\nlog = "0.4"\nserde = { version = "1", features = ["derive"] }\n'
        '[target.\'cfg(unix)\'.dev-dependencies.nix]\ngit = "ssh://nix"\ntag = "v2"\n',
        [("log", "0.4", 4, True), ("serde", "1", 5, True), ("nix", "ssh://nix v2", 7, True)],
    ),
    "Cargo.lock": (
        '[[package]]\nname = "log"\nversion = "0.4.2"\nsource = "registry"\n'
        '[[package]]\nname = "shop"\nversion = "1"\n',
        [("log", "0.4.2", 2, False)],
    ),
    "pom.xml": (POM, [("org.junit:junit", "5.11.0", 2, True), ("a:b", "", 5, True)]),
}


def read(path, text):
    [reader] = filter(None, (each.reader_of(path) for each in provided(each.package_lists() for each in languages())))
    return list(reader(text))


@pytest.mark.parametrize("path", FILES)
def test_one_language_reads_the_packages_of_a_file(path):
    text, packages = FILES[path]
    assert read(path, text) == packages


@pytest.mark.parametrize(
    ("text", "why"),
    [("<a>" * 1000, "nested deeper"), ('<?xml version="1.0" encoding="none"?><a/>', "encoding")],
    ids=["deep", "encoding"],
)
def test_an_odd_pom_is_refused_like_a_broken_one(text, why):
    with pytest.raises(ValueError, match=why):
        read("pom.xml", text)
