"""From the names that people give to commits."""

from thin_kernel.findings import cannot_judge, catalogue, listed
from thin_kernel.git.repository import Repository

_USUAL_DEFAULTS = (("main", "master"), ("trunk",), ("develop",))
_DEEPEN = "This clone is shallow. Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`."


def find_commit(repo: Repository, ref: str) -> str | None:
    return repo.peel(ref, "commit")


def resolve(repo: Repository, ref: str) -> str:
    """Find the commit that a ref names. A branch that only the remote has needs no `origin/`."""
    commit = find_commit(repo, ref) or (ref != "HEAD" and find_commit(repo, f"refs/remotes/origin/{ref}"))
    if commit:
        return commit
    if ref == "HEAD":
        raise cannot_judge(catalogue.UNKNOWN_REF, "The current branch has no commit yet.", "Commit your work first.")
    remedy = _DEEPEN if is_shallow(repo) else "Check its spelling, or run `git fetch`."
    raise cannot_judge(catalogue.UNKNOWN_REF, f"No branch, tag or commit is called '{ref}'.", remedy)


def merge_base(repo: Repository, base: str, head: str) -> str:
    if found := repo.answer("merge-base", base, head):
        return found
    remedy = _DEEPEN if is_shallow(repo) else "Name the branch that this work started from with --base."
    raise cannot_judge(
        catalogue.NO_MERGE_BASE, f"The base ({base[:12]}) and head ({head[:12]}) share no history.", remedy
    )


def is_shallow(repo: Repository) -> bool:
    return repo.text("rev-parse", "--is-shallow-repository") == "true"


def default_branch(repo: Repository) -> str:
    """Find the default branch's ref. The remote's copy is preferred, since the local one may lag."""
    remotes = repo.text("remote").split()
    prefixes = [f"refs/remotes/{remote}/" for remote in (["origin"] if "origin" in remotes else remotes)]
    for prefix in prefixes:
        declared = repo.answer("symbolic-ref", "--quiet", f"{prefix}HEAD")
        if declared and find_commit(repo, declared):
            return declared
    refs = set(repo.text("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").split("\n"))
    configured = repo.answer("config", "init.defaultBranch")
    remedy = "Name it with --base, or run `git remote set-head origin --auto`."
    for names in (*_USUAL_DEFAULTS, (configured,)):
        for prefix in (*prefixes, "refs/heads/"):
            found = [f"{prefix}{name}" for name in names if f"{prefix}{name}" in refs]
            if len(found) > 1:
                message = f"The default branch could be any of {listed(map(short_name, found))}."
                raise cannot_judge(catalogue.UNKNOWN_BASE, message, remedy)
            if found:
                return found[0]
    resolve(repo, "HEAD")
    message = "Nothing in this repository says which branch is the default."
    raise cannot_judge(catalogue.UNKNOWN_BASE, message, _DEEPEN if is_shallow(repo) else remedy)


def branch_of(repo: Repository, ref: str) -> str | None:
    """Give the branch that a ref names. The result is None for a detached head, a tag or a commit id."""
    for spelling in (ref, f"refs/remotes/origin/{ref}"):
        full = repo.answer("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", spelling)
        if full is not None:
            return short_name(full) if full.startswith(("refs/heads/", "refs/remotes/")) else None
    return None


def short_name(ref: str) -> str:
    """Give a branch's name, without `refs/heads/` or its remote."""
    return ref.split("/", 3)[3] if ref.startswith("refs/remotes/") else ref.removeprefix("refs/heads/")
