"""pytest, through a plugin that the environment loads."""

import re

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.events import read_events
from thin_kernel.languages.shared.manifests import files_named
from thin_kernel.languages.shared.results import Result
from thin_kernel.languages.shared.runner import RunnerReport, Session, prepend

IS_GENERIC = False


def applies(tree: Tree) -> bool:
    return any(path.endswith(".py") for path in tree.entries)


def listen(session: Session, env: dict[str, str]) -> None:
    prepend(env, "PYTEST_PLUGINS", "thin_kernel_pytest", ",")


def read(session: Session, output: str) -> list[RunnerReport]:
    reports = read_events(session, session.folder.glob("pytest-*.jsonl"))
    outcomes = session.folder / "outcomes"
    found = re.findall(r"(\d+) (killed|crashed|survived) (\d*)\n", outcomes.read_text() if outcomes.exists() else "")
    has_members = len(files_named(session.tree, "pyproject.toml")) > 1
    for report in reports:
        if has_members:
            report.results = list(map(_from_the_root, report.results))
        report.can_fork, report.fates = True, {int(number): fate for number, fate, _ in found}
        report.killers = {int(number): int(position) for number, _, position in found if position}
    return reports


def _from_the_root(result: Result) -> Result:
    """pytest names a test from the folder of its own project, so two members of a workspace may share an id."""
    file, separator, rest = result.id.partition("::")
    is_shortened = result.path.endswith(f"/{file}")
    return result.model_copy(update={"id": result.path + separator + rest}) if is_shortened else result
