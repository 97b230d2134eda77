"""Any other command: JUnit XML or TAP in `{report}`, which may be a folder, or TAP in what it prints."""

from thin_kernel.tdd.runners.interface import BadReport, Report, Session, read_report
from thin_kernel.tdd.runners.junit import read_junit
from thin_kernel.tdd.runners.tap import read_tap


def read_written(session: Session) -> list[Report]:
    files = [session.report] if session.report.is_file() else sorted(session.report.rglob("*"))
    reports = []
    for file in files:
        if file.is_file() and (file == session.report or file.suffix in (".xml", ".tap")):
            data = read_report(file).removeprefix(b"\xef\xbb\xbf").lstrip()
            if data.startswith(b"<"):
                reports.append(Report(list(read_junit(data, session))))
            elif report := read_tap(data.decode(errors="replace")):
                reports.append(report)
            elif data:
                raise BadReport("it is neither JUnit XML nor TAP with a plan")
    return reports


def read_printed(output: str) -> list[Report]:
    return [report] if (report := read_tap(output)) else []
