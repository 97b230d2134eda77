"""The ruleset that makes the kernel's status required, as GitHub's API takes it."""

from typing import Any

from thin_kernel.github import rest
from thin_kernel.github.client import Client
from thin_kernel.github.model import status_context

_ACTIONS_APP = 15368  # on github.com; each Enterprise Server has its own number
_REVIEWS = {
    "required_approving_review_count": 0,
    "dismiss_stale_reviews_on_push": False,
    "require_code_owner_review": False,
    "require_last_push_approval": False,
    "required_review_thread_resolution": False,
}


def ruleset(default_branch: str, server: str | None) -> dict[str, Any]:
    """Build the ruleset. It asks for no review and no up-to-date branch: the kernel decides on both."""
    check = {"context": status_context(default_branch)} | (
        {"integration_id": _ACTIONS_APP} if server == "https://github.com" else {}
    )
    checks = {"strict_required_status_checks_policy": False, "required_status_checks": [check]}
    return {
        "name": "Thin Kernel",
        "target": "branch",
        "enforcement": "active",
        "conditions": {"ref_name": {"include": [f"refs/heads/{default_branch}"], "exclude": []}},
        "rules": [
            {"type": "deletion"},
            {"type": "non_fast_forward"},
            {"type": "pull_request", "parameters": _REVIEWS},
            {"type": "required_status_checks", "parameters": checks},
        ],
    }


def create_ruleset(client: Client, default_branch: str) -> None:
    rest.write(client, "POST", "rulesets", **ruleset(default_branch, client.access.server))
