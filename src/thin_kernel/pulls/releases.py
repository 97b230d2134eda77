"""What an open release PR means for the judge and for merging."""

from functools import partial

from thin_kernel.gate.release import is_release_branch
from thin_kernel.github.client import Client
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import get_activity, may_write, open_pulls
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.tags import BRANCH_PREFIX
from thin_kernel.pulls.consent import read_consent
from thin_kernel.pulls.judgement import branch_of


def is_on_release_branch(pull: PullRequest) -> bool:
    return pull.head.ref.startswith(BRANCH_PREFIX) and not pull.from_fork


def is_release(pull: PullRequest, profile: Profile) -> bool:
    return is_release_branch(branch_of(pull), profile)


def approved_release(client: Client, base: str, profile: Profile) -> PullRequest | None:
    """Hold a merge back while an approved release PR is open, since any merge would void that approval."""
    for pull in open_pulls(client):
        if pull.base.ref == base and is_release(pull, profile):
            activity = get_activity(client, pull)
            if read_consent(activity, [pull.head.sha], profile.solo_maintainer, partial(may_write, client)).approvers:
                return pull
    return None
