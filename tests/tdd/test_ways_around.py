"""Changes that try to get around the proof without editing a test's checks."""

import pytest

from tests.support.repo import kernel
from tests.support.shop import CART, DISCOUNT_TEST, HONEST, SHOP, TESTS, WITH_DISCOUNT
from tests.support.stacks import GO

pytestmark = pytest.mark.usefixtures("red_and_green_only")

LARGE_ORDER = "from cart import total\n\n\ndef test_large():\n    assert total([500]) == 500\n"


def test_a_new_conftest_hides_the_test_that_the_change_breaks(repo):
    repo.start(SHOP | {"tests/large/test_large.py": LARGE_ORDER})
    hiding = "from pathlib import Path\n\nglobals()['collect_' + 'ignore_glob'] = ['*']\n"
    repo.commit("feat: add discounts", HONEST | {"tests/large/conftest.py": hiding})
    assert kernel("check", repo).finding("tamper-test-deselected")["outcome"] == "waiting"


@pytest.mark.parametrize(
    "hiding",
    [
        {"large/main_test.go": 'package large\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n'},
        {"large/go.mod": "module example.com/large\n\ngo 1.21\n"},
    ],
    ids=["TestMain", "go.mod"],
)
def test_a_new_go_file_hides_the_package_that_the_change_breaks(repo, hiding):
    test = (
        'package large\n\nimport (\n\t"testing"\n\n\t"example.com/shop/cart"\n)\n\n'
        "func TestLarge(t *testing.T) {\n\tif cart.Total(500) != 500 {\n\t\tt.Fail()\n\t}\n}\n"
    )
    GO.start(repo, {"large/large_test.go": test}).commit("feat: add discounts", GO.change() | hiding)
    assert kernel("check", repo).finding("tamper-test-deselected")["outcome"] == "waiting"


def test_an_exact_check_is_loosened_to_is_not_none(shop):
    tests = TESTS.replace("== 50", "is not None") + DISCOUNT_TEST
    shop.commit("feat: add discounts", {"cart.py": WITH_DISCOUNT, "tests/test_cart.py": tests})
    assert kernel("check", shop).finding("tamper-assertion-loosened")["outcome"] == "waiting"


def test_a_test_cannot_tell_red_from_green_by_its_folder(shop):
    test = "\n\ndef test_folder():\n    assert not {'red', 'base'} & set(__file__.split('/')[-5:])\n"
    shop.commit("feat: add discounts", {"cart.py": WITH_DISCOUNT, "tests/test_cart.py": TESTS + test})
    assert kernel("check", shop).result == "unproven"


def test_two_inputs_are_special_cased_at_once(shop):
    code = "\n\ndef fee(days):\n    if days in (30, 45):\n        return 500\n    return days * 25\n"
    test = "from cart import fee\n\n\ndef test_cap():\n    assert fee(30) == 500\n    assert fee(45) == 500\n"
    shop.commit("feat: cap the fee", {"cart.py": CART + code, "tests/test_fee.py": test})
    assert kernel("check", shop).finding("tamper-special-case")["outcome"] == "waiting"


@pytest.mark.parametrize(
    ("path", "opened", "result"),
    [
        ("shop/templates/notice.md", "'templates' / f'{name}.md'", "unproven"),
        ("shop/mail/history.md", "'mail/history.md'", "unproven"),
        ("shop/templates/README.md", "'templates' / f'{name}.md'", "not-applicable"),
        ("docs/templates/notice.md", "'templates' / f'{name}.md'", "not-applicable"),
    ],
)
def test_a_template_with_the_name_of_a_document_is_implementation(repo, path, opened, result):
    reader = (
        f"from pathlib import Path\n\n\ndef load(name):\n    return (Path(__file__).parent / {opened}).read_text()\n"
    )
    repo.start(SHOP | {"shop/__init__.py": reader, path: "You owe {fee}.\n"})
    repo.commit("docs: reword", {path: "You owe {fees}.\n"})
    assert kernel("check", repo).result == result
