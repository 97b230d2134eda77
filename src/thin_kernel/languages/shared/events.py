"""The JSON lines that the kernel's own reporters write from inside a runner, one file a process.

{"event": "start", "id", "path", "name"}                              a test begins
{"event": "result", "id", "path", "name", "status", "cause", "message"}
{"event": "retry", "id", "path", "name"}                              the runner will try a failed test again
{"event": "load-error", "path", "cause", "message"}                   without a cause, the message gives it
{"event": "end"}                                                      the runner finished
"""

from collections.abc import Iterable
from pathlib import Path

from thin_kernel.languages.shared.causes import blame, blame_loading
from thin_kernel.languages.shared.results import LoadError, Result
from thin_kernel.languages.shared.runner import RunnerReport, Session, json_lines


def read_events(session: Session, files: Iterable[Path]) -> list[RunnerReport]:
    report = None
    for file in sorted(files):
        report = report or RunnerReport()
        unfinished: dict[str, Result] = {}
        retried: set[str] = set()
        ended = False
        for fields in json_lines(file):
            event = fields.pop("event")
            fields["path"] = session.relative(fields.get("path", ""))
            if fields.get("cause"):
                fields["cause"] = blame(fields["cause"], fields["message"])
            elif event == "load-error":
                fields["cause"] = blame_loading(fields["message"])
            if event == "start":
                crash = "The runner died during this test."
                unfinished[fields["id"]] = Result(**fields, status="failed", cause="exception", message=crash)
            elif event == "result":
                unfinished.pop(fields["id"], None)
                report.results.append(Result(**fields, was_retried=fields["id"] in retried))
            elif event == "retry":
                retried.add(fields["id"])
                while report.results and report.results[-1].id == fields["id"]:
                    report.results.pop()
            elif event == "load-error":
                report.load_errors.append(LoadError(**fields))
            ended = ended or event == "end"
        if not ended:
            report.complete = False
            report.results += unfinished.values()
            report.running += unfinished
    return [report] if report else []
