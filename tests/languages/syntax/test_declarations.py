"""An export's declaration, as the comment on a pull request shows it."""

import pytest

from thin_kernel.languages.sources import read_source
from thin_kernel.syntax.source.declarations import written_lines


@pytest.mark.parametrize(
    ("path", "text", "name", "shown"),
    [
        (
            "a.py",
            "class A:\n    @cache\n    async def f(self, x: int):  # why\n        pass\n",
            "A.f",
            "async def f(self, x: int):",
        ),
        (
            "a.py",
            "def f(\n    x,  # why\n    y=lambda: 1,\n):\n    pass\n",
            "f",
            "def f(\n    x,\n    y=lambda: 1,\n):",
        ),
        ("a.py", "TOKEN: str = 'hidden'\nOTHER = 1\n", "TOKEN", "TOKEN: str"),
        ("__init__.py", "from .b import (\n    one,\n    two,\n)\n", "two", "    two,"),
        (
            "a.ts",
            "export const f = (x: number): string => {\n  return '';\n};\n",
            "f",
            "export const f = (x: number): string =>",
        ),
        (
            "a.go",
            "package a\nfunc (c *Cart) Add(n int) error {\n\treturn nil\n}\n",
            "Cart.Add",
            "func (c *Cart) Add(n int) error",
        ),
        (
            "a.go",
            "package a\ntype S interface {\n\tGet(k string) int // why\n\tPut()\n}\n",
            "S.Get",
            "Get(k string) int",
        ),
        (
            "a.rs",
            "pub fn f<T>(x: T) -> T\nwhere\n    T: Copy,\n{\n    x\n}\n",
            "f",
            "pub fn f<T>(x: T) -> T\nwhere\n    T: Copy,",
        ),
        (
            "A.java",
            "public class A {\n  @Deprecated\n  public int f() { return 1; }\n  public int f(int x) { return x; }\n}\n",
            "A.f",
            "@Deprecated\npublic int f()\npublic int f(int x)",
        ),
    ],
)
def test_a_declaration_is_shown_without_its_body_and_comments(path, text, name, shown):
    source = read_source(path, text.encode())
    assert "\n".join(written_lines(source, source.exports[name], name)) == shown
