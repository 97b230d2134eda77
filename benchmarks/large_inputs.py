"""Sources, TAP logs and AGENTS.md files in several shapes, each at a large size and at a tenth of it."""

import sys
import tempfile
from collections.abc import Callable

from benchmarks.cost import Cost, kernel_cost, repository
from thin_kernel.tdd.change import MAX_PARSED_BYTES

SCALE, MOST_SECONDS, MOST_MEGABYTES = 10, 10, 350
PROFILE = "## Project Profile\n\n- test command: `cat log.tap`\n\n"


def repeated(piece: str, size: int) -> str:
    """The piece as often as fits, with a running number in place of each `@`."""
    count = size // len(piece.replace("@", "000000"))
    return "".join(piece.replace("@", f"{number:06}") for number in range(count))


def risk(text: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        repo = repository(folder, [("shop.py", f"{text}\nA = 1\n")], [("shop.py", f"{text}\nA = 2\n")])
        return kernel_cost(repo, "check", "--only", "risk")


def tap(log: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        base = [("AGENTS.md", PROFILE), ("log.tap", f"1..1\nok 1 - adds\n{log}\n")]
        return kernel_cost(repository(folder, base, [("tests/input.txt", "1\n")]), "check", "--only", "tdd")


def agents(text: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        repo = repository(folder, [("AGENTS.md", PROFILE + text)], [("README.md", "A shop.\n")])
        return kernel_cost(repo, "check")


AT_THE_LIMIT = MAX_PARSED_BYTES - 100
FUNCTION = "def f@(a, b=1):\n    return a + b\n"
# By name: what is run, its large size in bytes, and the text of a given size.
INPUTS: dict[str, tuple[Callable[[str], Cost], int, Callable[[int], str]]] = {
    "source, functions": (risk, AT_THE_LIMIT, lambda size: repeated(FUNCTION, size)),
    "source, one line": (risk, AT_THE_LIMIT, lambda size: f"T = [{repeated('@, ', size)}]"),
    "source, nested": (risk, AT_THE_LIMIT, lambda size: "T = " + "[ " * (size // 4) + "] " * (size // 4)),
    "source, past the limit": (risk, 3_900_000, lambda size: repeated(FUNCTION, size)),
    "TAP, a log": (tap, 10_000_000, lambda size: repeated("# request @ took 3 ms\n", size)),
    "TAP, blank lines": (tap, 10_000_000, lambda size: "\n" * size),
    "TAP, one line": (tap, 10_000_000, lambda size: "1..1\nok 2 - a" + " " * size + "b"),
    "TAP, past the limit": (tap, 10_000_000, lambda size: repeated("ok @ - adds @ to the cart\n", size)),
    "AGENTS.md, prose": (agents, 500_000, lambda size: repeated("Rule @ says to *test* `it` first.\n", size)),
    "AGENTS.md, a list": (agents, 500_000, lambda size: repeated("- rule @: test it all first\n", size)),
    "AGENTS.md, one line": (agents, 500_000, lambda size: repeated("[a](`<!-- ", size)),
    "AGENTS.md, nested": (agents, 500_000, lambda size: repeated("> " * 30 + "a\n", size)),
    "AGENTS.md, past the limit": (agents, 500_000, lambda size: "- a\n" * (size // 4)),
}


def main() -> int:
    missed = False
    for name, (measure, size, text) in INPUTS.items():
        usual, large = measure(text(size // SCALE)), measure(text(size))
        print(f"{name:<26} {usual}, and for {size / 1e6:4.1f} MB {large}  {large.answer['outcome']}", flush=True)
        grows_too_fast = large.seconds > SCALE * usual.seconds or large.megabytes > SCALE * usual.megabytes
        missed |= grows_too_fast or large.seconds > MOST_SECONDS or large.megabytes > MOST_MEGABYTES
    return 1 if missed else 0


sys.exit(main())
