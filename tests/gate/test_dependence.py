import pytest

from thin_kernel.gate.dependence import dependence
from thin_kernel.git.repository import Repository
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.kinds import Kinds
from thin_kernel.tdd.change import Change

RATE = "def rate():\n    return 5\n\n\ndef name():\n    return 'VAT'\n"
TILL = "class Till:\n    def __init__(self):\n        self.cash = 0\n\n    def open(self):\n        return 1\n"
BASE = {
    "shop/__init__.py": "from shop.tax import rate\n",
    "shop/tax.py": RATE,
    "shop/cart.py": "from shop import tax\n\n\ndef total(price):\n    return price + tax.rate()\n",
    "shop/till.py": TILL,
    "shop/old.py": "from shop.tax import rate as vat\n",
    "tests/conftest.py": "import pytest\n\n\n@pytest.fixture\ndef till():\n    return 1\n",
    "lib/bill.ts": "export interface Bill { net: number }\n",
    "lib/tax.js": "export function rate() { return 5 }\n",
    "lib/index.js": "export * from './tax.js'\n",
    "tax/tax.go": "package tax\n\nfunc Rate() int { return 5 }\n\ntype Bill struct{ Net int }\n",
    "src/lib.rs": "pub fn rate() -> u32 { 5 }\n",
    "src/main/java/shop/Tax.java": "package shop;\nclass Tax { static int rate() { return 5; } }\n",
}


def six(path):
    return {path: BASE[path].replace("5", "6")}


def python_test(imports, expression):
    return {"tests/test_new.py": f"{imports}\n\n\ndef test_new():\n    assert {expression}\n"}


CASES = {
    "a call": (six("shop/tax.py"), python_test("from shop.tax import rate", "rate() == 5"), "rate"),
    "a variable of its name": (six("shop/tax.py"), {"shop/tip.py": "def tip():\n    rate = tax.rate()\n"}, "rate"),
    "a re-export": (six("shop/tax.py"), python_test("import shop", "shop.rate() == 5"), "rate"),
    "a go-between": (six("shop/tax.py"), python_test("from shop.cart import total", "total(1) == 6"), "rate"),
    "a removal": ({"shop/tax.py": RATE.replace("name", "label")}, {"app.py": "from shop.tax import name\n"}, "name"),
    "a constructor": (
        {"shop/till.py": TILL.replace("(self)", "(self, cash)", 1)},
        python_test("from shop.till import Till", "Till()"),
        "Till.__init__",
    ),
    "a barrel": (
        six("lib/tax.js"),
        {"test/tax.test.js": "import { rate } from '../lib'\ntest('rate', () => { expect(rate()).toBe(5) })\n"},
        "rate",
    ),
    "a Go package": (
        six("tax/tax.go"),
        {"tax/gross.go": "package tax\n\nfunc Gross() int { return Rate() }\n"},
        "Rate",
    ),
    "a Go struct": (
        {"tax/tax.go": BASE["tax/tax.go"].replace("Net", "Gross")},
        {"tax/new.go": "package tax\n\nfunc New() Bill { return Bill{Net: 1} }\n"},
        "Bill",
    ),
    "one name twice": (*({f"tax/{file}.go": "package tax\n\nfunc round() {}\n"} for file in "ab"), "round"),
    "a crate": (six("src/lib.rs"), {"tests/it.rs": "#[test]\nfn it() { assert_eq!(shop::rate(), 5); }\n"}, "rate"),
    "a Java package": (
        six("src/main/java/shop/Tax.java"),
        {"src/test/java/shop/TaxTest.java": "package shop;\nclass TaxTest { @Test void it() { Tax.rate(); } }\n"},
        "Tax.rate",
    ),
    "a fixture": (
        {"tests/conftest.py": BASE["tests/conftest.py"].replace("till", "register")},
        {"tests/unit/test_new.py": "def test_new(till):\n    assert till\n"},
        "till",
    ),
    "a lost re-export": ({"shop/__init__.py": ""}, python_test("import shop", "shop.rate()"), "rate"),
    "an alias": (six("shop/tax.py"), python_test("from shop.old import vat", "vat()"), "rate"),
    "an interface": (
        {"lib/bill.ts": BASE["lib/bill.ts"].replace("}", "; tax: number }")},
        {"lib/new.ts": "import { Bill } from './bill'\nexport function empty(): Bill { return { net: 0 } }\n"},
        "Bill",
    ),
    "another function": (six("shop/tax.py"), python_test("from shop.tax import name", "name()"), None),
    "a comment": ({"shop/tax.py": f"# Taxes.\n{RATE}"}, python_test("from shop.tax import rate", "rate()"), None),
    "a local namesake": (six("shop/tax.py"), {"shop/tip.py": "def tip(rate):\n    return rate * 2\n"}, None),
    "another class's method": (
        {"shop/till.py": TILL.replace("return 1", "return 2")},
        {"shop/door.py": "def enter(door):\n    door.open()\n"},
        None,
    ),
    "another language": (six("lib/tax.js"), python_test("from shop.tax import rate", "rate()"), None),
    "a stranger's namesake": (six("shop/tax.py"), python_test("import loans", "loans.rate()"), None),
}


@pytest.mark.parametrize(("first", "second", "name"), CASES.values(), ids=CASES)
def test_either_change_may_depend_on_the_other(repo, first, second, name):
    base, heads = repo.commit("chore: start", BASE), []
    for files in (first, second):
        repo.git("checkout", "--quiet", base)
        heads.append(repo.commit("feat: change it", files))
    changes = [Change.between(Repository.open(repo.path), base, head, Kinds(Profile())) for head in heads]
    assert [found and found.name for found in (dependence(*changes), dependence(*changes[::-1]))] == [name, name]
