"""vitest, jest, node:test and tape, through a script that every Node process loads first."""

import json

from thin_kernel.git.trees import Tree
from thin_kernel.tdd.runners.events import read_events
from thin_kernel.tdd.runners.interface import INJECTED, Report, Session, intercept

PRELOAD = f"--require {json.dumps(str(INJECTED / 'node/preload.cjs'), ensure_ascii=False)}"
_SUFFIXES = ("package.json", ".js", ".mjs", ".cjs", ".ts", ".mts")


def applies(tree: Tree) -> bool:
    return any(path.endswith(_SUFFIXES) for path in tree.entries)


def listen(session: Session, env: dict[str, str]) -> None:
    """The tree's Node environment has put the preload into NODE_OPTIONS, and this keeps it there."""
    env["THIN_KERNEL_PRELOAD"] = PRELOAD
    intercept("node", session, env)


def read(session: Session, output: str) -> Report | None:
    return read_events(session, session.folder.glob("node-*.jsonl"))
