"""Requests to one repository on GitHub."""

from collections.abc import Callable, Iterator
from typing import Any

from thin_kernel.github.access import Access
from thin_kernel.github.transport import PAGE, Transport


class Client:
    """A path is relative to the repository, unless it starts with a slash."""

    def __init__(self, access: Access) -> None:
        self.access = access
        self._transport = Transport(access)

    def get(self, path: str, **query: str | int) -> Any:
        return self._transport.requestJsonAndCheck("GET", self._url(path), query)[1]

    def every(self, path: str, key: str | None = None, **query: str) -> Iterator[Any]:
        """The items of every page. `key` names the list in a reply that wraps it."""
        page = 0
        while page := page + 1:
            paged = {**query, "per_page": PAGE, "page": page}
            headers, data = self._transport.requestJsonAndCheck("GET", self._url(path), paged)
            yield from data[key] if key else data
            if 'rel="next"' not in headers.get("link", ""):
                return

    def send(self, verb: str, path: str, **body: object) -> Any:
        if verb == "DELETE" or not body:
            return self._transport.write(verb, self._url(path), None)
        return self._transport.requestJsonAndCheck(verb, self._url(path), input=body)[1]

    def download(self, path: str, most_bytes: int, is_whole: Callable[[bytes], bool]) -> bytes:
        return self._transport.download(self._url(path), most_bytes, is_whole)

    def _url(self, path: str) -> str:
        return path if path.startswith("/") else f"/repos/{self.access.name}/{path}".rstrip("/")
