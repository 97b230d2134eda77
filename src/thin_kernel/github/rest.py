"""Requests by path, with each reply checked against a model. Only this package may import this module.

A path is relative to the repository, unless it starts with a slash.
"""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from github.GithubObject import NonCompletableGithubObject
from github.PaginatedList import PaginatedList
from pydantic import TypeAdapter, ValidationError

from thin_kernel.findings import catalogue
from thin_kernel.github.client import Client
from thin_kernel.github.errors import RUN_AGAIN, GitHubError
from thin_kernel.github.transport import Quota, Transport

Model = TypeVar("Model")


class _ListItem(NonCompletableGithubObject):
    """PyGithub's lists hold objects of its own. This one only keeps its JSON."""

    def _initAttributes(self) -> None:
        pass

    def _useAttributes(self, attributes: Any) -> None:
        pass


def get(client: Client, model: type[Model], path: str, **query: str | int) -> Model:
    _, data = _transport(client).requestJsonAndCheck("GET", _url(client, path), query)
    return _parsed(model, data, f"GET {path}")


def every(client: Client, model: type[Model], path: str, key: str = "items", **query: str) -> Iterator[Model]:
    """Yield the items of every page. `key` names the list in a reply that wraps it."""
    for item in PaginatedList(_ListItem, _transport(client), _url(client, path), query, list_item=key):
        yield _parsed(model, item.raw_data, f"GET {path}")


def send(client: Client, model: type[Model], verb: str, path: str, **body: object) -> Model:
    """Make a write, and returns its reply."""
    _, data = _transport(client).requestJsonAndCheck(verb, _url(client, path), input=body or None)
    return _parsed(model, data, f"{verb} {path}")


def write(client: Client, verb: str, path: str, **body: object) -> None:
    """Make a write whose reply is not needed."""
    _transport(client).write(verb, _url(client, path), body or None)


def query(client: Client, model: type[Model], text: str, **variables: object) -> Model:
    """Ask a GraphQL query, which gets the repository as `$owner` and `$name`."""
    owner, _, name = client.access.name.partition("/")
    data = _transport(client).graphql(text, {"owner": owner, "name": name, **variables}, is_read=True)
    return _parsed(model, data, "a GraphQL query")


def mutate(client: Client, text: str, **variables: object) -> None:
    _transport(client).graphql(text, variables, is_read=False)


def quotas(client: Client) -> Collection[Quota]:
    """Give what the latest replies said of the hourly limits. REST and GraphQL each have one."""
    return _transport(client).quotas.values()


def download(client: Client, path: str, most_bytes: int, is_whole: Callable[[bytes], bool]) -> bytes:
    """Return a file, up to one byte past the limit. It is fetched again while `is_whole` refuses it."""
    return _transport(client).download(_url(client, path), most_bytes, is_whole)


@lru_cache(maxsize=16)
def _transport(client: Client) -> Transport:
    return Transport(client.access)


def _url(client: Client, path: str) -> str:
    return path if path.startswith("/") else f"/repos/{client.access.name}/{path}".rstrip("/")


def _parsed(model: type[Model], data: object, request: str) -> Model:
    try:
        return TypeAdapter(model).validate_python(data)
    except ValidationError:
        raise GitHubError(
            catalogue.GITHUB_FAILED, f"The reply to {request} is not what GitHub describes.", RUN_AGAIN
        ) from None
