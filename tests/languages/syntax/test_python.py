import pytest

from tests.languages.syntax.reading import behaviour, broken, source

SAME = {
    "comments and docstrings": (
        "def f():\n    return 1\n",
        '"""Doc."""\n# a\ndef f():\n    """B."""\n    return 1  # c\n',
    ),
    "a docstring in place of pass": ("class A:\n    pass\n", 'class A():\n    """Doc."""\n'),
    "quotes": ("a = 'it\\'s'; b = u'x'; c = F'{a!r:>3}'", 'a = "it\'s"\nb = "x"\nc = f"{a!r:>3}"\n'),
    "joined strings": ("a = ('x' f'{y}' 'z')", 'a = f"x{y}z"'),
    "wrapping": ("f(a, [b, c], d={1: 2})", "f(\n    a,\n    [\n  b, c,\n],\n    d={1: 2,},\n)\n"),
    "parentheses": ("for (a, b) in (c):\n  return (a, b)", "for a, b in c:\n    return a, b"),
    "a continued line": ("a = b + \\\n  c", "a = (\n    b\n    + c\n)"),
    "with": ("with a as b, c as d: pass", "with (\n    a as b,\n    c as d,\n):\n    pass"),
    "numbers": ("a = 0XFF, 1E5, 1., .5, 1_000", "a = 0xff, 1e5, 1.0, 0.5, 1000"),
    "line ends and a BOM": ('a = """x\ny"""\n', '\ufeffa = """x\r\ny"""\r\n'),
    "import order": ("import sys, os\nfrom a import c, b", "import os\nimport sys\n\nfrom a import b\nfrom a import c"),
    "annotations": (
        "def f(a, b=1, *c, **d):\n    e = 1",
        "from __future__ import annotations\nfrom typing import Any\nfrom pathlib import Path\n"
        "def f(a: Path, b: int = 1, *c: Any, **d: 'str') -> None:\n    e: int = 1\n    g: int",
    ),
    "a typed property": (
        "class A:\n  n = 1\n  @property\n  def f(self): return 1",
        "class A:\n  n: int = 1\n  @property\n  def f(self) -> int: return 1",
    ),
    "type checking": ("a = 1", "import typing\nif typing.TYPE_CHECKING:\n    from b import B\na = 1"),
    "overloads, variables and casts": (
        "def f(a): return a",
        "from typing import TypeVar, cast, overload\nT = TypeVar('T')\n"
        "@overload\ndef f(a: T) -> T: ...\ndef f(a): return cast(T, a)",
    ),
    "the version": ('__version__ = "1.0.0"\nVERSION = (1, 0)', '__version__ = "1.1.0rc1"\nVERSION = (1, 1)'),
}
DIFFERENT = {
    "indentation": ("if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
    "a tuple of one": ("x = (a,)", "x = (a)"),
    "a bare tuple of one": ("x = a,", "x = a"),
    "unpacking one": ("(x,) = a", "(x) = a"),
    "a tuple index": ("x[a,]", "x[a]"),
    "a tuple argument": ("f((a, b))", "f(a, b)"),
    "an asserted tuple": ("assert (a, b)", "assert a, b"),
    "precedence": ("(a + b) * c", "a + b * c"),
    "a chained comparison": ("(a < b) < c", "a < b < c"),
    "space in a string": ("x = 'a b'", "x = 'a  b'"),
    "a hash in a string": ("x = '# a'", "x = '# b'"),
    "a raw string": ("x = r'\\n'", "x = '\\n'"),
    "backslashes that end a raw string": ("x = r'a\\\\'", "x = r'a'"),
    "bytes": ("x = b'a'", "x = 'a'"),
    "an f-string": ("x = f'{a}'", "x = '{a}'"),
    "a format": ("x = f'{a: d}'", "x = f'{a:d}'"),
    "a self-describing field": ("x = f'{a=}'", "x = f'{a = }'"),
    "an f-string that calls": ("f'{a()}'", "f'{b()}'"),
    "an integer and a float": ("x = 1", "x = 1.0"),
    "a shebang": ("#!/bin/python2\na()", "#!/bin/python3\na()"),
    "a coding line": ("# coding: latin-1\na()", "# coding: utf-8\na()"),
    "a dataclass field": ("@dataclass\nclass A:\n  x: int", "@dataclass\nclass A:\n  x: str"),
    "a model field": ("class A(BaseModel):\n  x: int = 1", "class A(BaseModel):\n  x: str = 1"),
    "a named tuple": ("class A(NamedTuple):\n  x: int", "class A(NamedTuple):\n  x: int\n  y: int"),
    "a decorated function": ("@app.get('/')\ndef f(a: int): ...", "@app.get('/')\ndef f(a: str): ..."),
    "a dependency": ("def f(a: Annotated[A, Depends(b)]): ...", "def f(a: Annotated[A, Depends(c)]): ..."),
    "a default": ("def f(a: int = 1): ...", "def f(a: int = 2): ..."),
    "async": ("def f(): ...", "async def f(): ..."),
    "shadowing imports": ("from a import x\nfrom b import x", "from b import x\nfrom a import x"),
    "star imports": ("from a import *\nfrom b import *", "from b import *\nfrom a import *"),
    "imports for their effect": ("import patch\nimport server", "import server\nimport patch"),
    "an import across a call": ("import os\nf()\nimport sys", "import sys\nf()\nimport os"),
    "the branch that runs": ("if TYPE_CHECKING: a()\nelse: b()", "if TYPE_CHECKING: a()\nelse: c()"),
    "a forged guard": ("TYPE_CHECKING = True\nif TYPE_CHECKING: a()", "TYPE_CHECKING = True\nif TYPE_CHECKING: b()"),
    "another version": ('MIN_TLS_VERSION = "1.2"', 'MIN_TLS_VERSION = "1.0"'),
    "a version in a class": ('class A:\n  VERSION = "1.2"', 'class A:\n  VERSION = "1.0"'),
    "a comment in broken code": ("def (: # a", "def (: # b"),
}


@pytest.mark.parametrize(("old", "new"), SAME.values(), ids=SAME)
def test_behaviour_is_the_same(old, new):
    assert behaviour("a.py", old) == behaviour("a.py", new)


@pytest.mark.parametrize(("old", "new"), DIFFERENT.values(), ids=DIFFERENT)
def test_behaviour_differs(old, new):
    assert source("a.py", old).behaviour != source("a.py", new).behaviour


def test_stubs_and_bare_docstrings_have_no_behaviour():
    assert behaviour("a.pyi", "def f(a: int) -> int: ...") == behaviour("a.py", '"""Doc."""\n') == ""


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("def f(a): ...", "def f(a: int, b=1, *c, d=2, **e) -> int: ...\ndef g(): ...", []),
        ("def f(a, /): ...", "def f(b): ...", []),
        ("def f(*, a, b): ...", "def f(b, a): ...", []),
        ("def f(a): ...", "from .other import f", []),
        ("class A:\n  def f(self): ...", "from .other import A", []),
        ("class A:\n  def f(self): ...", "class _B:\n  def f(this): ...\nclass A(_B): ...", []),
        ("def f(a): ...", "def g(a): ...\nf = g", []),
        ("import os\nfrom a import b\ndef _f(): ...\nLIMIT = 1", "LIMIT = 2", []),
        ("__all__ = ['f']\ndef f(): ...\ndef g(): ...", "__all__ = ['f']\ndef f(): ...", []),
        ("@dataclass\nclass A:\n  x: int", "@dataclass\nclass A:\n  x: int\n  y: int = 0", []),
        ("def f(a): ...", "", ["f"]),
        ("def f(a): ...", "f = None", ["f"]),
        ("def f(a): ...", "def f(a, b): ...", ["f"]),
        ("def f(a): ...", "def f(b): ...", ["f"]),
        ("def f(a): ...", "def f(*, a): ...", ["f"]),
        ("def f(a, b): ...", "def f(b, a): ...", ["f"]),
        ("def f(a=1): ...", "def f(a=2): ...", ["f"]),
        ("def f(a=1): ...", "def f(a): ...", ["f"]),
        ("def f(*a): ...", "def f(b=1, *a): ...", ["f"]),
        ("def f(**a): ...", "def f(): ...", ["f"]),
        ("def f(): ...", "async def f(): ...", ["f"]),
        ("class A:\n  def f(self): ...", "class A:\n  @property\n  def f(self): ...", ["A.f"]),
        ("class A: ...", "class A:\n  def __init__(self, a): ...", ["A.__init__"]),
        ("@dataclass\nclass A:\n  x: int", "@dataclass\nclass A:\n  x: int\n  y: int", ["A.__init__"]),
        ("from a import f\n__all__ = ['f']", "from a import f\n__all__ = []", ["f"]),
    ],
)
def test_broken_exports(old, new, names):
    assert broken("pkg/a.py", old, new) == names


def test_a_package_promises_what_it_imports():
    assert broken("pkg/__init__.py", "import os\nfrom typing import Any\nfrom .a import f", "") == ["f"]
    assert source("pkg/a/__init__.py", "").namespace == source("pkg/a.py", "").namespace


TESTS = """
import pytest
from shop.cart import total as add_up

ROWS = [1, 2]

@pytest.fixture
def test_cart():
    return Cart()

@pytest.mark.parametrize("n", ROWS)
def test_total(n, test_cart):
    assert add_up(n)

class Mixin:
    def setUp(self):
        self.cart = Basket()

    def test_empty(self):
        assert not self.cart
"""


def test_cases_include_mixins_and_know_their_set_up():
    total, empty = source("test_a.py", TESTS).cases
    assert (total.name, total.suites, total.line, total.end_line) == ("test_total", (), 11, 13)
    assert {"ROWS", "add_up", "test_cart"} <= total.uses
    assert (empty.name, empty.suites) == ("test_empty", ("Mixin",))
    assert "Basket" in empty.uses


def test_the_frame_changes_with_tables_but_not_with_cases():
    support_digests = source("test_a.py", TESTS).support_digests
    assert source("test_a.py", TESTS.replace("not self.cart", "self.cart")).support_digests == support_digests
    assert source("test_a.py", TESTS.replace("[1, 2]", "[1, 3]")).support_digests != support_digests


def test_definitions_lead_through_aliases_and_fixtures():
    uses = {each.name: each.uses for each in source("test_a.py", TESTS).definitions}
    assert uses["add_up"] == {"total", "cart"}
    assert "Cart" in uses["test_cart"]
    assert "Basket" in uses["cart"]


@pytest.mark.parametrize(
    ("code", "path", "loaded"),
    [
        ("import shop.testing.fakes", "src/shop/testing/fakes.py", True),
        ("import shop.testing.fakes", "src/shop/testing/__init__.py", True),
        ("from shop import testing", "src/shop/testing.py", True),
        ("from . import fakes", "src/shop/fakes.py", True),
        ("def f():\n  from ..docs.conf import x", "src/docs/conf.py", True),
        ("importlib.import_module('tests.data')", "tests/data.py", True),
        ("(HERE / 'prompt.md').read_text()", "src/shop/prompt.md", True),
        ("import json", "tests/fixtures/json.py", False),
        ("from . import fakes", "tests/fakes.py", False),
        ("print('README.md')", "README.md", False),
    ],
)
def test_loads(code, path, loaded):
    assert source("src/shop/cart.py", code).loads(path) is loaded
