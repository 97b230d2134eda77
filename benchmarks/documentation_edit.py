"""`kernel check` on a one-line edit of a document: in a small repository, in 25 MB of Python, and in 250 MB."""

import random
import sys
import tempfile
import time

from benchmarks.cost import Files, kernel_cost, repository

SMALL, USUAL, SCALE, MOST_TIMES, ROUNDS = 20, 2_000, 10, 2.5, 3
FUNCTION = (
    'def {0}_{1}({2}, {3}=None):\n    """Return the {2} of {3}. See the install guide for {1}."""\n'
    "    return load({2}).{1}({3}) + {4}\n\n\n"
)
WORDS = ["matrix", "series", "limit", "symbol", "domain", "order", "field", "tensor", "guide", "index", "ring", "root"]


def project(modules: int) -> Files:
    """Each module is about 12.5 KB, differs from every other, and uses the words in the document's name."""
    chance = random.Random(0)
    functions = [FUNCTION.format(*chance.sample(WORDS, 4), number) for number in range(5_000)]
    yield "pyproject.toml", '[project]\nname = "algebra"\nversion = "1.0.0"\n\n[tool.pytest.ini_options]\n'
    yield "docs/install.md", "# Install\n"
    for number in range(modules):
        name = f"tests/test_m{number}" if number % 3 == 0 else f"m{number}"
        yield f"algebra/part{number // 20}/{name}.py", "".join(chance.sample(functions, 90))


def measure(modules: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        repo = repository(folder, project(modules), [("docs/install.md", "# Install\n\nUse pip.\n")])
        # git reads again each file that is as new as its index, as no file of a checkout in use is.
        time.sleep(1)
        repo.git("status")
        cost = min((kernel_cost(repo, "check") for _ in range(ROUNDS)), key=lambda each: each.seconds)
    if cost.answer["tdd"]["reason"] != "only documentation changed":
        sys.exit("The edit was not taken for documentation.")
    print(f"{modules:>6,} modules  {cost}")
    return cost.seconds


def main() -> int:
    small = measure(SMALL)
    ratios = [measure(modules) / small for modules in (USUAL, USUAL * SCALE)]
    print(f"{ratios[0]:.1f} and {ratios[1]:.1f} times the small repository; the target is {MOST_TIMES}")
    return 1 if max(ratios) > MOST_TIMES else 0


sys.exit(main())
