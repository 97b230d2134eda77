"""Which agent drives which Flow, in this clone."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.git.local import local_folder, locked, replace_file
from thin_kernel.git.repository import Repository

_FILE, _VERSION = "drivers.json", 1


@dataclass(frozen=True)
class Lease:
    """A lease says which agent drives a Flow.

    `answer` is the last comment that allowed a takeover, which is not to serve twice.
    """

    agent: str | None
    answer: int = 0


def leases(repo: Repository) -> dict[int, Lease]:
    path = local_folder(repo) / _FILE
    if not path.exists():
        return {}
    try:
        return {int(flow): Lease(**lease) for flow, lease in json.loads(path.read_bytes())["flows"].items()}
    except (ValueError, KeyError, TypeError):
        remedy = "Have a person delete it. It says only which agent drives which Flow."
        raise cannot_judge(catalogue.RECORD_UNREADABLE, f"{path} cannot be read.", remedy) from None


def driven_by(repo: Repository, agent: str | None) -> list[int]:
    return [flow for flow, lease in leases(repo).items() if agent and lease.agent == agent]


@contextmanager
def editing_leases(repo: Repository) -> Iterator[dict[int, Lease]]:
    with locked(repo, "drivers"):
        held = leases(repo)
        yield held
        stored = {"version": _VERSION, "flows": {flow: asdict(lease) for flow, lease in held.items()}}
        replace_file(local_folder(repo) / _FILE, json.dumps(stored).encode())
