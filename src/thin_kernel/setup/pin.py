"""Which copy of the kernel the callers use."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from thin_kernel.findings import Refusal, cannot_judge, catalogue
from thin_kernel.git import refs
from thin_kernel.git.remote import origin_url
from thin_kernel.git.repository import Repository
from thin_kernel.github.access import parse_remote
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.repository import commit_of

_USES = re.compile(r"([\w.-]+/[\w.-]+)@([\w./+-]+)")
_IN_A_CALLER = re.compile(
    r"""uses: +["']?([\w.-]+/[\w.-]+)/\.github/workflows/judge\.yml@([^\s"']+)["']?(?: # (\S+))?"""
)


@dataclass(frozen=True)
class Pin:
    """A pin names one copy of the kernel. `label` is the tag or branch that `ref` was looked up from."""

    repository: str
    ref: str
    label: str | None = None

    @property
    def is_commit(self) -> bool:
        return bool(re.fullmatch("[0-9a-f]{40}", self.ref))

    def of(self, path: str) -> str:
        return f"{self.repository}/{path}@{self.ref}" + (f" # {self.label}" if self.label else "")

    def moved_to(self, other: "Pin", workflow: str) -> str:
        """Turn a workflow's uses of this repository, at any ref, to the other copy. All other bytes stay."""
        mine = rf"""(uses: +)["']?{re.escape(self.repository)}/(\S+)@[^\s"']+["']?(?: # \S+)?"""
        return re.sub(mine, lambda found: found[1] + other.of(found[2]), workflow)


def pin_in(caller: str) -> Pin | None:
    return Pin(*found.groups()) if (found := _IN_A_CALLER.search(caller)) else None


def pin_for(uses: str, client: Client | None) -> Pin:
    """Pin the commit that the ref names now, or the ref itself when there is no GitHub to ask."""
    found = _USES.fullmatch(uses)
    if not found:
        raise cannot_judge(catalogue.USAGE, f"'{uses}' is not OWNER/REPO@REF.", "Correct --uses.")
    pin = Pin(found[1], found[2])
    if pin.is_commit or client is None:
        return pin
    try:
        return Pin(pin.repository, commit_of(client, pin.repository, pin.ref), pin.ref)
    except GitHubError as error:
        if error.status in (404, 422):
            raise cannot_judge(catalogue.UNKNOWN_REF, f"GitHub knows no {uses}.", "Correct --uses.") from None
        raise


def own_origin() -> Pin:
    """Say where this kernel came from: the git URL that it was installed from, or the clone that it runs in."""
    with suppress(metadata.PackageNotFoundError):
        source = json.loads(metadata.distribution("thin-kernel").read_text("direct_url.json") or "{}")
        if "vcs_info" in source and (place := parse_remote(source["url"])):
            return Pin(place[1], source["vcs_info"]["commit_id"])
    root = Path(__file__).parents[3]
    if (root / "actions/judge").is_dir():
        with suppress(Refusal):
            clone = Repository(root)
            if place := parse_remote(origin_url(clone) or ""):
                return Pin(place[1], refs.resolve(clone, refs.default_branch(clone)))
    message = "This kernel does not know which GitHub repository it came from, and the workflows must name it."
    raise cannot_judge(catalogue.USAGE, message, "Pass --uses OWNER/thin-kernel@REF.")
