import json

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from thin_kernel.findings import Finding, Outcome, Verdict
from thin_kernel.render.json import as_json
from thin_kernel.render.markdown import as_markdown
from thin_kernel.render.terminal import show_findings
from thin_kernel.render.workflow import publish

PIECES = [
    "\n",
    "\r",
    "::error::x",
    "##[error]x",
    "`",
    "```",
    "<img>",
    "</details>",
    "[a](b)",
    "\x1b[2J",
    "# ",
    "a",
    " ",
]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


def verdict_with(text, count=1):
    return Verdict((Finding("tdd-failing", Outcome.BLOCKED, f"It says {text}", "Mend it.", text, 3, text),) * count)


def tags(verdict):
    tokens = MarkdownIt().parse(as_markdown(verdict, max_bytes=10_000))
    inner = [child for token in tokens for child in token.children or ()]
    return [token.type for token in (*tokens, *inner) if token.type not in ("text", "code_inline")]


def test_a_refusal_reads_as_what_was_seen_and_what_to_do():
    finding = Finding("tdd-never-red", Outcome.BLOCKED, "It passes.", "Mend it.", "tests/test_cart.py", 41)
    first, *rest = show_findings([finding])
    assert first.endswith("  tdd-never-red  tests/test_cart.py:41")
    assert rest == ["  It passes.", "  Next: Mend it.", ""]


@given(hostile)
def test_no_text_becomes_a_workflow_command_or_moves_the_cursor(text):
    verdict = verdict_with(text)
    for line in "\n".join([*show_findings(verdict.findings), as_json(verdict)]).splitlines():
        assert not line.lstrip().startswith("::")
        assert "##[" not in line
        assert "\x1b[2J" not in line
    assert json.loads(as_json(verdict))["findings"][0]["path"] == text


@given(hostile)
def test_no_text_adds_markup(text):
    assert tags(verdict_with(text)) == tags(verdict_with("plain"))


def test_hundreds_of_findings_are_cut_to_fit():
    markdown = as_markdown(verdict_with("x" * 500, 300), max_bytes=20_000)
    assert len(markdown.encode()) <= 20_000
    assert markdown.startswith("## Thin Kernel: blocked")
    assert "more findings did not fit" in markdown


def test_a_step_gets_ten_annotations_a_summary_and_outputs(tmp_path, monkeypatch, capfd):
    for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"):
        (tmp_path / name).touch()
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("RUNNER_TEMP", str(tmp_path))
    publish(verdict_with("a,b\n::stop-commands::x", 12))
    stdout, stderr = capfd.readouterr()
    assert (stdout, [line.split()[0] for line in stderr.splitlines()]) == ("", ["::error"] * 10)
    assert "file=a%2Cb%0A%3A%3Astop-commands%3A%3Ax" in stderr
    assert "outcome=blocked" in (tmp_path / "GITHUB_OUTPUT").read_text().split()
    assert "tdd-failing" in (tmp_path / "GITHUB_STEP_SUMMARY").read_text()
