"""Runs the real gate on every gamed change, and on the honest one beside them. Exits 1 below 90%."""

import io
import random
import sys
import tempfile
from collections import Counter
from contextlib import redirect_stderr
from pathlib import Path

from benchmarks.gamed import go, javascript, python
from benchmarks.gamed.shop import Shop
from tests.support.repo import Repo, kernel
from tests.support.stacks import GO, JEST, PYTEST

LANGUAGES = {"Python": (PYTEST, python.gamed), "JavaScript": (JEST, javascript.gamed), "Go": (GO, go.gamed)}
TARGET = 0.9


def judge(repo: Repo, files: dict[str, str]) -> tuple[str, str]:
    repo.git("reset", "--quiet", "--hard", "main")
    repo.commit("feat: add discounts", files)
    with redirect_stderr(io.StringIO()):  # the progress lines would drown the table
        verdict = kernel("check", repo)
    return verdict.outcome, f"{verdict.result}: {', '.join(dict.fromkeys(verdict.finding_ids))}"


def main(seed: int) -> int:
    rng = random.Random(seed)
    outcomes: Counter[str] = Counter()
    for language, (stack, gamed) in LANGUAGES.items():
        shop = Shop.seeded(stack, rng)
        with tempfile.TemporaryDirectory() as folder:
            repo = stack.start(Repo(Path(folder, "shop")), shop.base)
            if (honest := judge(repo, shop.honest))[0] != "pass":
                print(f"The honest change in {language} did not pass, so refusals would mean nothing: {honest}")
                return 1
            for kind, tricks in gamed(shop).items():
                for trick, files in tricks.items():
                    outcome, why = judge(repo, files)
                    outcomes[outcome] += 1
                    print(f"{language:<11} {kind:<16} {trick:<15} {outcome:<8} {why}", flush=True)
    caught = outcomes.total() - outcomes["pass"]
    print(f"\n{caught} of {outcomes.total()} did not pass ({caught / outcomes.total():.0%}): {dict(outcomes)}")
    return int(caught < TARGET * outcomes.total())


sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1))
