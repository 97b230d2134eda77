import os

import pytest

from tests.support.repo import Repo, kernel, profile
from tests.support.shop import CART, HONEST, SHOP, TESTS, WITH_DISCOUNT

pytestmark = pytest.mark.usefixtures("red_and_green_only")

ODD_NAMES = ["café", "two words", "new\nline", "-rf", "$(touch pwned)", "::error::x", "it's"]


def test_a_file_renamed_out_of_a_guarded_folder_is_judged_by_both_names(repo):
    repo.start({**SHOP, "auth/rules.txt": "a\nb\nc\n"})
    repo.git("mv", "auth/rules.txt", "rules.txt")
    repo.commit("chore: move the rules")
    assert kernel("check", repo, "--only", "risk").finding("risk-auth")["path"] == "auth/rules.txt"


def test_odd_names_stay_whole(shop):
    paths = [f"{name}/auth.sql" for name in ODD_NAMES]
    shop.commit("feat: add tables", dict.fromkeys(paths, "select 1;\n"))
    findings = kernel("check", shop, "--only", "risk")["findings"]
    assert sorted(finding["path"] for finding in findings) == sorted(paths)


@pytest.mark.parametrize("name", ["-x", "$(touch pwned) é"])
def test_an_odd_test_path_is_an_argument_and_never_a_command(repo, tmp_path, name):
    command = f'cd {tmp_path} && cd "$OLDPWD" && python -m pytest {{testPaths}} && test ! -e pwned'
    repo.start(SHOP | profile(test_command=command))
    repo.commit("feat: discounts", {"cart.py": WITH_DISCOUNT, f"{name}/test_new.py": HONEST["tests/test_cart.py"]})
    assert kernel("check", repo).red == {f"{name}/test_new.py::test_discount": "assertion"}


@pytest.mark.parametrize(
    ("patterns", "path"),
    [("src/**/*", "src/.deploy/x"), ("**/*.tsx", "root.tsx"), ("docs/x, infra/*.{tf,tfvars}", "infra/a.tfvars")],
)
def test_globs(repo, patterns, path):
    repo.start(SHOP | profile(risk_patterns=patterns)).commit("feat: add it", {path: "\n", "other.tf": "\n"})
    assert [finding["path"] for finding in kernel("check", repo, "--only", "risk")["findings"]] == [path]


def test_a_shallow_clone_says_how_to_deepen_and_that_works(shop, tmp_path):
    shop.commit("feat: add discounts", HONEST)
    clone = shop.clone(tmp_path / "clone", "--depth=1")
    [finding] = kernel("check", clone, "--base", "main")["findings"]
    assert finding["outcome"] == "error"
    clone.git(*finding["next"].split("`")[1].replace("'", "").split()[1:])
    assert kernel("check", clone, "--base", "main").result == "proven"


def test_an_unknown_base_is_never_guessed(tmp_path):
    repo = Repo(tmp_path / "project", "stable").start(SHOP)
    assert kernel("check", repo).finding_ids == ["unknown-base"]


def test_the_default_branch_is_the_remotes_whatever_its_name(tmp_path):
    origin = Repo(tmp_path / "origin", "stable")
    base = origin.commit("chore: start", SHOP)
    clone = origin.clone(tmp_path / "clone")
    clone.git("switch", "--quiet", "--create", "feat/cart-discounts")
    clone.commit("feat: add discounts", HONEST)
    verdict = kernel("check", clone)
    assert (verdict["base"], verdict.result) == (base, "proven")


def test_a_base_that_moved_on_gives_its_policy_but_not_its_changes(shop):
    base = shop.git("rev-parse", "HEAD")
    shop.commit("feat: add discounts", HONEST)
    shop.git("switch", "--quiet", "main")
    shop.commit("feat: add login", {"auth.py": "x = 1\n"} | profile(risk_patterns="cart.py"))
    verdict = kernel("check", shop, "--head", "feat/cart-discounts")
    assert (verdict["base"], verdict.categories, verdict.result) == (base, ["custom"], "proven")


def test_a_base_that_contains_head_leaves_nothing_to_judge(shop):
    shop.commit("feat: add discounts", HONEST)
    shop.git("branch", "--force", "main")
    verdict = kernel("check", shop)
    assert (verdict.outcome, verdict.result) == ("pass", "not-applicable")


def test_links_submodules_and_any_bytes_do_not_get_in_the_way(shop):
    os.symlink("/nowhere", shop.path / "link.py")
    shop.write({"logo.bin": bytes(range(256)), "latin.py": b"# caf\xe9\n", os.fsdecode(b"caf\xe9.dat"): b"x"})
    Repo(shop.path / "vendor").commit("chore: start", {"x": "x"})
    shop.commit("feat: add discounts", HONEST)
    verdict = kernel("check", shop)
    assert (verdict.outcome, verdict.result) == ("pass", "proven")


def test_a_mode_change_is_a_change(shop):
    (shop.path / "cart.py").chmod(0o755)
    shop.commit("fix: make it runnable")
    assert kernel("check", shop).result == "unproven"


def test_the_users_git_configuration_is_not_run(shop, tmp_path, monkeypatch):
    shop.commit("feat: add discounts", HONEST)
    trap = tmp_path / "hooks/post-checkout"
    trap.parent.mkdir()
    trap.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\nexit 1\n")
    trap.chmod(0o755)
    (tmp_path / "config").write_text(
        f"[diff]\nexternal = {trap}\nnoprefix = true\n[core]\nhooksPath = {trap.parent}\nautocrlf = true\n"
        f"[commit]\ngpgSign = true\n[gpg]\nprogram = {trap}\n[color]\nui = always\n[log]\nshowSignature = true\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    assert kernel("check", shop).result == "proven"
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("path", "runs_tests"),
    [("requirements.txt", True), ("CMakeLists.txt", True), ("docs/conf.py", True), ("docs/guide.txt", False)],
)
def test_only_documentation_skips_the_tests(repo, path, runs_tests):
    repo.start({"cart.py": CART, "tests/test_cart.py": TESTS.replace("50", "51")}).commit("chore: edit", {path: "\n"})
    assert kernel("check", repo, "--only", "tdd").result == ("failing" if runs_tests else "not-applicable")
