"""The kernel's own part of the proof, for 500 tests with 100 new ones and for ten times as many.

The runs are given, so that no runner's time is counted: what is measured is analysis, selection and the decision.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.cost import Files, repository
from thin_kernel.git.repository import Repository
from thin_kernel.languages.shared.results import Result, Status
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.kinds import Kinds
from thin_kernel.tdd.analysis import analyse
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.decision import decide
from thin_kernel.tdd.evidence import Evidence, Run
from thin_kernel.tdd.selection import affected_tests, shrunk_tests

USUAL, SCALE, MOST_GROWTH = 500, 10, 15


class Shape(NamedTuple):
    """How test number `n` is written and reported. The change deletes the first `deleted` share of the old tests."""

    path: str
    text: str
    name: str
    suite: str = ""
    deleted: float = 0


FUNCTION = "def test_{n}():\n    assert price_{n}({n}) == {n}\n\n"
CLASS = (
    "class Test{n}:\n    def setup_method(self):\n        self.n = {n}\n"
    "    def test_it(self):\n        assert f(self.n)\n"
)
TABLE = "test.each([1])('%s costs {n}', (x) => {{ expect(price(x)).toBe({n}) }})\n"
SHAPES = {
    "one file": Shape("tests/test_shop.py", FUNCTION, "test_{n}"),
    "many files": Shape("tests/test_{file}.py", FUNCTION, "test_{n}"),
    "namesakes": Shape("tests/test_shop.py", CLASS, "test_it", suite="Test{n}::"),
    "computed titles": Shape("test/shop.test.js", TABLE, "1 costs {n}"),
    "deleted tests": Shape("tests/test_shop.py", FUNCTION, "test_{n}", deleted=0.2),
}


def files(shape: Shape, numbers: Iterable[int], price: int) -> Files:
    texts: dict[str, list[str]] = {"shop.py": [f"PRICE = {price}\n"]}
    for number in numbers:
        texts.setdefault(shape.path.format(file=number // 5), []).append(shape.text.format(n=number))
    return [(path, "".join(parts)) for path, parts in texts.items()]


def run(shape: Shape, numbers: Iterable[int], status: Status) -> Run:
    results = []
    for number in numbers:
        path, name = shape.path.format(file=number // 5), shape.name.format(n=number)
        id = f"{path}::{shape.suite.format(n=number)}{name}"
        results.append(Result(id=id, path=path, name=name, status=status))
    return Run(tree="", command="", exit_code=0 if status == "passed" else 1, results=tuple(results))


def measure(shape: Shape, tests: int) -> float:
    old, new = range(tests), range(tests, tests + tests // 5)
    kept = range(int(tests * shape.deleted), new.stop)
    red = run(shape, new, "failed")
    runs = {"green": run(shape, kept, "passed"), "red": red, "red_again": red, "old": run(shape, old, "passed")}
    evidence = Evidence(base_tree="", head_tree="", profile_digest="").model_copy(update=runs)
    with tempfile.TemporaryDirectory() as folder:
        repository(folder, files(shape, old, 1), files(shape, kept, 2))
        start = time.process_time()
        analysis = analyse(Change.between(Repository(Path(folder)), "main", "HEAD", Kinds(Profile())))
        affected_tests(analysis)
        shrunk_tests(analysis)
        proof = decide(analysis, evidence, Profile())
        seconds = time.process_time() - start
    if len(proof.red) != len(new) or not all(each.new_case for each in proof.red):
        sys.exit("The new tests were not all found to be red.")
    return seconds


def main() -> int:
    worst = 0.0
    for name, shape in SHAPES.items():
        usual, large = statistics.median(measure(shape, USUAL) for _ in range(3)), measure(shape, USUAL * SCALE)
        print(f"{name:<16} {usual:5.2f} s, and {large:5.2f} s for {SCALE} times the tests: {large / usual:4.1f} times")
        worst = max(worst, large / usual)
    return 1 if worst > MOST_GROWTH else 0


sys.exit(main())
