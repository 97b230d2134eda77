"""A release run that failed: whether it looks transient, and the Corrective Flow that any other opens."""

import re
from dataclasses import dataclass

from thin_kernel.github import issues, runs
from thin_kernel.github.client import Client
from thin_kernel.github.model import Issue, WorkflowRun
from thin_kernel.records.flow import FLOW_LABEL, FlowRecord
from thin_kernel.render.text import block

_MOST_JOBS = 10
_TRANSIENT = re.compile(
    r"lost communication with the server|received a shutdown signal|exceeded the maximum execution time"
    r"|not acquired by runner|timed? ?out\b(?![-=:])|\bE(?:CONNRESET|CONNREFUSED|TIMEDOUT|AI_AGAIN|NETUNREACH)\b"
    r"|connection (?:reset|refused|aborted)|could not resolve host|temporary failure in name resolution"
    r"|network is unreachable|socket hang up|bad gateway|service unavailable|too many requests"
    r"|(?:HTTP|status|error)\W+(?:code\W+)?(?:429|50[0234])\b|\bE50[0234]\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Failure:
    """This describes a release run that failed. `output` is the end of what each failed job said."""

    is_transient: bool
    jobs: tuple[str, ...]
    output: str


def examine(client: Client, run: WorkflowRun) -> Failure:
    """Find out why a run failed. A job that another's failure cancelled does not count."""
    ended = [job for job in runs.jobs_of(client, run) if job.conclusion in ("failure", "timed_out", "cancelled")]
    jobs = ([job for job in ended if job.conclusion != "cancelled"] or ended)[:_MOST_JOBS]
    said = [runs.last_words(client, job) for job in jobs]
    signs = [
        job.conclusion == "timed_out" or bool(_TRANSIENT.search(text)) for job, text in zip(jobs, said, strict=True)
    ]
    is_transient = all(signs) if signs else run.conclusion == "timed_out"
    return Failure(is_transient, tuple(job.name for job in jobs), "\n".join(said).strip()[-8000:])


def corrective_flow(client: Client, tag: str) -> Issue | None:
    flows = ((issue, FlowRecord.read(issue.body or "")) for issue in issues.labelled(client, FLOW_LABEL))
    return next((issue for issue, record in flows if record and record.corrects_release == tag), None)


def open_corrective_flow(client: Client, tag: str, run: WorkflowRun, failure: Failure) -> Issue:
    where = f" in {', '.join(failure.jobs)}" if failure.jobs else ""
    goal = (
        f"The release workflow of {tag} ended in {run.conclusion}{where[:1000]}, at attempt {run.run_attempt}: "
        f"{run.html_url}\nMend the cause. The fix ships as a new version, and the tag stays where it is."
    )
    criterion = f"The cause of the failed release of {tag} is mended on the default branch"
    output = ["## End of the output", block(failure.output)] if failure.output else []
    body = FlowRecord(corrects_release=tag).as_issue(goal, [criterion], *output)
    return issues.open_issue(client, f"Repair the failed release of {tag}", body, [FLOW_LABEL])
