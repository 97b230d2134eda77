import pytest

from tests.support.repo import kernel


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
