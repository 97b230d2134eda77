import pytest

from tests.support.repo import kernel

MODULES = ["serializer", "signer", "encoding", "url_safe", "update", "__init__", "release/notes", "release/tags"]


@pytest.fixture(autouse=True)
def outside_a_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("directive", "pattern", "modifiers", "effective", "decision"),
    [
        ("Fix crash in parser.py", "Bug Fix", [], 1.5, "execute"),
        ("Fix a typo in auth.py", "Bug Fix", [], 1.5, "execute"),
        ("Refactor the cart, with no breaking changes", "Refactor", [], 2, "execute"),
        ("Show the author and translate the page", None, [], 2, "needs_assessment"),
        ("Add JWT auth", "Authentication System", [], 3, "cleave"),
        ("Add a column, and backfill it", "Database Migration", ["data migration"], 2.5, "cleave"),
        (
            "Integrate Stripe, with retries",
            "External Service Integration",
            ["error handling", "third-party API"],
            9,
            "cleave",
        ),
        ("Full-stack CRUD for orders", "Full-Stack CRUD", [], 4, "cleave"),
        ("Optimize search to meet the SLA", "Performance Optimization", ["performance"], 5.5, "cleave"),
        ("Deprecate the old fields", "Breaking API Change", ["breaking changes"], 4, "cleave"),
        ("A new service from scratch", "Greenfield Project", [], 4, "cleave"),
        ("A concurrent, encrypted SDK", "Multi-Module Library", ["concurrency", "security"], 5, "cleave"),
        ("Scaffold the app", "Application Bootstrap", [], 4, "cleave"),
        ("Keep CI caches in sync", "Infrastructure & Tooling", ["state coordination"], 2.5, "cleave"),
    ],
)
def test_the_advice_follows_from_whole_words(directive, pattern, modifiers, effective, decision):
    answer = kernel("assess", None, directive)
    assert [answer[name] for name in ("pattern", "modifiers", "effective", "decision")] == [
        pattern,
        modifiers,
        effective,
        decision,
    ]
    assert (answer.exit_code, answer["complexity"]) == (0, answer["systems"] * (1 + 0.5 * len(modifiers)))


def test_it_shows_the_words_that_counted_and_takes_another_threshold():
    answer = kernel("assess", None, "Add JWT auth", "--no-validate")
    assert (answer["words"], answer["decision"]) == ({"Authentication System": ["auth", "jwt"]}, "execute")
    assert kernel("assess", None, "Fix a typo", "--threshold", 1)["decision"] == "cleave"


@pytest.mark.parametrize(
    ("directive", "modules", "systems"),
    [
        ("Rewrite the serializer, signer and encoder in Rust", ["serializer", "signer", "encoding"], 3),
        ("Port signer.py and the URL-safe part of tokens", ["signer", "url_safe"], 2),
        ("Update the signers, without touching the serializer", ["signer"], 1),
        ("Fix a typo in the release notes", ["release/notes"], 0.5),
        ("Fix a signer that drops the default encoding of the serializer", ["serializer"], 0.5),
        ("Describe the signer in the guide, with fixtures", ["signer"], 1),
        ("Integrate Stripe with the signer and the serializer", ["signer", "serializer"], 4),
    ],
)
def test_the_modules_that_a_directive_names_count_as_systems(repo, directive, modules, systems):
    others = ["docs/guide.md", "tests/fixtures.py"]
    repo.commit("chore: start", dict.fromkeys([*(f"src/tokens/{name}.py" for name in MODULES), *others], ""))
    answer = kernel("assess", repo, directive)
    assert (answer["modules"], answer["systems"]) == ([f"src/tokens/{name}.py" for name in modules], systems)


def test_cleave_splits_a_refactor_that_names_several_modules(project):
    project.start(files={"taxes.py": ""}).script(plan={"say": {"children": [{"id": "a", "tasks": ["a"]}]}})
    assert project.run("cleave", "Simplify the cart and taxes").finding_ids == ["cleave-unconfirmed"]
