"""The tutorial shows what its commands really print. `KEEP_SNAPSHOTS=1` rewrites its output."""

import os
import re

from tests.support.act import COMMIT
from tests.support.tools import PROJECT
from tests.support.transcripts import Reader, steady

TUTORIAL = PROJECT / "docs/tutorial.md"


def test_the_tutorial_is_a_real_run(hosted, github, tmp_path):
    github.other_commits["main"] = COMMIT
    written = TUTORIAL.read_text(encoding="utf-8")
    ran = Reader(hosted, tmp_path).follow(written)
    if os.environ.get("KEEP_SNAPSHOTS"):
        TUTORIAL.write_text(written := ran, encoding="utf-8")
    assert steady(ran) == steady(written)
    assert 'version = "1.1.0"' in github.bare.git("show", "v1.1.0:pyproject.toml")


def test_the_refusal_in_the_readme_is_the_tutorials():
    refusal = re.search(r"(?ms)^\$ kernel check\n.*?^```", (PROJECT / "README.md").read_text(encoding="utf-8"))
    assert steady(refusal[0]) in steady(TUTORIAL.read_text(encoding="utf-8"))
