import re

from tests.support.tools import PROJECT
from thin_kernel.profile.block import block_in_file
from thin_kernel.profile.keys import KEYS

PAGES = [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")]


def test_the_findings_page_lists_the_ids_in_the_code_and_no_others():
    source = "".join(path.read_text() for path in PROJECT.glob("src/**/*.py"))
    raised = set(re.findall(r'(?:Finding|cannot_judge|blocked|waiting|refuse|suspicion)\(\s*"([a-z-]+)"', source))
    rows = re.findall(r"^\| (`[^|]+)", (PROJECT / "docs/findings.md").read_text(), re.MULTILINE)
    listed = set(re.findall(r"`([a-z-]+)`", "".join(rows)))
    assert raised - listed == set()
    assert {id for id in listed if f'"{id}"' not in source} == set()


def test_the_profile_page_names_every_key():
    page = (PROJECT / "docs/profile.md").read_text()
    assert [key for key in KEYS if f"`{key}`" not in page] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text(), re.MULTILINE)
            assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings], (page, anchor)


def test_our_own_profile_reads_cleanly():
    block = block_in_file(PROJECT / "AGENTS.md")
    assert (block.profile.test_command, block.notes) == ("scripts/test", ())
