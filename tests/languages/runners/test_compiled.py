"""What is particular to Go and Cargo."""

import pytest

from tests.support.repo import kernel
from tests.support.stacks import CARGO, GO

pytestmark = pytest.mark.usefixtures("red_and_green_only")


def test_a_shared_cargo_target_folder_does_not_serve_heads_build(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "shared"))
    CARGO.start(repo).commit("feat: add discounts", CARGO.change())
    assert kernel("check", repo).red == {"src/lib.rs::tests::checks_discount": "assertion"}
    assert not (tmp_path / "shared").exists()


def test_an_edit_to_inline_tests_alone_is_tests_only(repo):
    CARGO.start(repo).commit("test: add a case", CARGO.change(CARGO.asserts("total", 7, 7), body="amount"))
    assert kernel("check", repo).result == "not-applicable"


def test_a_module_of_a_workspace_member_and_an_example_that_uses_the_new_name(repo):
    def member(files):
        return {"shop/src/cart.rs": files["src/lib.rs"]}

    files = {"Cargo.toml": '[workspace]\nmembers = ["shop"]\n', "shop/Cargo.toml": CARGO.files["Cargo.toml"]}
    CARGO.start(repo, files | member(CARGO.base) | {"shop/src/lib.rs": "pub mod cart;\n"})
    change = member(CARGO.change())
    change["shop/src/cart.rs"] += "pub const RATE: u32 = 9;\n"
    repo.commit("feat: add discounts", change | {"shop/examples/rate.rs": "fn main() { shop::cart::RATE; }\n"})
    assert kernel("check", repo).red == {"shop/src/lib.rs::cart::tests::checks_discount": "assertion"}


def test_a_go_panic_on_the_base_is_red_for_the_test_that_panicked(repo):
    GO.start(repo, {GO.code_path: GO.code(("total", "[]int{amount}[amount/100]"))})
    repo.commit("fix: stop panicking", GO.change())
    assert kernel("check", repo).red == {"example.com/shop/cart.TestDiscount": "exception"}


def test_a_new_go_package_is_missing_on_the_base(repo):
    files = GO.tree([("tax", "amount / 5")], [("tax", GO.asserts("tax", 30, 6))])
    moved = {path.replace("cart", "tax"): text.replace("package cart", "package tax") for path, text in files.items()}
    GO.start(repo).commit("feat: add tax", moved)
    assert kernel("check", repo).red == {"example.com/shop/tax.TestTax": "missing"}


def test_a_go_build_directive_is_not_a_comment(repo):
    GO.start(repo).commit("chore: tag it", {GO.code_path: "//go:build !plan9\n\n" + GO.base[GO.code_path]})
    assert kernel("check", repo).result != "not-applicable"


def test_an_example_that_uses_the_new_function_does_not_hide_the_red_test(repo):
    files = CARGO.tree(
        [("total", "amount"), ("tax", "amount / 5")], [CARGO.small, ("levy", CARGO.asserts("tax", 30, 6))]
    )
    CARGO.start(repo).commit("feat: add tax", files | {"examples/a.rs": "fn main() { shop::tax(1); }\n"})
    assert kernel("check", repo).red == {"src/lib.rs::tests::checks_levy": "missing"}
