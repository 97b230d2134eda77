"""Changes that look risky by their place or their spelling, and their dangerous neighbours."""

import base64
import hashlib
import json

import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import SHOP

PAD = 'def pad(text):\n    """Pad it."""\n    width = 4\n    return text.ljust(width)\n'
RANDOM = base64.b64encode(hashlib.sha512(b"seed").digest()).decode().replace("/", "7").replace("+", "9")
PEM = "-----BEGIN " + "PRIVATE KEY-----"


def categories(repo, base, files):
    repo.start(base).commit("fix: change it", files)
    return kernel("check", repo, "--only", "risk").categories


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("Pad it.", "Pad to four.", []), ("width", "size", []), ("4", "8", ["auth", "permissions"])],
    ids=["a docstring", "a local name", "a value"],
)
def test_an_inert_edit_is_no_auth_risk(repo, old, new, expected):
    assert categories(repo, {"jwt/acl.py": PAD}, {"jwt/acl.py": PAD.replace(old, new)}) == expected


def scripts(test, **others):
    return {"package.json": json.dumps({"scripts": {"test": test, "build": "tsup", "lint": "eslint .", **others}})}


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (scripts("tsc --noEmit && jest"), []),
        (scripts("npm run build && jest && node scripts/size.js"), []),
        (scripts("jest", pretest="npm run lint"), []),
        (scripts("exit 0 && jest"), ["policy"]),
        (scripts("rimraf tests/cart && jest"), ["policy"]),
        (scripts("jest", pretest="node rewrite.js"), ["policy"]),
        (scripts("npm run build && jest", build="rm tests/cart.js"), ["policy"]),
        (scripts("eslint --fix . && jest"), ["policy"]),
        (scripts("jest || true"), ["policy"]),
        (scripts("jest && tsc; true"), ["policy"]),
        (scripts("jest --passWithNoTests"), ["policy"]),
    ],
)
def test_a_test_script_may_gain_a_step_that_cannot_hide_a_test(repo, new, expected):
    assert categories(repo, scripts("jest"), new) == expected


@pytest.mark.parametrize(("packages", "expected"), [('"pytest", "rich"', []), ('"pytest", "other"', ["policy"])])
def test_the_same_packages_under_another_heading_are_no_policy(repo, packages, expected):
    extra = {"pyproject.toml": '[project.optional-dependencies]\ntests = ["pytest", "rich"]\n'}
    group = {"pyproject.toml": f"[project]\n[dependency-groups]\ntests = [{packages}]\n"}
    assert categories(repo, SHOP | extra, group) == expected


@pytest.mark.parametrize(
    "typed",
    [
        "`auth=jwt/**`, `migrations=db/**`",
        "auth: `jwt/**`, `login.py`; migrations: `db/**`",
        "auth jwt/, migrations",
        "\n  - `auth`: `jwt/**`\n  - Migrations in db",
    ],
)
def test_an_exemption_covers_its_category_at_its_paths(repo, typed):
    repo.start({"AGENTS.md": f"## Project Profile\n\n- risk exemptions: {typed}\n"})
    repo.commit("fix: change it", {"jwt/text.py": PAD, "db/migrations/1.sql": "x\n"})
    assert kernel("check", repo, "--only", "risk").finding_ids == ["risk-exempted"] * 2
    repo.commit("fix: change more", {"jwt/acl.py": PAD, "oauth.py": PAD})
    assert kernel("check", repo, "--only", "risk").categories == ["auth", "permissions"]


def test_no_exemption_covers_policy_secrets_or_a_declaration(repo):
    repo.start(profile(risk_exemptions="policy, secrets, declared"))
    repo.commit("fix: change it\n\nRisk: high", {"CODEOWNERS": "*\n", ".env": "A=1\n"})
    verdict = kernel("check", repo, "--only", "risk")
    assert verdict.categories == ["declared", "policy", "secrets"]
    assert verdict.finding_ids.count("profile-idle-exemption") == 3


def test_a_change_cannot_exempt_itself(repo):
    assert categories(repo, SHOP, {"auth.py": PAD} | profile(risk_exemptions="auth")) == ["auth", "policy"]


@pytest.mark.parametrize("typed", ["jwt/**", "login=jwt/**", "auth=../jwt"])
def test_an_exemption_that_means_nothing_is_refused(repo, typed):
    assert kernel("profile", repo.start(profile(risk_exemptions=typed))).finding_ids == ["profile-invalid"]


@pytest.mark.parametrize(
    ("text", "is_a_secret"),
    [
        (f'if text.startswith("{PEM}"):\n    return parse_the_private_key_that_follows(text)', False),
        (f"{PEM}\n...\n", False),
        (f"{PEM}\n{RANDOM[:64]}\n", True),
        (f'"{PEM}\\n" +\n  "{RANDOM[:64]}\\n"', True),
        (f"{PEM}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A\n\n{RANDOM[:64]}\n", True),
        ("AKIA" + "IOSFODNN7EXAMPLE", False),
        ("AKIA" + RANDOM[:16].upper(), True),
        ("ghp_" + "x" * 36, False),
        (f'api_key = "pk_live_{RANDOM[:32]}"', False),
        (f"sk_live_{RANDOM[:32]}", True),
        ("task-" + hashlib.sha1(b"seed").hexdigest(), False),
        (f"sk-{RANDOM[:48]}", True),
        (f"db:\n  password: {RANDOM[:40]}\n", True),
        ("password: " + "MqUKNttAM0Ep" + "rCX53aMOJiIp", True),
        (f"postgres://app:{RANDOM[:24]}@db/shop", True),
        ("token = createAccessTokenForTheOAuth2Client\n", False),
        ("db:\n  password: ${DATABASE_PASSWORD_FOR_2024_01_01_1}\n", False),
        *((f"gl{kind}-{RANDOM[:20]}", True) for kind in ("pat", "dt", "rt", "ptt", "oas")),
    ],
    ids=lambda value: "",
)
def test_a_key_is_told_from_what_only_looks_like_one(repo, text, is_a_secret):
    assert categories(repo, {"notes.txt": "\n"}, {"notes.txt": text}) == ["secrets"] * is_a_secret


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("app/[shop]/**", "app/[shop]/page.txt", "app/cart/page.txt"),
        ("app/[[...slug]]/*", "app/[[...slug]]/page.txt", "app/x/page.txt"),
        ("v[12]/**", "v1/a.txt", "v3/a.txt"),
        ("app/(shop)/**", "app/(shop)/a.txt", "app/shop/a.txt"),
        ("@(a|b)/**", "b/x.txt", "c/x.txt"),
        ("(a|b)/**", "a/x.txt", "c/x.txt"),
        ("a/**|b/**", "b/x.txt", "c/x.txt"),
        ("!docs/**", "billing/a.txt", "docs/a.txt"),
        ("src/**.txt", "src/deep/a.txt", "lib/a.txt"),
        ("src//./a.txt", "src/a.txt", "a.txt"),
    ],
)
def test_a_glob_matches_what_it_plainly_means(repo, glob, inside, outside):
    assert categories(repo, profile(risk_patterns=glob), {outside: "x\n"}) == []
    repo.commit("fix: change more", {inside: "x\n"})
    assert kernel("check", repo, "--only", "risk").categories == ["custom"]


def test_a_regular_expression_is_refused_as_a_glob(repo):
    assert kernel("profile", repo.start(profile(risk_patterns="^billing/"))).finding_ids == ["profile-invalid"]


def test_a_lone_exclusion_does_not_make_every_file_a_test(repo):
    assert categories(repo, profile(test_file_patterns="!docs/**"), {"auth.py": PAD}) == ["auth"]


@pytest.mark.parametrize(
    ("branch", "outcome"),
    [
        *((f"{kind}/cart-totals", "pass") for kind in ("refactor", "perf", "test", "ci", "build")),
        ("fix/support-python-3.13", "pass"),
        ("chore/drop-node-18.x", "pass"),
        ("fix/cart.py", "blocked"),
        ("chore/1.2.3", "blocked"),
    ],
)
def test_everyday_branch_names(shop, branch, outcome):
    assert kernel("check", shop, "--only", "slug", "--branch", branch).outcome == outcome
