"""Progress on a real terminal, and off it."""

import os
import pty
import re
import select
import subprocess

import pytest

from tests.support.cleaving import page, pages
from tests.support.repo import COMMAND

HIDES_CURSOR, SHOWS_CURSOR = "\x1b[?25l", "\x1b[?25h"
HOSTILE = "[bold]edit[/bold] \x1b]0;title\x07"


def at_a_terminal(repo, *arguments, typed="", watch=lambda shown: None, **variables):
    """Give all that the command wrote. `watch` sees it as it grows."""
    ours, theirs = pty.openpty()
    env = {name: value for name, value in os.environ.items() if name != "CI"}
    env |= {"TERM": "xterm", "COLUMNS": "100", "LINES": "30", **variables}
    with subprocess.Popen(
        [*COMMAND, *arguments], cwd=repo.path, env=env, stdin=theirs, stdout=theirs, stderr=theirs
    ) as kernel:
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        while select.select([ours], [], [], 120)[0] and (more := read(ours)):
            shown += more
            watch(shown.decode(errors="replace"))
        os.close(ours)
        kernel.terminate()
    return shown.decode()


def read(terminal):
    try:
        return os.read(terminal, 2**16)
    except OSError:  # Linux says so when the other end has closed
        return b""


def plain(shown):
    return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", shown)


def test_cleave_shows_each_childs_state_time_tool_and_review_round(project, repo, tmp_path):
    rows = {"built": r"coupons +building +\d:\d\d +\[bold\]edit", "reviewed": r"coupons +reviewing +\d:\d\d +round 1"}

    def watch(shown):
        for name in (name for name, row in rows.items() if re.search(row, plain(shown))):
            (tmp_path / name).touch()

    def until_shown(name):
        return f"until [ -e {tmp_path / name} ]; do sleep .05; done"

    project.start(pages("coupons", "taxes") + "Depends on Coupons").script(
        coupons=page("coupons", shell=f"echo '{HOSTILE}'; {until_shown('built')}"),
        taxes=page("taxes"),
        review={"shell": until_shown("reviewed"), "say": {"verdict": "APPROVE", "findings": []}},
    )
    arguments = ["add-pricing", "--review", "--timeout", "30", "--command", project.command]
    shown = at_a_terminal(repo, "cleave", *arguments, typed="y\n", watch=watch)
    assert re.search(r"taxes +pending", plain(shown))
    assert ("[bold]edit[/bold] \\x1b]0;title" in plain(shown), "\x1b]" in shown) == (True, False)
    assert shown.index("Run it?") < shown.index(HIDES_CURSOR)
    assert "Verdict  pass" in plain(shown.rpartition(SHOWS_CURSOR)[2])


def test_replay_prints_each_row_while_no_progress_is_on_the_screen(shop):
    for name in "ab":
        shop.commit(f"docs: add {name}", {f"docs/{name}.md": "A page.\n"})
    parts = re.split(r"\x1b\[\?25[lh]", at_a_terminal(shop, "replay", "--only", "risk"))
    live, kept = (plain("".join(parts[start::2])) for start in (1, 0))
    assert ("1 of 2" in live, " pass " in live, kept.count(" pass  ")) == (True, False, 2)


@pytest.mark.parametrize(
    ("variables", "is_live"), [({}, True), ({"TERM": "dumb"}, False), ({"KERNEL_AGENT": "a"}, False)], ids=str
)
def test_check_redraws_its_progress_only_for_a_person(repo, variables, is_live):
    repo.start({"AGENTS.md": "## Project Profile\n\n- test command: `true`\n"}).commit("feat: a", {"a.sh": "a\n"})
    shown = at_a_terminal(repo, "check", **variables)
    assert "running the whole suite" in shown.lower()
    assert (HIDES_CURSOR in shown, "kernel: " in shown) == (is_live, not is_live)


def test_off_a_terminal_progress_is_plain_lines_and_rich_is_not_loaded(project, repo):
    project.start(pages("coupons")).script(coupons=page("coupons"))
    command = [*COMMAND, "cleave", "add-pricing", "--yes", "--command", project.command]
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "FORCE_COLOR": "1"}
    said = subprocess.run(command, cwd=repo.path, env=env, capture_output=True, text=True).stderr
    assert re.findall(r"kernel: \[coupons\] (.*)", said) == ["started", "Done.", "proving", "done", "joined"]
    assert (bool(re.search(r"\| +click\n", said)), re.search(r"\| +rich\b", said)) == (True, None)
