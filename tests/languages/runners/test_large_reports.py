"""JUnit and TAP reports that are very large, or that cannot be decoded."""

import pytest

from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.languages.other.tap import read_tap
from thin_kernel.languages.shared.junit import MAX_NESTED_SUITES, read_junit
from thin_kernel.languages.shared.runner import MAX_REPORTED_TESTS, BadReport, Session


@pytest.fixture
def session(repo):
    repo.commit("chore: start")
    return Session(repo.path, Tree.of(Repository(repo.path), "HEAD"), repo.path, "run-tests", None)


@pytest.mark.parametrize("piece", ["\n", " ", "12345 bytes\n", "okay\n", "# dial tcp "])
def test_a_long_log_does_not_change_what_tap_reports(piece):
    log = piece * (1_000_000 // len(piece))
    report = read_tap(f"1..2\nok 1 - adds (3 ms)\nnot ok 2 - subtracts\n# got 2\n{log}\n")
    assert report.complete
    assert [(each.name, each.cause) for each in report.results] == [("adds", None), ("subtracts", "assertion")]
    assert report.results[1].message.startswith("# got 2")


def test_a_tap_description_may_hold_a_long_gap():
    name = "a" + " " * 1_000_000 + "b"
    assert read_tap(f"1..1\r\nok 1 - {name} in 3ms\r\n").results[0].name == name


def test_tap_with_too_many_tests_is_refused():
    with pytest.raises(BadReport, match="limit of 200,000 tests"):
        read_tap("1..1\n" + "ok\n" * (MAX_REPORTED_TESTS + 1))


def test_junit_with_too_many_tests_is_refused(session):
    with pytest.raises(BadReport, match="limit of 200,000 tests"):
        list(read_junit(b"<testsuite>" + b"<testcase/>" * (MAX_REPORTED_TESTS + 1) + b"</testsuite>", session))


def test_junit_that_is_nested_too_deep_is_refused(session):
    depth = MAX_NESTED_SUITES + 1
    with pytest.raises(BadReport, match="nested deeper than the limit of 100"):
        list(read_junit(b"<testsuite>" * depth + b"<testcase/>" + b"</testsuite>" * depth, session))


def test_a_junit_name_loses_very_long_parameters(session):
    [result] = read_junit(b'<testcase name="test_a[%s]"/>' % (b"f(1)[" * 100_000), session)
    assert result.name == "test_a"


@pytest.mark.parametrize("encoding", ["no-such-encoding", "shift_jis", "hex"])
def test_junit_in_an_encoding_that_cannot_be_read_is_a_bad_report(session, encoding):
    with pytest.raises(BadReport, match="write it as UTF-8"):
        list(read_junit(f'<?xml version="1.0" encoding="{encoding}"?><testsuite/>'.encode(), session))
