import pytest

from thin_kernel.syntax.shell import simple_commands


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("cd web && npm test | tee log; ls", [["cd", "web"], ["npm", "test"], ["tee", "log"], ["ls"]]),
        ("make\n(tox -e py)", [["make"], ["tox", "-e", "py"]]),
        (
            """CI=1 pytest -k 'a; b' --junit={report} "$HOME"/a\\ b""",
            [["CI=1", "pytest", "-k", "a; b", "--junit={report}", "$HOME/a b"]],
        ),
        ("pytest $(scripts/list.sh)", [["pytest"], ["scripts/list.sh"]]),
        ("sh < run.sh 2>&1", [["sh", "<", "run.sh", "2>&1"]]),
        ("pytest \\\n  -q # it's quick", [["pytest", "-q"]]),
        ("sh <<EOF\n./run.sh -q\nEOF", [["sh", "<<EOF"], ["./run.sh", "-q"], ["EOF"]]),
        (" ; ", []),
    ],
)
def test_a_command_is_split_into_words_as_they_are_written(command, words):
    assert simple_commands(command) == words


@pytest.mark.parametrize("command", ["pytest -k 'a", 'pytest -k "a', '"', "a 'b' c'", 'a "$(b)', "a='b"])
def test_a_quote_that_is_never_closed_is_an_error(command):
    with pytest.raises(ValueError, match="never closed"):
        simple_commands(command)
