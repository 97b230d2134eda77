import re
import subprocess
import textwrap

import yaml

from scripts import findings_page
from tests.support.surface import actions, commands
from tests.support.tools import PROJECT, need
from thin_kernel.profile.block import block_in_file, parse_block
from thin_kernel.profile.keys import KEYS

PAGES = [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")]


def test_the_findings_page_is_what_the_catalogue_generates():
    assert findings_page.PAGE.read_text(encoding="utf-8") == findings_page.page(), "Run scripts/findings_page.py."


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


def test_the_actions_page_names_each_input_and_output_in_its_own_row():
    page = (PROJECT / "docs/actions.md").read_text()
    for name, described in actions():
        row = re.search(rf"^\| `{re.escape(name)}` \|(.*)", page, re.MULTILINE)
        named = set(re.findall(r"`([a-z-]+)`", row[1] if row else page.partition("## The other")[0]))
        own = {key for kind in ("inputs", "secrets", "outputs") for key in described.get(kind, ())}
        assert own - named <= {"token", "outcome", "json-path", "runs-on"}, name
        assert not row or named - own <= {"prepare", "finish"}, name


def test_the_commands_page_names_every_command_and_each_flag_has_help():
    page = (PROJECT / "docs/commands.md").read_text()
    assert [name for name, _ in commands() if f"kernel {name}" not in page] == []
    options = ((name, param) for name, each in commands() for param in each.params if param.param_type_name == "option")
    assert [(name, option.name) for name, option in options if not option.help] == []


def examples(language):
    pattern = rf"(?ms)^```{language}\n(.*?)^```"
    return [example for page in PAGES for example in re.findall(pattern, page.read_text())]


def test_the_profile_examples_read_cleanly():
    for example in examples("markdown"):
        assert parse_block(f"## Project Profile\n\n{example}".encode(), "AGENTS.md").notes == ()


def test_the_yaml_examples_lint_and_give_only_inputs_that_exist(tmp_path):
    inputs = {name: {*described.get("inputs", ()), *described.get("secrets", ())} for name, described in actions()}
    for at, text in enumerate([*examples("yaml"), *(path.read_text() for path in PROJECT.glob("examples/*.yml"))]):
        if text.startswith("- "):
            text = "jobs:\n  own:\n    runs-on: ubuntu-latest\n    steps:\n" + textwrap.indent(text, " " * 6)
        text = text if "\non:" in f"\n{text}" else f"on: push\n{text}"
        (tmp_path / f"{at}.yml").write_text(text)
        for job in yaml.safe_load(text)["jobs"].values():
            for user in (job, *job.get("steps", ())):
                if found := re.fullmatch(r"OWNER/thin-kernel/?(?:.github/workflows/)?(.*)@.*", user.get("uses", "")):
                    assert {*user.get("with", ()), *user.get("secrets", ())} <= inputs[found[1] or "."]
    done = subprocess.run([need("actionlint"), *tmp_path.glob("*.yml")], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
