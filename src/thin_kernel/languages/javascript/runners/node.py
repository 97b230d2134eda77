"""vitest, jest, mocha, ava, node:test and tape, through a script that every Node process loads first."""

import json
from pathlib import Path

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.events import read_events
from thin_kernel.languages.shared.runner import RunnerReport, Session, intercept

_INJECTED = Path(__file__).with_name("injected")
PRELOAD = f"--require {json.dumps(str(_INJECTED / 'preload.cjs'), ensure_ascii=False)}"
_SUFFIXES = ("package.json", ".js", ".mjs", ".cjs", ".ts", ".mts")

IS_GENERIC = False


def applies(tree: Tree) -> bool:
    return any(path.endswith(_SUFFIXES) for path in tree.entries)


def listen(session: Session, env: dict[str, str]) -> None:
    """The tree's Node environment has put the preload into NODE_OPTIONS, and this keeps it there."""
    env["THIN_KERNEL_PRELOAD"] = PRELOAD
    intercept(_INJECTED / "node", session, env)


def read(session: Session, output: str) -> list[RunnerReport]:
    return read_events(session, session.folder.glob("node-*.jsonl"))
