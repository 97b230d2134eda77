"""Requests to GitHub. Only reads are repeated, every wait is bounded, and each fault becomes a finding."""

import time
from collections.abc import Iterator
from typing import Any

import requests
from github import Auth, Github, GithubException
from urllib3 import Retry

from thin_kernel.findings import Finding, Outcome, Refusal
from thin_kernel.github.access import Access

API_VERSION = "2022-11-28"  # a later one drops `merge_commit_sha`
TIMEOUT_SECONDS = 30
LONGEST_WAIT_SECONDS = 60
PAGE = 100
_READS = Retry(
    total=2,
    allowed_methods=["GET"],
    status_forcelist=[500, 502, 503, 504],
    backoff_factor=0.5,
    raise_on_status=False,
    respect_retry_after_header=False,
)
_AGAIN = "Run this again. It is safe to."


class GitHubError(Refusal):
    """`status` is None when there was no answer."""

    def __init__(self, finding: Finding, status: int | None = None) -> None:
        super().__init__(finding)
        self.status = status

    @property
    def is_denial(self) -> bool:
        """GitHub says 404 of what a token may not see."""
        return self.finding.id == "github-denied"


class Client:
    """A path is relative to the repository, unless it starts with a slash."""

    def __init__(self, access: Access) -> None:
        self.access = access
        self._requester = Github(
            auth=Auth.Token(access.token),
            base_url=access.api_url,
            api_version=API_VERSION,
            timeout=TIMEOUT_SECONDS,
            retry=_READS,
            seconds_between_requests=None,
            seconds_between_writes=None,
            lazy=True,
        ).requester

    def get(self, path: str, **query: str | int) -> Any:
        return self._request("GET", path, query)[1]

    def every(self, path: str, key: str | None = None, **query: str) -> Iterator[Any]:
        """The items of every page. `key` names the list in a reply that wraps it."""
        page = 0
        while page := page + 1:
            headers, data = self._request("GET", path, {**query, "per_page": PAGE, "page": page})
            yield from data[key] if key else data
            if 'rel="next"' not in headers.get("link", ""):
                return

    def send(self, verb: str, path: str, **body: object) -> Any:
        return self._request(verb, path, None, body or None)[1]

    def download(self, path: str, most_bytes: int) -> bytes:
        """At most one byte past the limit. The file lies on another host, which gets no token."""
        headers, _ = self._request("GET", path, None)
        try:
            with requests.get(headers["location"], stream=True, timeout=TIMEOUT_SECONDS) as reply:
                reply.raise_for_status()
                data = bytearray()
                for chunk in reply.iter_content(2**16):
                    data += chunk
                    if len(data) > most_bytes:
                        break
                return bytes(data[: most_bytes + 1])
        except requests.RequestException as error:
            raise _error("github-failed", f"GET {path} was cut short ({type(error).__name__}).", _AGAIN) from None

    def _request(
        self, verb: str, path: str, query: dict[str, Any] | None, body: object = None, *, may_wait: bool = True
    ) -> tuple[dict[str, Any], Any]:
        url = path if path.startswith("/") else f"/repos/{self.access.name}/{path}".rstrip("/")
        try:
            headers, data = self._requester.requestJsonAndCheck(verb, url, parameters=query, input=body)
        except GithubException as error:
            # A request that met a rate limit was not carried out, so even a write may be sent again.
            if may_wait and (wait := _rate_limit_wait(error)) is not None and wait <= LONGEST_WAIT_SECONDS:
                time.sleep(wait)
                return self._request(verb, path, query, body, may_wait=False)
            raise _refused(f"{verb} {url}", error) from None
        except requests.RequestException as error:
            unreached = "NewConnectionError" in repr(error) or "NameResolutionError" in repr(error)
            message = f"{self.access.api_url} gave no answer to {verb} {url} ({type(error).__name__})."
            raise _error("github-unreachable" if unreached else "github-failed", message, _AGAIN) from None
        if (
            isinstance(data, dict) and isinstance(data.get("data"), str) and "location" not in headers
        ):  # PyGithub's "not JSON"
            message = f"{self.access.api_url} did not answer {verb} {url} as GitHub's API does."
            raise _error("github-failed", message, "Check that `origin` is on GitHub, or set GITHUB_API_URL.")
        return headers, data


def _rate_limit_wait(error: GithubException) -> float | None:
    headers = error.headers or {}
    if error.status not in (403, 429):
        return None
    if headers.get("retry-after", "").isdecimal():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0":
        return max(int(headers.get("x-ratelimit-reset", 0)) - time.time(), 1)
    return LONGEST_WAIT_SECONDS if error.status == 429 or "rate limit" in str(error.data) else None


def _refused(request: str, error: GithubException) -> GitHubError:
    data = error.data if isinstance(error.data, dict) else {}
    details = [each.get("message", "") if isinstance(each, dict) else str(each) for each in data.get("errors") or ()]
    said = " ".join([str(data.get("message", "")), *details]).strip()[:300]
    message = f"GitHub answered {error.status} to {request}: {said}"
    if (wait := _rate_limit_wait(error)) is not None:
        return _error("github-rate-limited", message, f"Run this again in {wait:.0f} seconds.", error.status)
    if error.status in (401, 403, 404):
        remedy = "Check that the token is valid and has the right to this. In a workflow, see its `permissions`."
        return _error("github-denied", message, remedy, error.status)
    return _error("github-failed", message, _AGAIN if error.status >= 500 else "Mend what it says.", error.status)


def _error(id: str, message: str, next: str, status: int | None = None) -> GitHubError:
    return GitHubError(Finding(id, Outcome.ERROR, message, next), status)
