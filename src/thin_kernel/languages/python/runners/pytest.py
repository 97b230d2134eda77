"""pytest, through a plugin that the environment loads."""

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.events import read_events
from thin_kernel.languages.shared.runner import RunnerReport, Session, prepend

IS_GENERIC = False


def applies(tree: Tree) -> bool:
    return any(path.endswith(".py") for path in tree.entries)


def listen(session: Session, env: dict[str, str]) -> None:
    prepend(env, "PYTEST_PLUGINS", "thin_kernel_pytest", ",")


def read(session: Session, output: str) -> list[RunnerReport]:
    return read_events(session, session.folder.glob("pytest-*.jsonl"))
