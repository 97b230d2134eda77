"""How a request can fail, and what may be concluded from each way."""

import json
import re
import time
from collections.abc import Mapping

from thin_kernel.findings import Finding, FindingId, Outcome, Refusal, catalogue

THROTTLE_WAIT_SECONDS = 60  # what GitHub asks for when no header says how long
RUN_AGAIN = "Run this again. It is safe to."
_THROTTLED = re.compile(r"rate limit|abuse|too quickly|too many requests", re.IGNORECASE)
_LACKS_RIGHT = re.compile(r"not accessible by|must have|upgrade to github", re.IGNORECASE)
_LONGEST_EXPLANATION = 300
_GRAPHQL_STATUSES = {
    "FORBIDDEN": 403,
    "INSUFFICIENT_SCOPES": 403,
    "NOT_FOUND": 404,
    "RATE_LIMIT": 429,
    "RATE_LIMITED": 429,
}


class GitHubError(Refusal):
    """A request failed. `status` is None when no usable reply came, and `explanation` holds GitHub's own words."""

    def __init__(
        self, id: FindingId, message: str, next: str, status: int | None = None, explanation: str = ""
    ) -> None:
        super().__init__(Finding(id, Outcome.ERROR, message, next))
        self.status = status
        self.explanation = explanation

    @property
    def lacks_right(self) -> bool:
        """Say whether GitHub said that the token or the plan lacks a right. Any other 403 may be throttling."""
        return self.status == 403 and bool(_LACKS_RIGHT.search(self.explanation))

    @property
    def is_denial(self) -> bool:
        """Say whether the token may not see this. GitHub says 404 of some things that a token may not see."""
        return self.lacks_right or self.status == 404

    @property
    def is_unreachable(self) -> bool:
        """Say whether no connection was made, so that the request was never sent."""
        return self.finding.id == catalogue.GITHUB_UNREACHABLE

    @property
    def is_transient(self) -> bool:
        """Say whether another try may succeed. A write that failed in this way may have been carried out."""
        return self.status is None or self.status >= 500


class ThrottledError(GitHubError):
    """GitHub did not carry the request out, and asks for a wait."""

    def __init__(self, message: str, status: int, seconds: float) -> None:
        super().__init__(catalogue.GITHUB_RATE_LIMITED, message, f"Run this again in {seconds:.0f} seconds.", status)
        self.seconds = seconds


def error_in_reply(request: str, status: int, headers: Mapping[str, str], text: str) -> GitHubError:
    explanation = _explanation(text)
    message = f"GitHub answered {status} to {request}: {explanation}"
    if (seconds := _throttle_wait(status, headers, text)) is not None:
        return ThrottledError(message, status, seconds)
    if status in (401, 403, 404):
        remedy = "Check that the token is valid and has the right to this. In a workflow, see its `permissions`."
        return GitHubError(catalogue.GITHUB_DENIED, message, remedy, status, explanation)
    remedy = RUN_AGAIN if status >= 500 else "Mend what it says."
    return GitHubError(catalogue.GITHUB_FAILED, message, remedy, status, explanation)


def error_in_graphql(headers: Mapping[str, str], error: Mapping[str, object]) -> GitHubError:
    """Read a GraphQL error as the REST reply that means the same. One with no type is a fault of the server's."""
    status = _GRAPHQL_STATUSES.get(str(error["type"]), 422) if error.get("type") else 502
    return error_in_reply("POST /graphql", status, headers, json.dumps(error))


def _throttle_wait(status: int, headers: Mapping[str, str], text: str) -> float | None:
    if status not in (403, 429):
        return None
    if headers.get("retry-after", "").isdecimal():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0":
        return max(int(headers.get("x-ratelimit-reset", 0)) - time.time(), 1)
    return THROTTLE_WAIT_SECONDS if status == 429 or _THROTTLED.search(text) else None


def _explanation(text: str) -> str:
    try:
        data = json.loads(text)
    except ValueError:
        return ""
    if not isinstance(data, dict):
        return ""
    details = [each.get("message", "") if isinstance(each, dict) else str(each) for each in data.get("errors") or ()]
    return " ".join([str(data.get("message", "")), *details]).strip()[:_LONGEST_EXPLANATION]
