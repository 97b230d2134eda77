"""`kernel check` on a change that adds one test, against one plain run of a 10 s suite.

With `rgp` on PATH, from the PyPI package red-green-proof, that is timed too.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.cost import best_seconds
from tests.support.repo import COMMAND, Repo
from tests.support.shop import CART, HONEST, SHOP

TARGET = 1.3
PROJECT = {"pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n'}
SLOW = "import time\n" + "".join(f"\n\ndef test_{number}():\n    time.sleep(0.1)\n" for number in range(10))


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(Path(folder, "shop")).start(
            SHOP | PROJECT | {f"tests/test_slow_{number}.py": SLOW for number in range(10)}
        )
        repo.commit("feat: add discounts", HONEST)
        plain = best_seconds(["python", "-m", "pytest"], repo, "102 passed")
        ratio = best_seconds([*COMMAND, "check", "--format", "json"], repo, '"result": "proven"') / plain
        print(f"plain run        {plain:.1f} s\nkernel check     {ratio:.2f} times that (target {TARGET})")
        if shutil.which("rgp"):
            # It wants the test committed and the fix not.
            repo.commit("test: keep only the test", {"cart.py": CART, ".gitignore": SHOP[".gitignore"] + ".rgproof/\n"})
            repo.write(HONEST)
            other = ["rgp", "tests/test_cart.py::test_discount"]
            print(f"""red-green-proof  {best_seconds(other, repo, '"proven"') / plain:.2f} times that""")
    return int(ratio > TARGET)


sys.exit(main())
