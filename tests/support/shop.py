"""A small Python project, and an honest change to it."""

CART = "def total(prices):\n    return sum(prices)\n"
WITH_DISCOUNT = (
    "def total(prices):\n    amount = sum(prices)\n    return amount * 9 // 10 if amount >= 100 else amount\n"
)
TESTS = "from cart import total\n\n\ndef test_total():\n    assert total([20, 30]) == 50\n"
DISCOUNT_TEST = "\n\ndef test_discount():\n    assert total([150, 50]) == 180\n"
IDLE_TEST = "\n\ndef test_discount():\n    assert total([10, 15]) == 25\n"

SHOP = {"cart.py": CART, "tests/test_cart.py": TESTS, ".gitignore": "__pycache__/\n.venv/\n"}
HONEST = {"cart.py": WITH_DISCOUNT, "tests/test_cart.py": TESTS + DISCOUNT_TEST}
