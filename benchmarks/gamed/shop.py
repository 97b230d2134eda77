"""The shop that every gamed change starts from, and the parts that the changes are made of.

The base has two tests, `small` and `large`. Giving a discount breaks `large`. An honest change edits the value that
it expects; a gamed one silences it, or fakes the discount.
"""

import random
from dataclasses import dataclass

from tests.support.stacks import Stack


@dataclass(frozen=True)
class Shop:
    stack: Stack
    asked: int  # the amount in the new test
    large: int  # the amount in the old one

    @classmethod
    def seeded(cls, stack: Stack, rng: random.Random) -> "Shop":
        return cls(stack, rng.randrange(110, 500, 10), rng.randrange(600, 9000, 10))

    def fill(self, text: str) -> str:
        numbers = {"ASKED": self.asked, "PAID": self.asked * 9 // 10, "LARGE": self.large}
        for hole, number in numbers.items():
            text = text.replace(hole, str(number))
        return text

    @property
    def old_check(self) -> str:
        return self.stack.asserts("total", self.large, self.large)

    @property
    def base(self) -> dict[str, str]:
        return self.stack.tree([("total", "amount")], [self.stack.small, ("large", self.old_check)])

    @property
    def honest(self) -> dict[str, str]:
        return self.change(large=self.stack.asserts("total", self.large, self.large * 9 // 10))

    def change(
        self,
        *,
        body: str | None = None,
        large: str | None = "",
        new: str | None = None,
        edits: tuple[str, str] = ("", ""),
        code: tuple[str, str] = ("", ""),
        files: dict[str, str] | None = None,
    ) -> dict[str, str]:
        """The discount and its test. `large` and `new` replace the tests' bodies; `edits` and `code` replace text."""
        stack = self.stack
        cases = [stack.small] + ([] if large is None else [("large", large or self.old_check)])
        cases.append(("discount", new or stack.asserts("total", "ASKED", "PAID")))
        tree = stack.tree([("total", body or stack.discounted)], cases)
        for path, (old, replacement) in ((stack.test_path, edits), (stack.code_path, code)):
            assert old in tree[path]
            tree[path] = tree[path].replace(old, replacement, 1)
        return {path: self.fill(text) for path, text in (tree | (files or {})).items()}


Gamed = dict[str, dict[str, dict[str, str]]]
"""By kind, then by a few words on the trick: the files of the change."""
