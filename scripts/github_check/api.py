"""The points that are tried by calling the kernel's own functions, with no workflow."""

from typing import Any

from scripts.github_check.scratch import Scratch
from scripts.github_check.trials import NotTried, Trial, expect
from thin_kernel.github import actions, issues, pulls, rest, teams
from thin_kernel.github.client import Client
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.merging import MergeCommit, merge_head
from thin_kernel.github.model import Issue, RepoDetails
from thin_kernel.github.overview import overviews


def _open_issues(client: Client, *titles: str) -> list[Issue]:
    return [issues.open_issue(client, title, "Opened by `scripts/check-github`.", []) for title in titles]


def sub_issues(scratch: Scratch) -> Trial:
    parent, child = _open_issues(scratch.client, "Parent", "Child")
    issues.add_sub_issue(scratch.client, parent, child)
    yield
    listed = [each.number for each in issues.sub_issues(scratch.client, parent)]
    expect(listed == [child.number], f"{parent.html_url} lists the sub-issues {listed}, not [{child.number}].")
    return f"{parent.html_url} lists its sub-issue."


def blocked_by(scratch: Scratch) -> Trial:
    client = scratch.client
    blocked, blocker = _open_issues(client, "Blocked", "Blocker")
    for change, wanted in ((issues.add_blocker, [blocker.id]), (issues.remove_blocker, [])):
        change(client, blocked, blocker)
        yield
        by_graphql = next(overviews(client, [(blocked, "none")])).blockers
        for api, found in (("REST", issues.blockers(client, blocked)), ("GraphQL", by_graphql)):
            ids = [each.id for each in found]
            expect(ids == wanted, f"{api} says that {blocked.html_url} is blocked by the ids {ids}, not {wanted}.")
    return f"A link was added to {blocked.html_url} and removed, and both REST and GraphQL showed each change."


def stacks(scratch: Scratch) -> Trial:
    client = scratch.client
    scratch.push(scratch.root, "probe/trunk")
    bottom = scratch.propose("docs/bottom-layer", "probe/trunk", scratch.root, {"bottom.md": "Bottom\n"})
    top = scratch.propose("docs/top-layer", bottom.head.ref, bottom.head.sha, {"top.md": "Top\n"})
    try:
        rest.write(client, "POST", "stacks", pull_requests=[bottom.number, top.number])
    except GitHubError as error:
        raise NotTried("Needs stacked pull requests turned on.") if error.status == 404 else error from None
    yield
    layers = [pulls.get_pull(client, each.number) for each in (bottom, top)]
    places = [each.stack and each.stack.position for each in layers]
    expect(places == [1, 2], f"{bottom.html_url} and {top.html_url} have the positions {places}, not [1, 2].")
    merge_head(client, layers[0], MergeCommit("squash", bottom.title, ""))
    yield
    merged = [bool(pulls.get_pull(client, each.number).merged_at) for each in layers]
    expect(merged == [True, False], f"After merging {bottom.html_url}, the layers' states of merging are {merged}.")
    return f"{bottom.html_url} merged as the bottom of a stack, and left {top.html_url} unmerged."


def team_members(scratch: Scratch, team: str | None, login: str | None) -> Trial:
    if not team:
        raise NotTried("Needs `--team ORG/TEAM`, a team that you are in.")
    members = teams.members_of(scratch.client, team)
    expect(members is not None, f"The token cannot see the team {team}.")
    expect((login or "").lower() in (members or ()), f"{login} is not among the members of {team}.")
    yield
    return f"{login} is among the members of {team}."


def fork_comparison(scratch: Scratch, fork: str | None) -> Trial:
    if not fork:
        raise NotTried("Needs `--fork OWNER/REPO@FULL_SHA`: any repository, and a commit that only a fork of it has.")
    client, (name, _, sha) = scratch.client, fork.partition("@")
    # `owns_ref` also says no when it cannot read, so first see that GitHub compares the commit at all.
    trunk = rest.get(client, RepoDetails, f"/repos/{name}").default_branch
    compared = rest.get(client, dict[str, Any], f"/repos/{name}/compare/{trunk}...{sha}", per_page=1)
    seen = f"GitHub compares {fork} with {trunk} as {compared['status']}."
    expect(not actions.owns_ref(client, name, sha), f"{seen} The kernel takes it for the repository's own commit.")
    shared = compared["merge_base_commit"]["sha"]
    expect(actions.owns_ref(client, name, shared), f"{seen} The kernel takes their merge base for a fork's commit.")
    yield
    return f"{seen} The kernel takes the merge base as the repository's own, and not that commit."
