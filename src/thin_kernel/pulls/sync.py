"""Bringing a branch up to date by a merge, which keeps its approvals where a rebase would void them."""

from thin_kernel.findings import blocked, cannot_judge, catalogue, listed
from thin_kernel.git import journal, refs, remote
from thin_kernel.git.repository import Repository
from thin_kernel.pulls.clone import Clone
from thin_kernel.results.pulls import SyncResult


def sync(clone: Clone, *, base: str | None) -> SyncResult:
    repo, branch = clone.repo, clone.work_branch()
    journal.recover(repo)
    _refuse_conflicts(repo)
    if changed := repo.records("diff", "--name-only", "-z", "HEAD"):
        message = f"A merge could mix with what is not committed: {listed(changed)}."
        raise blocked(catalogue.UNCOMMITTED_CHANGES, message, "Commit it, then run `kernel sync`.")
    if base is None:
        base = pull.base.ref if (pull := clone.pull_of(branch)) else clone.default_branch
    base = base.removeprefix("origin/")
    remote.fetch_branches(repo, base, branch)
    refs.resolve(repo, f"origin/{base}")
    remote.refuse_if_rewritten(repo, branch)
    before = refs.resolve(repo, "HEAD")
    for name in (branch, base) if remote.remote_commit(repo, branch) else (base,):
        done = journal.merge(repo, f"refs/remotes/origin/{name}", "--ff", "--no-edit", hooks=True)
        if done.returncode:
            _refuse_conflicts(repo)
            said = (done.stdout + done.stderr).decode(errors="replace")
            raise cannot_judge(
                catalogue.GIT_FAILED, f"origin/{name} could not be merged.", "Mend what git reports.", output=said
            )
    head = refs.resolve(repo, "HEAD")
    remote.push(repo, head, branch)
    remote.track(repo, branch)
    return SyncResult(branch=branch, head=head, updated=head != before)


def _refuse_conflicts(repo: Repository) -> None:
    if paths := repo.records("diff", "--name-only", "-z", "--diff-filter=U"):
        remedy = "Resolve them, commit, and run `kernel sync` again. `git merge --abort` goes back."
        raise blocked(catalogue.SYNC_CONFLICT, f"Conflicts in {listed(paths)}.", remedy, path=paths[0])
