import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import SHOP
from thin_kernel.findings import Refusal
from thin_kernel.profile.block import parse_block
from thin_kernel.profile.lines import MAX_BYTES

CLEAN = """\
## Project Profile

- test command: `pytest -q`
- risk patterns: `billing/**`, `infra/**/*.{tf,tfvars}`
- auto merge: on
"""


def read(text):
    return parse_block(text.encode() if isinstance(text, str) else text, "AGENTS.md")


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n- ", "\n* "),
        CLEAN.replace("test command:", "**Test Command:**").replace("auto merge:", "**AUTO MERGE**:"),
        CLEAN.replace(": on", ": Yes"),
        CLEAN.replace(": on", ": `true`"),
        CLEAN.replace("`, `", ", "),
        CLEAN.replace("`", ""),
        CLEAN.replace(": ", ":\u00a0"),
        CLEAN.replace("-q`", "-q` (the fast ones)"),
        CLEAN.replace(" `billing/**`, ", "\n  - `billing/**`\n  - "),
        f"```markdown\n{CLEAN.replace('-q', '-x')}```\n\n{CLEAN}\n## Other\n\n- test command: `make`\n",
        CLEAN + "<!-- - test timeout: 1 -->\n",
    ],
)
def test_a_block_reads_the_same_however_it_is_typed(typed):
    block = read(typed)
    stated = block.profile.model_dump(exclude_unset=True)
    patterns = ("billing/**", "infra/**/*.{tf,tfvars}")
    assert (stated, block.notes) == ({"test_command": "pytest -q", "risk_patterns": patterns, "auto_merge": True}, ())


def test_an_unknown_key_is_a_note_that_names_the_nearest():
    [note] = read(CLEAN + "- test timout: 5\n").notes
    assert (note.outcome, note.line) == ("note", 6)
    assert "'test timeout'" in note.message


@pytest.mark.parametrize(
    "line",
    [
        "test timeout: soon",
        "test timeout: -1",
        "tdd default mode: lax",
        "parallel test runs: maybe",
        "setup command: `make",
        "branch patterns: {a,b",
        "tag format: v1",
        "max parallel tasks: 0",
        "test command: `tox`",
    ],
)
def test_a_bad_value_names_its_line(line):
    with pytest.raises(Refusal) as refusal:
        read(f"{CLEAN}- {line}\n")
    assert (refusal.value.finding.id, refusal.value.finding.line) == ("profile-invalid", 6)


def test_utf_16_is_named():
    with pytest.raises(Refusal, match="UTF-16"):
        read(CLEAN.encode("utf-16"))


def test_a_file_past_the_limit_is_refused(repo):
    repo.start({"AGENTS.md": CLEAN + "x" * MAX_BYTES})
    assert "512 KiB" in kernel("profile", repo).finding("profile-invalid")["message"]


def test_each_value_says_where_it_came_from(repo):
    repo.start(SHOP | profile(test_timeout=60))
    shown = kernel("profile", repo)["profile"]
    assert shown["test timeout"] == {"value": 60, "source": "profile"}
    assert shown["test command"] == {"value": "python -m pytest", "source": "detected"}
    assert shown["tdd default mode"] == {"value": "strict", "source": "default"}


def test_the_working_trees_profile_counts_only_as_a_trial(shop):
    shop.write(profile(test_timeout=60))
    assert kernel("profile", shop).finding_ids == ["profile-not-in-force"]
    assert kernel("profile", shop, "--profile", shop.path / "AGENTS.md")["profile"]["test timeout"]["value"] == 60
