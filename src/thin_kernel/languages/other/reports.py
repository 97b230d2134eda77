"""Any other command: JUnit XML or TAP in `{report}`, which may be a folder, or TAP in what it prints."""

from thin_kernel.git.trees import Tree
from thin_kernel.languages.other.tap import read_tap
from thin_kernel.languages.shared.junit import read_junit
from thin_kernel.languages.shared.runner import BadReport, RunnerReport, Session, read_report

IS_GENERIC = True


def applies(tree: Tree) -> bool:
    return True


def listen(session: Session, env: dict[str, str]) -> None:
    """The command itself says where its report goes."""


def read(session: Session, output: str) -> list[RunnerReport]:
    written = _read_written(session)
    printed = None if written else read_tap(output)
    return [printed] if printed else written


def _read_written(session: Session) -> list[RunnerReport]:
    files = [session.report] if session.report.is_file() else sorted(session.report.rglob("*"))
    reports = []
    for file in files:
        if file.is_file() and (file == session.report or file.suffix in (".xml", ".tap")):
            data = read_report(file).removeprefix(b"\xef\xbb\xbf").lstrip()
            if data.startswith(b"<"):
                reports.append(RunnerReport(list(read_junit(data, session)), lists_retries=True))
            elif report := read_tap(data.decode(errors="replace")):
                reports.append(report)
            elif data:
                raise BadReport("it is neither JUnit XML nor TAP with a plan")
    return reports
