"""The result of a command on a pull request, as lines of text."""

from collections.abc import Iterator

from thin_kernel.render.gate import gate_facts
from thin_kernel.render.terminal import fact_lines, verdict_line
from thin_kernel.results.pulls import JudgeResult, MergeResult, SubmitResult, SyncResult

PullResult = SubmitResult | SyncResult | JudgeResult | MergeResult


def pull_lines(result: PullResult) -> Iterator[str]:
    if not isinstance(result, SyncResult):
        yield from fact_lines(gate_facts(result.gate))
    yield from fact_lines(_what_was_done(result))
    yield verdict_line(result)


def _what_was_done(result: PullResult) -> Iterator[tuple[str, str]]:
    match result:
        case JudgeResult() if result.pull_requests:
            yield "Found", str(list(result.pull_requests))
        case SubmitResult() if result.url:
            yield "Link", result.url
        case MergeResult() if result.commit:
            yield "Merged", result.commit
        case SyncResult() if result.branch:
            yield "Pushed", result.branch
