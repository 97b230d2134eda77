"""Fetching, merging and pushing in a user's own clone, where their hooks and configuration do apply."""

import re
import subprocess
import time

from thin_kernel.findings import blocked, cannot_judge, catalogue
from thin_kernel.git.journal import journaled, recover
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.refs import find_commit
from thin_kernel.git.repository import Repository

RETRY_WAITS = (0.25, 1.0)
_LASTING_FAULT = re.compile(
    rb"Authentication failed|Permission denied|could not read Username|[Rr]epository .*not found"
    rb"|does not appear to be a git repository|couldn't find remote ref|not our ref"
)


def origin_url(repo: Repository) -> str | None:
    return repo.answer("config", "remote.origin.url")


def fetch_branches(repo: Repository, *branches: str) -> None:
    """Fetch those of these branches that origin has, unless this clone's copy is at the same commit already."""
    recover(repo)
    lines = (line.partition("\trefs/heads/") for line in _talk(repo, "ls-remote", "--heads", "origin").split("\n"))
    heads = {name: commit for commit, _, name in lines}
    wanted = [
        f"+refs/heads/{name}:refs/remotes/origin/{name}"
        for name in branches
        if name in heads and heads[name] != find_commit(repo, f"refs/remotes/origin/{name}")
    ]
    if wanted:
        fetching = journaled(repo, *(f"refs/remotes/origin/{name}" for name in branches))
        _talk(fetching, "fetch", "--quiet", "--no-recurse-submodules", "origin", *wanted)


def fetch_pull(repo: Repository, number: int) -> None:
    """Fetch a pull request's commits, which GitHub keeps after the branch is gone."""
    _talk(repo, "fetch", "--quiet", "--no-recurse-submodules", "origin", f"refs/pull/{number}/head")


def remote_commit(repo: Repository, branch: str) -> str | None:
    return _talk(repo, "ls-remote", "origin", f"refs/heads/{branch}").partition("\t")[0] or None


def push(repo: Repository, commit: str, branch: str) -> None:
    """Push a branch, never by force."""
    pushing = journaled(repo, f"refs/remotes/origin/{branch}")
    done = pushing.attempt("push", "--quiet", "origin", f"{commit}:refs/heads/{branch}", hooks=True)
    said = done.stderr.decode(errors="replace")
    if "non-fast-forward" in said or "fetch first" in said:
        refuse_if_rewritten(repo, branch)
        message = f"origin's {branch} has commits that yours lacks."
        raise blocked(catalogue.PUSH_REJECTED, message, "Run `kernel sync`, then this again.")
    if done.returncode:
        raise cannot_judge(
            catalogue.PUSH_FAILED, f"{branch} could not be pushed.", "Mend what git reports.", output=said
        )


def refuse_if_rewritten(repo: Repository, branch: str) -> None:
    """Refuse after an amend or a rebase, when merging the remote branch would bring back what was taken out."""
    theirs = remote_commit(repo, branch)
    once_ours = (repo.answer("log", "--walk-reflogs", "--format=%H", f"refs/heads/{branch}", "--") or "").split()
    if theirs in once_ours and not is_ancestor(repo, theirs, f"refs/heads/{branch}"):
        message = f"{branch} was rewritten after it was pushed, and the kernel never pushes by force."
        remedy = "Run `git push --force-with-lease`, which voids any approval, then this again."
        raise blocked(catalogue.PUSH_REJECTED, message, remedy)


def track(repo: Repository, branch: str) -> None:
    journaled(repo, "config").run("config", f"branch.{branch}.remote", "origin")
    journaled(repo, "config").run("config", f"branch.{branch}.merge", f"refs/heads/{branch}")


def attempt_read(repo: Repository, *args: str) -> subprocess.CompletedProcess[bytes]:
    """Run a git command that only reads from a remote, and repeat it after a fault that may pass."""
    done = repo.attempt(*args)
    for seconds in RETRY_WAITS:
        if not done.returncode or _LASTING_FAULT.search(done.stderr):
            break
        time.sleep(seconds)
        done = repo.attempt(*args)
    return done


def _talk(repo: Repository, *args: str) -> str:
    done = attempt_read(repo, *args)
    if done.returncode:
        remedy = "Check that `git fetch origin` works."
        raise cannot_judge(
            catalogue.FETCH_FAILED, "origin cannot be read.", remedy, output=done.stderr.decode(errors="replace")
        )
    return done.stdout.decode(errors="replace")
