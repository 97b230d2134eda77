"""The ruleset that makes the kernel's status required."""

import re
from typing import Any

from thin_kernel.findings import waiting
from thin_kernel.github.checks import protection, statuses
from thin_kernel.github.client import Client
from thin_kernel.github.model import status_context
from thin_kernel.github.pulls import recent_pulls
from thin_kernel.github.runs import get_run
from thin_kernel.setup.callers import JUDGE_PATH

_ACTIONS_APP = 15368  # on github.com; each Enterprise Server has its own number
_SEARCHED_PULLS = 20
_REVIEWS = {
    "required_approving_review_count": 0,
    "dismiss_stale_reviews_on_push": False,
    "require_code_owner_review": False,
    "require_last_push_approval": False,
    "required_review_thread_resolution": False,
}


def ruleset(default_branch: str, server: str | None) -> dict[str, Any]:
    """It asks for no review and no up-to-date branch: the kernel decides when a change needs either."""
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


def apply_ruleset(client: Client, default_branch: str) -> None:
    """Requiring a status that nothing posts would lock the repository."""
    if status_context(default_branch) in protection(client, default_branch).required:
        return
    if not _judge_has_posted(client, default_branch):
        message = f"The judge has not yet posted from {default_branch}, so its status is not required yet."
        remedy = "Merge the set-up, open any pull request, wait for its status, then run this again."
        raise waiting("ruleset-too-early", message, remedy)
    client.send("POST", "rulesets", **ruleset(default_branch, client.access.server))


def _judge_has_posted(client: Client, default_branch: str) -> bool:
    for pull in recent_pulls(client, _SEARCHED_PULLS):
        for status in statuses(client, pull.head.sha) if pull.base.ref == default_branch else ():
            link = re.fullmatch(r".*/actions/runs/(\d+)", status.target_url or "")
            if status.context == pull.status_context and link:
                run = get_run(client, int(link[1]))
                if run.path.partition("@")[0] == JUDGE_PATH and run.head_branch == default_branch:
                    return True
    return False
