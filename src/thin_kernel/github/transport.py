"""One request to GitHub. Only reads are repeated, every wait is bounded, and the token goes to one server."""

import json
import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urljoin, urlsplit

import requests
from github import Auth, Consts
from github.Requester import Requester

from thin_kernel.findings import catalogue
from thin_kernel.github.access import Access
from thin_kernel.github.errors import RUN_AGAIN, GitHubError, ThrottledError, error_in_graphql, error_in_reply
from thin_kernel.github.model import PAGE

API_VERSION = "2022-11-28"  # a later one drops `merge_commit_sha`
TIMEOUT_SECONDS = 30
LONGEST_WAIT_SECONDS = 60
RETRY_WAITS = (0.25, 1.0)
_MOST_REDIRECTS = 3
_DEFAULT_PORTS = {"http": 80, "https": 443}
_CHECK_THE_URL = "Check that `origin` is on GitHub, or set GITHUB_API_URL."

Result = TypeVar("Result")


class Reply(NamedTuple):
    status: int
    headers: dict[str, Any]
    text: str


class Quota(NamedTuple):
    """This many requests are left until `reset`, which is in seconds since the epoch."""

    remaining: int
    reset: int


class Transport(Requester):
    """By itself, PyGithub's requester follows no redirect of a write, and reads an empty reply as an empty list."""

    def __init__(self, access: Access) -> None:
        super().__init__(
            auth=Auth.Token(access.token),
            base_url=access.api_url,
            api_version=API_VERSION,
            timeout=TIMEOUT_SECONDS,
            user_agent=Consts.DEFAULT_USER_AGENT,
            per_page=PAGE,
            verify=True,
            retry=None,
            pool_size=None,
            lazy=True,
        )
        self.quotas: dict[str, Quota] = {}

    def requestJsonAndCheck(
        self,
        verb: str,
        url: str,
        parameters: dict[str, Any] | None = None,
        headers: dict[str, str] | None = None,
        input: Any | None = None,
        follow_302_redirect: bool = False,
    ) -> tuple[dict[str, Any], Any]:
        """Return a reply's headers and its JSON. PyGithub's lists fetch each page through this method."""
        path = url if url.startswith("/") else self._path_on_this_server(url)

        def attempt() -> tuple[dict[str, Any], Any]:
            reply = self._follow(verb, path, parameters, input)
            return reply.headers, self._json_in(reply, f"{verb} {path}")

        return _repeated(attempt, is_read=verb == "GET")

    def write(self, verb: str, path: str, body: object) -> None:
        """Make a write whose reply is not needed, and may be empty."""

        def attempt() -> None:
            if (reply := self._follow(verb, path, None, body)).text:
                self._json_in(reply, f"{verb} {path}")

        _repeated(attempt, is_read=False)

    def graphql(self, text: str, variables: dict[str, object], *, is_read: bool) -> Any:
        """Return the data of a GraphQL reply. GraphQL reports an error with the status 200, beside partial data."""

        def attempt() -> Any:
            reply = self._follow("POST", self.graphql_url, None, {"query": text, "variables": variables})
            answer = self._json_in(reply, "POST /graphql")
            if not isinstance(answer, dict):
                raise self._unusable("POST /graphql")
            if answer.get("errors"):
                raise error_in_graphql(reply.headers, answer["errors"][0])
            return answer.get("data")

        return _repeated(attempt, is_read=is_read)

    def download(self, path: str, most_bytes: int, is_whole: Callable[[bytes], bool]) -> bytes:
        """Return a file, up to one byte past the limit. One that never arrives whole is for the caller to refuse."""

        def attempt() -> bytes:
            reply = self._follow("GET", path, None, None)
            if reply.status != 302 or "location" not in reply.headers:
                raise self._unusable(f"GET {path}")
            return _file_at(reply.headers["location"], most_bytes, f"GET {path}")

        data = _repeated(attempt, is_read=True)
        for seconds in RETRY_WAITS:
            if len(data) > most_bytes or is_whole(data):
                break
            time.sleep(seconds)
            data = _repeated(attempt, is_read=True)
        return data

    def _follow(self, verb: str, path: str, query: dict[str, Any] | None, body: object) -> Reply:
        """Follow a write's redirect.

        A renamed repository answers a write with 307; PyGithub follows only a read's 301.
        """
        request = f"{verb} {'/graphql' if path == self.graphql_url else path}"
        for _ in range(_MOST_REDIRECTS):
            reply = self._exchange(verb, path, query, body)
            if all(said := [reply.headers.get(f"x-ratelimit-{name}") for name in Quota._fields]):
                self.quotas[reply.headers.get("x-ratelimit-resource", "")] = Quota(*(int(str(each)) for each in said))
            if reply.status >= 400:
                raise error_in_reply(request, *reply)
            if reply.status not in (307, 308) or "location" not in reply.headers:
                return reply
            path = self._path_on_this_server(urljoin(self.base_url + path, reply.headers["location"]))
        raise GitHubError(
            catalogue.GITHUB_FAILED, f"{request} is redirected again and again.", _CHECK_THE_URL, reply.status
        )

    def _exchange(self, verb: str, path: str, query: dict[str, Any] | None, body: object) -> Reply:
        try:
            return Reply(*self.requestJson(verb, path, query, input=body))
        except requests.RequestException as error:
            unreached = "NewConnectionError" in repr(error) or "NameResolutionError" in repr(error)
            message = f"{self.base_url} gave no answer to {verb} {path} ({type(error).__name__})."
            raise GitHubError(
                catalogue.GITHUB_UNREACHABLE if unreached else catalogue.GITHUB_FAILED, message, RUN_AGAIN
            ) from None
        except RuntimeError:  # PyGithub will not follow a 301 to another host, or in a circle
            message = f"{verb} {path} is redirected to where it cannot be followed."
            raise GitHubError(catalogue.GITHUB_FAILED, message, _CHECK_THE_URL, 301) from None

    def _path_on_this_server(self, url: str) -> str:
        own, other = urlsplit(self.base_url), urlsplit(url)
        own_server, other_server = (
            (each.scheme, each.hostname, each.port or _DEFAULT_PORTS.get(each.scheme)) for each in (own, other)
        )
        if own_server != other_server or not other.path.startswith(f"{own.path}/"):
            message = f"{self.base_url} points to {other.scheme}://{other.netloc}{other.path}, which gets no token."
            raise GitHubError(catalogue.GITHUB_FAILED, message, _CHECK_THE_URL, 307)
        return other.path.removeprefix(own.path) + (f"?{other.query}" if other.query else "")

    def _json_in(self, reply: Reply, request: str) -> Any:
        try:
            data = json.loads(reply.text)
        except ValueError:
            raise self._unusable(request) from None
        if reply.status >= 300 or not isinstance(data, dict | list) or (data == {} and request.startswith("GET")):
            raise self._unusable(request)
        return data

    def _unusable(self, request: str) -> GitHubError:
        message = f"{self.base_url} did not answer {request} as GitHub's API does: the reply is cut short or not JSON."
        return GitHubError(catalogue.GITHUB_FAILED, message, f"Run this again. {_CHECK_THE_URL}")


def _repeated(attempt: Callable[[], Result], *, is_read: bool) -> Result:
    """A write is sent again only when it cannot have been carried out: it was throttled, or never sent."""
    waits, may_wait_out_throttling = list(RETRY_WAITS), True
    while True:
        try:
            return attempt()
        except ThrottledError as error:
            if not may_wait_out_throttling or error.seconds > LONGEST_WAIT_SECONDS:
                raise
            may_wait_out_throttling = False
            time.sleep(error.seconds)
        except GitHubError as error:
            if not waits or not (error.is_unreachable or (is_read and error.is_transient)):
                raise
            time.sleep(waits.pop(0))


def _file_at(url: str, most_bytes: int, request: str) -> bytes:
    """Download a file from another host, which gets no token."""
    try:
        with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as reply:
            if not reply.ok:
                message = f"The store of files answered {reply.status_code} to {request}."
                raise GitHubError(
                    catalogue.GITHUB_FAILED, message, RUN_AGAIN, 404 if reply.status_code == 404 else None
                )
            data = bytearray()
            for chunk in reply.iter_content(2**16):
                data += chunk
                if len(data) > most_bytes:
                    break
            return bytes(data[: most_bytes + 1])
    except requests.RequestException as error:
        raise GitHubError(
            catalogue.GITHUB_FAILED, f"{request} was cut short ({type(error).__name__}).", RUN_AGAIN
        ) from None
