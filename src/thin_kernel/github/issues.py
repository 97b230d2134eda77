"""Issues. They are listed and never searched for, since search lags."""

from collections.abc import Sequence

from thin_kernel.github.client import Client
from thin_kernel.github.model import Issue


def labelled(client: Client, label: str, state: str = "all") -> list[Issue]:
    """Newest first."""
    return [Issue(**each) for each in client.every("issues", labels=label, state=state) if "pull_request" not in each]


def open_issue(client: Client, title: str, body: str, labels: Sequence[str]) -> Issue:
    return Issue(**client.send("POST", "issues", title=title, body=body, labels=list(labels)))
