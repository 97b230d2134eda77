"""An AGENTS.md near its limits."""

import pytest

from thin_kernel.findings import Refusal
from thin_kernel.profile.block import parse_block
from thin_kernel.profile.lines import MAX_LINES

BLOCK = "## Project Profile\n\n- test command: `make test` <!-- all of them -->\n\n"


@pytest.mark.parametrize("piece", ["[", "`", "<!-- ", "*a ", "> ", "![a]("])
def test_the_profile_is_read_beside_one_very_long_line(piece):
    text = BLOCK + "Text " + piece * (500_000 // len(piece))
    assert parse_block(text.encode(), "AGENTS.md").profile.test_command == "make test"


def test_a_document_with_too_many_lines_is_refused():
    with pytest.raises(Refusal) as refusal:
        parse_block((BLOCK + "a\n" * MAX_LINES).encode(), "AGENTS.md")
    assert "limit of 20,000 lines" in refusal.value.finding.message


def test_a_document_with_no_profile_may_have_any_number_of_lines():
    assert not parse_block(b"- a\n" * 5 * MAX_LINES, "AGENTS.md").found
