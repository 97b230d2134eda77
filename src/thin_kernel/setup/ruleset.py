"""Requiring the kernel's status, once the judge has shown that it posts one."""

import re

from thin_kernel.findings import catalogue, listed, waiting
from thin_kernel.git import remote
from thin_kernel.git.trees import Tree
from thin_kernel.github.checks import protection, statuses
from thin_kernel.github.client import Client
from thin_kernel.github.model import status_context
from thin_kernel.github.pulls import recent_pulls
from thin_kernel.github.queue import queue_of
from thin_kernel.github.rulesets import create_ruleset
from thin_kernel.github.runs import get_run
from thin_kernel.pulls.clone import Clone
from thin_kernel.setup.callers import JUDGE_PATH
from thin_kernel.setup.suite_callers import lacking_in

_SEARCHED_PULLS = 20


def apply_ruleset(clone: Clone) -> None:
    """Require the kernel's status once it has been posted.

    Requiring a status that nothing posts would lock the repository.
    """
    client, default_branch = clone.client, clone.default_branch
    if status_context(default_branch) in protection(client, default_branch).required:
        return
    if not _judge_has_posted(client, default_branch):
        message = f"The judge has not yet posted from {default_branch}, so its status is not required yet."
        remedy = "Merge the set-up, open any pull request, wait for its status, then run this again."
        raise waiting(catalogue.RULESET_TOO_EARLY, message, remedy)
    if queue_of(client, default_branch) is not None:
        remote.fetch_branches(clone.repo, default_branch)
        if lacking := lacking_in(Tree.of(clone.repo, f"refs/remotes/origin/{default_branch}")):
            message = f"Nothing would answer the merge queue of {default_branch}: the callers lack {listed(lacking)}."
            remedy = "Run `kernel setup`, merge what it writes, then run this again."
            raise waiting(catalogue.RULESET_TOO_EARLY, message, remedy)
    create_ruleset(client, default_branch)


def _judge_has_posted(client: Client, default_branch: str) -> bool:
    for pull in recent_pulls(client, _SEARCHED_PULLS):
        for status in statuses(client, pull.head.sha) if pull.base.ref == default_branch else ():
            link = re.fullmatch(r".*/actions/runs/(\d+)(?:\?.*)?", status.target_url or "")
            if status.context == pull.status_context and link:
                run = get_run(client, int(link[1]))
                if run.path.partition("@")[0] == JUDGE_PATH and run.head_branch == default_branch:
                    return True
    return False
