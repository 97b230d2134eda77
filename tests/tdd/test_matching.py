"""Which written test a result belongs to, and how many tests a run is narrowed to."""

import random

import pytest

from thin_kernel.git.repository import Repository
from thin_kernel.languages.shared.results import Result, within
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.kinds import Kinds
from thin_kernel.syntax.source import Case
from thin_kernel.tdd.analysis import analyse
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.matching import NameIndex
from thin_kernel.tdd.selection import MOST_SELECTED_NAMES, affected_tests

PATH = "tests/test_a.py"
OLD = "def test_old():\n    assert f()\n"


def after_adding(repo, tests):
    repo.start({PATH: OLD})
    repo.commit("test: add tests", {PATH: OLD + "".join(tests)})
    return analyse(Change.between(Repository(repo.path), "main", "HEAD", Kinds(Profile())))


def functions(count):
    return [f"def test_{number}():\n    assert f({number})\n" for number in range(count)]


def test_the_index_finds_what_comparing_every_pair_finds():
    chance = random.Random(12)

    def title(pieces):
        return "".join(chance.choices(pieces, k=chance.randint(1, 4)))

    paths = ["", "t", "t/a.js", "t/b.js", "u"]
    names = {(chance.choice(paths), title(["a", "b", " ", "1", "-"])) for _ in range(400)}
    index = NameIndex(names)
    for _ in range(200):
        case = Case(title(["a", "b", " ", "%s", "${x}", "-"]), (), 1, 1, "", frozenset(), chance.random() < 0.3)
        expected = {(path, name) for path, name in names if within("t/a.js", path) and case.is_named(name)}
        assert set(index.names_of("t/a.js", case)) == expected


def test_a_result_belongs_to_the_namesake_in_its_own_suite(repo):
    suites = [f"Test{number}" for number in range(40)]
    analysis = after_adding(repo, [f"class {suite}:\n    def test_it(self):\n        assert f()\n" for suite in suites])
    results = [Result(id=f"{PATH}::{suite}::test_it", path=PATH, name="test_it", status="passed") for suite in suites]
    assert [analysis.case_of(result).case.suites for result in results] == [(suite,) for suite in suites]


def test_new_tests_are_selected_by_name_up_to_the_limit(repo):
    assert len(affected_tests(after_adding(repo, functions(MOST_SELECTED_NAMES)))[PATH]) == MOST_SELECTED_NAMES


def test_more_new_tests_than_the_limit_select_their_whole_file(repo):
    assert affected_tests(after_adding(repo, functions(MOST_SELECTED_NAMES + 1))) == {PATH: None}


@pytest.mark.parametrize(
    ("reported", "expected"),
    [("a[1] 2 b 3 b", True), ("a[1]  b  b", True), ("a[1] 2 b", False), ("a1 2 b 3 b", False), ("a[1] 2 b 3 c", False)],
)
def test_a_computed_title_matches_when_its_fixed_text_comes_in_order(reported, expected):
    assert Case("a[1] %s b ${x} b", (), 1, 1, "", frozenset(), literal_name=False).is_named(reported) is expected
