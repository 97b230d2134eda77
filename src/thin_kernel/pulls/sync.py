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
    pull = None if base else clone.pull_of(branch)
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
        if not (pull and (stack := stack_under(clone.client, pull)).dead_end):
            break
        pull = stack.merged
    return pull.base.ref if pull else clone.default_branch


def _take_in_landed_parents(clone: Clone, branch: str, tip: str) -> None:
    """Merge in each pull request that the branch was built on, and that the base has since squashed or rebased."""
    repo = clone.repo
    for _ in range(MOST_LAYERS):
        oldest = next(iter(own_commits(repo, tip, refs.resolve(repo, "HEAD"))), None)
        holders = pulls_holding(clone.client, oldest.sha) if oldest else []
        landed = (
            (pull, squash)
            for pull in holders
            if pull.merged_at and (squash := pull.merge_commit_sha) and _is_new_in(repo, squash, tip)
        )
        if not (found := next(landed, None)):
            return
        parent, squash = found
        remote.fetch_pull(repo, parent.number)
        joined = bridge(repo, parent.head.sha, squash, f"Record that #{parent.number} has merged")
        _merge(repo, joined, f"#{parent.number}", "-m", f"Merge #{parent.number}, as it was merged, into {branch}")


def _is_new_in(repo: Repository, commit: str, tip: str) -> bool:
    return is_ancestor(repo, commit, tip) and not is_ancestor(repo, commit, "HEAD")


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
