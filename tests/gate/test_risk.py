import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.repo import Repo, kernel, profile
from tests.support.shop import CART, SHOP
from tests.support.stacks import STACKS, manifest

TOKEN = "ghp_" + "a1B2" * 9


def risk(repo, files, message="feat: change the cart"):
    repo.commit(message, files)
    return kernel("check", repo, "--only", "risk")


@pytest.mark.parametrize(
    ("path", "categories"),
    [
        ("db/migrations/0002_price.sql", ["migrations"]),
        ("src/Auth.py", ["auth"]),
        ("src/userAuthService.ts", ["auth"]),
        ("src/author.py", []),
        ("src/permissions.go", ["permissions"]),
        ("docs/auth.md", []),
        ("tests/test_auth.py", []),
        (".github/workflows/ci.yml", ["workflows"]),
        (".github/scripts/deploy.sh", ["workflows"]),
        (".github/ISSUE_TEMPLATE/bug.yml", []),
        ("src/api/cart.py", ["public-api"]),
        ("cart.proto", ["public-api"]),
        ("tests/api/test_cart.py", []),
        ("tests/server.pem", ["secrets"]),
        (".env.production", ["secrets"]),
        (".env.example", []),
        (".github/CODEOWNERS", ["policy"]),
        ("CONTEXT.md", ["policy"]),
        (".claude/settings.json", ["policy"]),
    ],
)
def test_a_path_raises_its_category(shop, path, categories):
    verdict = risk(shop, {path: "# new\n"})
    assert verdict["risk"] == {"level": "high" if categories else "low", "categories": categories}
    assert verdict.outcome == ("waiting" if categories else "pass")


def test_an_added_key_is_placed_and_never_shown(shop):
    verdict = risk(shop, {"README.md": f"# Shop\n\nUse {TOKEN}\n"})
    assert (verdict.finding("risk-secrets")["path"], verdict.finding("risk-secrets")["line"]) == ("README.md", 3)
    assert TOKEN not in str(verdict.json)


def test_a_key_that_was_there_already_is_not_added(repo):
    repo.start({"notes.txt": f"{TOKEN}\n"})
    assert risk(repo, {"notes.txt": f"first\n{TOKEN}\n"}).categories == []


def test_a_trailer_above_another_paragraph_declares_high(shop):
    message = "feat: cart\n\nRisk: high\n\nCo-Authored-By: Test <test@example.invalid>"
    assert risk(shop, {}, message).categories == ["declared"]


def test_nothing_lowers_it(shop):
    assert risk(shop, {"auth.py": "x = 1\n"}, "feat: cart\n\nRisk: low").categories == ["auth"]


def test_a_change_cannot_drop_the_pattern_that_guards_it(repo):
    repo.start(SHOP | profile(risk_patterns="billing/**"))
    assert risk(repo, {"billing/vat.py": "x = 1\n"} | profile(test_timeout=60)).categories == ["custom", "policy"]


def test_prose_around_the_profile_is_not_policy(repo):
    repo.start(SHOP | profile(test_timeout=60))
    assert risk(repo, {"AGENTS.md": "Be kind.\n\n" + repo.read("AGENTS.md")}).categories == []


def test_the_script_that_the_profile_runs_is_policy(repo):
    repo.start(SHOP | profile(test_command="bash scripts/check.sh") | {"scripts/check.sh": "pytest\n"})
    assert risk(repo, {"scripts/check.sh": "true\n"}).categories == ["policy"]


def test_the_script_behind_a_detected_npm_test_is_policy(repo):
    repo.start({"package.json": manifest("jest")})
    assert risk(repo, {"package.json": manifest("jest", version="2.0.0")}).categories == []
    assert risk(repo, {"package.json": manifest("jest --passWithNoTests none")}).categories == ["policy"]


@pytest.mark.parametrize(
    ("cart", "categories"),
    [
        (CART.replace("prices)", "prices, tax)", 1), ["public-api"]),
        (CART.replace("total", "amount"), ["public-api"]),
        (CART.replace("(prices):", "(\n    prices,\n):  # all of them"), []),
        (CART + "\n\ndef tax(amount):\n    return amount\n", []),
    ],
)
def test_python_signatures(shop, cart, categories):
    assert risk(shop, {"cart.py": cart}).categories == categories


def test_a_scripts_names_are_nobodys_api(repo):
    repo.start({"scripts/release.py": "version = 1\n"})
    assert risk(repo, {"scripts/release.py": "tag = 1\n"}).categories == []


@pytest.mark.parametrize("name", ["vitest", "jest", "go", "cargo-integration", "maven"])
def test_removing_an_export_is_high_and_adding_one_is_low(repo, name):
    stack = STACKS[name]
    repo.start(stack.base)
    assert risk(repo, {stack.code_path: stack.code(("total", "amount + 1"), ("tax", "amount"))}).categories == []
    assert risk(repo, {stack.code_path: stack.code(("tax", "amount"))}).categories == ["public-api"]


PATHS = [
    "cart.py",
    "auth.py",
    "api/a.py",
    "docs/auth.md",
    "tests/test_auth.py",
    ".env",
    "CONTEXT.md",
    "b/migrations/1.sql",
]
TEXTS = [
    None,
    "",
    "def total(prices):\n    return 1\n",
    "def total(prices, rate):\n    return 1\n",
    "import tests.test_auth\n",
]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(edits=st.dictionaries(st.sampled_from(PATHS), st.sampled_from(TEXTS), min_size=2))
def test_more_changed_files_never_lower_risk(tmp_path_factory, edits):
    repo = Repo(tmp_path_factory.mktemp("risk")).start(dict.fromkeys(PATHS, "def total(prices):\n    return 0\n"))
    before = set()
    for path, text in edits.items():
        repo.commit("feat: change one more file", {path: text})
        now = set(kernel("check", repo, "--only", "risk").categories)
        assert before <= now
        before = now
