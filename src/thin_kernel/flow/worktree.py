"""The worktree of a Task or of a plan: opening it at the right commit, and taking it away when nothing is lost."""

from collections.abc import Callable
from dataclasses import replace

from thin_kernel.findings import Finding, Outcome, Refusal, blocked, catalogue
from thin_kernel.flow.context import FlowContext
from thin_kernel.git import journal, refs, remote, worktrees
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.repository import Repository
from thin_kernel.github.model import Issue, PullRequest
from thin_kernel.github.pulls import pulls_from
from thin_kernel.github.repository import delete_branch
from thin_kernel.languages.layout import disposable_in
from thin_kernel.pulls.clone import Clone


def open_worktree(context: FlowContext, slug: str, branch: str, issue: Issue) -> Repository:
    """Create or reuse a worktree.

    A branch that was pushed goes on from there. Any other begins at the tip of the default branch.
    """
    repo, tip = context.repo, context.tip
    _clear_namesake(context, slug, branch, issue)
    remote.fetch_branches(repo, branch)
    pushed = remote.remote_commit(repo, branch)
    worktrees.exclude(repo, "/.worktree/")
    inside = worktrees.attach(repo, context.worktree(slug), branch, pushed or tip)
    if pushed and is_ancestor(inside, "HEAD", pushed):
        journal.merge(inside, pushed, "--quiet", "--ff-only")  # git declines where a file is in the way
    elif not pushed and is_ancestor(inside, "HEAD", tip):
        journal.merge(inside, tip, "--quiet", "--ff-only")
    return inside


def earlier_work(inside: Repository, baseline: str) -> tuple[Finding, ...]:
    """Note the commits that a branch had before its first start."""
    if refs.resolve(inside, "HEAD") == baseline:
        return ()
    message = f"Its branch has commits from before, which `git log {baseline[:12]}..` lists."
    return (Finding(catalogue.BRANCH_REUSED, Outcome.NOTE, message, "Build on them, or undo them with `git revert`."),)


def clone_in(context: FlowContext, slug: str, branch: str) -> Clone | None:
    """Give the clone as seen from a worktree, or None when the worktree is missing or only half made."""
    path = context.worktree(slug)
    journal.recover(context.repo)
    found = worktrees.find(context.repo, path)
    if not (found and worktrees.is_ready(context.repo, path)):
        return None
    worktrees.refuse_other_branch(found, branch)
    return replace(context.clone, repo=replace(context.repo, root=path, bare=False))


def retire(context: FlowContext, slug: str, branch: str, pull: PullRequest | None, confirm: Callable[[], None]) -> None:
    """Remove a worktree and its merged branch.

    If some commits have not merged, `confirm` is called, and raises unless a person agrees.
    """
    repo, path = context.repo, context.worktree(slug)
    journal.recover(repo)  # A killed run may have deleted the branch, and still have left a lock.
    commit = refs.find_commit(repo, f"refs/heads/{branch}")
    has_merged = bool(pull and pull.merged_at and (commit is None or _merged_with(context, commit, pull)))
    if context.has_worktree(slug, branch):
        if not has_merged:
            confirm()
            _keep(context, branch, commit)
        worktrees.remove(repo, path, branch, disposable_in(path))
    if has_merged and commit:
        worktrees.delete_branch(repo, branch, commit)


def tidying(work: Callable[[], None], again: str) -> tuple[Finding, ...]:
    """Clean up, and return a refusal as a finding, so that it does not hide what was done.

    The issue is closed by now, so the remedy names the command with its number.
    """
    try:
        work()
    except Refusal as refusal:
        return (replace(refusal.finding, next=f"{refusal.finding.next} The command to run again is `{again}`."),)
    return ()


def _merged_with(context: FlowContext, commit: str, pull: PullRequest) -> bool:
    """Say whether a commit has merged, by the pull request's head. After a squash, git alone cannot tell."""
    if commit != pull.head.sha:
        remote.fetch_pull(context.repo, pull.number)
    return is_ancestor(context.repo, commit, pull.head.sha) or is_ancestor(context.repo, commit, context.tip)


def _keep(context: FlowContext, branch: str, commit: str | None) -> None:
    """Push a commit that origin lacks. A branch of the same name there is not enough."""
    if commit is None or is_ancestor(context.repo, commit, context.tip):
        return
    remote.fetch_branches(context.repo, branch)
    pushed = remote.remote_commit(context.repo, branch)
    if pushed and not is_ancestor(context.repo, commit, pushed) and not is_ancestor(context.repo, pushed, commit):
        message = f"The worktree is kept: {branch} and origin's copy each have commits that the other lacks."
        raise blocked(catalogue.NOT_PUSHED, message, "Run `kernel sync` in the worktree, then this again.")
    if not (pushed and is_ancestor(context.repo, commit, pushed)):
        remote.push(context.repo, commit, branch)


def _clear_namesake(context: FlowContext, slug: str, branch: str, issue: Issue) -> None:
    """Remove the branch that an earlier, merged issue with this title left. Its pull request keeps those commits."""
    client = context.client
    for pull in pulls_from(client, client.access.name, branch, "all"):
        if pull.number < issue.number and pull.merged_at:
            if refs.find_commit(context.repo, f"refs/heads/{branch}") == pull.head.sha:
                retire(context, slug, branch, pull, lambda: None)
            if remote.remote_commit(context.repo, branch) == pull.head.sha:
                delete_branch(client, branch)
