"""A release's section looks like the changelog's earlier ones."""

from datetime import date

import pytest

from thin_kernel.syntax.changelog import Changelog
from thin_kernel.syntax.changelog_groups import Group
from thin_kernel.syntax.changelog_markup import from_markdown, to_markdown
from thin_kernel.syntax.changelog_style import NewRelease, Style

RELEASE = NewRelease("1.10.0", "v1.10.0", "v1.9.0", date(2026, 3, 2), "")


@pytest.mark.parametrize(
    ("name", "earlier", "new"),
    [
        ("a.md", "## [1.9.0] - 2025-01-05 [YANKED]", "## [1.10.0] - 2026-03-02"),
        ("a.md", '# v1.9.0 "Otter"', "# v1.10.0"),
        ("a.md", "### 1.9 (January 15th, 2025)", "### 1.10.0 (March 2nd, 2026)"),
        ("a.md", "## Version 1.9.0rc1 - 5 Jan 2025", "## Version 1.10.0 - 2 Mar 2026"),
        ("a.md", "1.9.0 / 2025/01/05\n===", "1.10.0 / 2026/03/02\n==================="),
        ("a.md", "## [1.9.0](https://h/compare/v1.8.0...v1.9.0)", "## [1.10.0](https://h/compare/v1.9.0...v1.10.0)"),
        ("a.md", "## [1.9.0](https://h/releases/tag/v1.9.0)", "## [1.10.0](https://h/releases/tag/v1.10.0)"),
        ("a.md", "### 1.9.1\n\n### Fixes\n\n## 1.9.0", "## 1.10.0"),
        ("a.md", "**1.9.0**", "**1.10.0**"),
        ("a.rst", "=====\n1.9.0\n=====\n\n*2025-01-05*", "======\n1.10.0\n======\n\n*2026-03-02*"),
        ("a.rst", "1.9.0 (unreleased)\n~~~~~~~~~~~~~~~~~~", "1.10.0 (2026-03-02)\n~~~~~~~~~~~~~~~~~~~"),
        ("a.rst", "Changes\n=======", "1.10.0 (2026-03-02)\n-------------------"),
        ("NEWS", "Version 1.9.0:", "Version 1.10.0:"),
        ("a.adoc", "== 1.9.0", "== 1.10.0"),
    ],
)
def test_the_heading_is_like_the_latest_one_and_is_found_again(name, earlier, new):
    changelog = Changelog(f"{earlier}\n\n- The first.\n".encode(), name)
    head = Style.of(changelog, [Group()]).head(RELEASE)
    assert ("\n".join(head), changelog.with_section(head).versions[0]) == (new, "1.10.0")


def test_versions_are_semantic_and_a_mention_of_one_is_no_section():
    text = b"# Log\n## Unreleased\n## 3.1.0rc1\n### Python 3.8\n### Upgrading from 1.0\n## v3.0\n```\n## 2.0.0\n```\n"
    assert Changelog(text).versions == ["3.1.0-rc.1", "3.0.0"]


def test_a_heading_that_an_earlier_kernel_wrote_into_restructuredtext_is_found():
    text = b"## [1.0.1](https://h/compare/v1.0.0...v1.0.1) - 2025-02-01\n\n- a\n\n1.0.0\n-----\n"
    assert Changelog(text, "docs/changes.rst").versions == ["1.0.1", "1.0.0"]


def test_a_new_section_leaves_a_label_with_its_heading():
    changelog = Changelog(b".. _v1:\n\n1.0.0\n-----\n", "a.rst").with_section(["1.1.0", "-----"])
    assert changelog.data == b"1.1.0\n-----\n\n.. _v1:\n\n1.0.0\n-----\n"


def test_a_commits_words_stay_text_in_restructuredtext():
    assert from_markdown([r"- keep `id`s, \*args, name\_ and |x|::"], "rst") == [
        r"- keep ``id``\ s, \*args, name\_ and \|x\|:\:"
    ]


def test_restructuredtext_becomes_markdown():
    entry = ["-   Use ``a`` in :func:`~b.c`, not <b>.", "    :pr:`7` `Docs`_::", "", "        run()"]
    assert to_markdown(entry, "rst", {"docs": "https://d"}) == [
        r"-   Use `a` in `b.c`, not \<b>. #7 [Docs](https://d):",
        *("    ```", "    run()", "    ```"),
    ]
