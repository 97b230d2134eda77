"""The release PR: one is open at a time, and what people write in it stays."""

import re
import time

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import close_pull, edit_pull_body, edit_pull_title, open_pull
from thin_kernel.github.runs import runs_at
from thin_kernel.records.release import release_title
from thin_kernel.release.branch import ReleaseDraft
from thin_kernel.release.context import ReleaseContext, has_workflow_token
from thin_kernel.release.plan import ReleasePlan
from thin_kernel.release.preflight import PULLS_FORBIDDEN
from thin_kernel.render.release import proposal_facts
from thin_kernel.render.text import code, prose

HELD_RUN_WAITS = (2, 3, 5)
_START, _END = "<!-- thin-kernel:release -->", "<!-- /thin-kernel:release -->"
_CALLED_OUT = (
    catalogue.RELEASE_LOWER_VERSION,
    catalogue.RELEASE_OUT_OF_STEP,
    catalogue.RELEASE_OTHER_TAGS,
    catalogue.RELEASE_API_BREAK,
    catalogue.RELEASE_GO_MODULE_PATH,
    catalogue.RELEASE_SQUASHED_BREAK,
    catalogue.RELEASE_UNCHECKED,
    catalogue.RELEASE_VERSION_LEFT_BEHIND,
    catalogue.RELEASE_VERSION_COMPUTED,
    catalogue.RELEASE_RANGE_OUTGROWN,
)
_MOST_ANSWERS = 50
_LONGEST_TEXT = 300
_LONGEST_DESCRIPTION = 55_000
_STEPS = """\
1. Let CI run and pass. If its runs wait for approval, allow them.
2. Read the notes in the changelog, and edit them on this branch as you like. Change nothing else here.
3. Approve this pull request, then merge it yourself.

The kernel then verifies the merged commit, tags it and follows the release workflow. If anything else lands first, \
dispatch the release again: it refreshes this one, and keeps your edits."""


def keep_pull(context: ReleaseContext, draft: ReleaseDraft, branch: str, others: list[PullRequest]) -> PullRequest:
    """Open or update the release PR.

    `others` are the open release PRs, and those for another version are then closed.
    """
    client, title = context.client, release_title(draft.records)
    described = "\n\n".join(_description(plan, context.profile.version_bump_rule) for plan in draft.plans)
    ours = f"{_START}\n{described[:_LONGEST_DESCRIPTION]}\n\n{_STEPS}\n{_END}"
    pull = next((each for each in others if each.head.ref == branch), None)
    if pull is None:
        pull = _open(context, branch, title, ours)
    elif (body := re.sub(rf"(?s){_START}.*{_END}", lambda _: ours, pull.body or "")) != (pull.body or ""):
        edit_pull_body(client, pull, body)
    if pull.title != title and pull.title.startswith("chore(release): "):  # the packages' branch keeps its name
        edit_pull_title(client, pull, title)
    for other in others:
        if other.number != pull.number:
            body = f"Replaced by #{pull.number}.\n\n{other.body or ''}"[:65_536]
            close_pull(client, other, body=body)
    return pull


def held_runs(context: ReleaseContext, head: str, *, just_pushed: bool) -> list[str]:
    """Find the runs that are held.

    The runs that GITHUB_TOKEN starts on a pull request wait for a writer's click. They take a moment to appear.
    """
    for seconds in (0, *(HELD_RUN_WAITS if just_pushed and has_workflow_token() else ())):
        time.sleep(seconds)
        if runs := runs_at(context.client, head):
            return [run.html_url for run in runs if run.is_held]
    return []


def _open(context: ReleaseContext, branch: str, title: str, body: str) -> PullRequest:
    try:
        return open_pull(context.client, branch, context.base, title=title, body=body)
    except GitHubError as error:
        if error.status == 403 and "not permitted to create" in error.explanation:
            raise Refusal(PULLS_FORBIDDEN) from None
        raise


def _description(plan: ReleasePlan, rule: str | None) -> str:
    parts = [f"> [!WARNING]\n> {prose(each.message)}" for each in plan.findings if each.id in _CALLED_OUT]
    facts = [*proposal_facts(plan.proposal, plan.package), *([("The project's rule", rule)] if rule else [])]
    parts.append("\n".join(f"- **{label}:** {prose(text[:_LONGEST_TEXT])}" for label, text in facts))
    if answered := [change for change in plan.changes.listed if change.sha in plan.changes.answers]:
        rows = (
            f"- {change.sha} as {plan.changes.answers[change.sha]}: {code(change.subject[:_LONGEST_TEXT])}"
            for change in answered[:_MOST_ANSWERS]
        )
        parts += [f"A person classified {len(answered):,}, and the release commit keeps each answer:", "\n".join(rows)]
    return "\n\n".join(parts)


def waits_for_a_person(pull: PullRequest, held: list[str]) -> Finding:
    allow = f"allow its {len(held)} held runs, " if held else ""
    remedy = f"Stop and tell a person: they {allow}wait for CI, approve {pull.html_url} and merge it."
    return Finding(catalogue.RELEASE_APPROVAL, Outcome.WAITING, f"The release PR is #{pull.number}.", remedy)
