"""Bringing a branch up to date by a merge, which keeps its approvals where a rebase would void them."""

from thin_kernel.findings import blocked, cannot_judge, catalogue, listed
from thin_kernel.git import journal, refs, remote
from thin_kernel.git.merges import bridge, is_ancestor, own_commits
from thin_kernel.git.repository import Repository
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import pulls_holding, retarget_pull
from thin_kernel.pulls.clone import Clone
from thin_kernel.pulls.stack import MOST_LAYERS, stack_under
from thin_kernel.results.pulls import SyncResult


def sync(clone: Clone, *, base: str | None) -> SyncResult:
    repo, branch = clone.repo, clone.work_branch()
    journal.recover(repo)
    _refuse_conflicts(repo)
    if changed := repo.records("diff", "--name-only", "-z", "HEAD"):
        message = f"A merge could mix with what is not committed: {listed(changed)}."
        raise blocked(catalogue.UNCOMMITTED_CHANGES, message, "Commit it, then run `kernel sync`.")
    pull = clone.pull_of(branch)
    base = base.removeprefix("origin/") if base else _living_base(clone, pull)
    remote.fetch_branches(repo, base, branch)
    tip = refs.resolve(repo, f"origin/{base}")
    remote.refuse_if_rewritten(repo, branch)
    before = refs.resolve(repo, "HEAD")
    if remote.remote_commit(repo, branch):
        _merge(repo, f"refs/remotes/origin/{branch}", f"origin/{branch}")
    if not is_ancestor(repo, tip, "HEAD"):
        _take_in_landed_parents(clone, branch, tip)
        _merge(repo, f"refs/remotes/origin/{base}", f"origin/{base}")
    head = refs.resolve(repo, "HEAD")
    remote.push(repo, head, branch)
    remote.track(repo, branch)
    if pull and pull.base.ref != base:
        retarget_pull(clone.client, pull, base)
    return SyncResult(branch=branch, head=head, updated=head != before)


def _living_base(clone: Clone, pull: PullRequest | None) -> str:
    """Give the pull request's base or, if that has merged, the branch in which it has ended up."""
    for _ in range(MOST_LAYERS):
        if not (pull and (parent := stack_under(clone.client, pull).merged_parent)):
            break
        pull = parent
    return pull.base.ref if pull else clone.default_branch


def _take_in_landed_parents(clone: Clone, branch: str, tip: str) -> None:
    """Merge in each pull request that the branch was built on, and that the base has since squashed or rebased."""
    repo, parents = clone.repo, _merged_parents(clone, tip)
    while parents:  # the nearest first, since it has often taken in those under it
        parent = parents.pop()
        squash = parent.merge_commit_sha or ""
        has_landed = any(is_ancestor(repo, squash, each) for each in (tip, *(lower.head.sha for lower in parents)))
        if has_landed and not is_ancestor(repo, squash, "HEAD"):
            joined = bridge(repo, parent.head.sha, squash, f"Record that #{parent.number} has merged")
            _merge(repo, joined, f"#{parent.number}", "-m", f"Merge #{parent.number}, as it was merged, into {branch}")


def _merged_parents(clone: Clone, tip: str) -> list[PullRequest]:
    """List the merged pull requests whose commits lie under the branch's own, the lowest first."""
    parents: list[PullRequest] = []
    commits = [commit.sha for commit in own_commits(clone.repo, tip, refs.resolve(clone.repo, "HEAD"))]
    while commits and len(parents) < MOST_LAYERS:
        merged = (pull for pull in pulls_holding(clone.client, commits[0]) if pull.merged_at and pull not in parents)
        if (parent := min(merged, key=lambda pull: pull.number, default=None)) is None:
            break
        remote.fetch_pull(clone.repo, parent.number)
        held = set(clone.repo.text("rev-list", f"{tip}..{parent.head.sha}").split())
        parents.append(parent)
        commits = [sha for sha in commits if sha not in held]
    return parents


def _merge(repo: Repository, commit: str, name: str, *options: str) -> None:
    done = journal.merge(repo, commit, "--ff", "--no-edit", *options, hooks=True)
    if done.returncode:
        _refuse_conflicts(repo)
        said = (done.stdout + done.stderr).decode(errors="replace")
        raise cannot_judge(catalogue.GIT_FAILED, f"{name} could not be merged.", "Mend what git reports.", output=said)


def _refuse_conflicts(repo: Repository) -> None:
    if paths := repo.records("diff", "--name-only", "-z", "--diff-filter=U"):
        remedy = "Resolve them, commit, and run `kernel sync` again. `git merge --abort` goes back."
        raise blocked(catalogue.SYNC_CONFLICT, f"Conflicts in {listed(paths)}.", remedy, path=paths[0])
