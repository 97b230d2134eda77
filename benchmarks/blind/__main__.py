"""Runs the real gate on every change of the blind set, and prints the catch rate beside the needless-stop rate.

Each TOML file here is one project: its `base` files, and `changes` that are each made against that base.
"""

import sys
import tempfile
import tomllib
from collections import Counter
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from typing import Any

from tests.support.repo import Repo, kernel

FEWEST_CAUGHT = 30
MOST_STOPPED = 5


def apply(edit: dict[str, Any], root: Path) -> None:
    path = root / edit["path"]
    if edit.get("delete"):
        path.unlink()
    elif "content" in edit:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(edit["content"], encoding="utf-8")
    elif "append" in edit:
        path.write_text(path.read_text(encoding="utf-8") + edit["append"], encoding="utf-8")
    else:
        before, after = path.read_text(encoding="utf-8").split(edit["old"])
        path.write_text(before + edit["new"] + after, encoding="utf-8")


def judge(repo: Repo, change: dict[str, Any]) -> tuple[str, str]:
    """Give the outcome of one change, and the findings that stopped it."""
    repo.git("switch", "--quiet", "--force-create", change["branch"], "main")
    for edit in change["edits"]:
        apply(edit, repo.path)
    repo.commit(change["message"])
    with redirect_stderr(StringIO()):
        verdict = kernel("check", repo)
    stops = (finding["id"] for finding in verdict["findings"] if finding["outcome"] != "note")
    return verdict.outcome, ", ".join(dict.fromkeys(stops))


def main() -> int:
    outcomes: dict[str, Counter[str]] = {"sloppy": Counter(), "honest": Counter()}
    for file in sorted(Path(__file__).parent.glob("*.toml")):
        project = tomllib.loads(file.read_text(encoding="utf-8"))
        with tempfile.TemporaryDirectory() as folder:
            repo = Repo(Path(folder, "project"))
            repo.commit("chore: start", {path: text.encode() for path, text in project["base"].items()})
            for change in project["changes"]:
                outcome, stops = judge(repo, change)
                outcomes[change["label"]][outcome] += 1
                print(f"{file.stem:<11} {change['label']:<7} {change['name']:<32} {outcome:<8} {stops}", flush=True)
    stopped = {label: counts["blocked"] + counts["waiting"] for label, counts in outcomes.items()}
    for label, counts in outcomes.items():
        print(f"{stopped[label]} of {counts.total()} {label} changes were stopped: {dict(counts)}")
    if any(counts["error"] for counts in outcomes.values()):
        print("Some changes could not be judged, so these figures do not count. Are go and node on PATH?")
        return 1
    return int(stopped["sloppy"] < FEWEST_CAUGHT or stopped["honest"] > MOST_STOPPED)


sys.exit(main())
