"""`kernel setup`: from a repository to one that the kernel gates."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from thin_kernel.findings import Finding, Outcome, Refusal, catalogue, listed
from thin_kernel.gate.replay import profile_for_risk
from thin_kernel.git import fresh, refs, remote
from thin_kernel.git.files import finish_replacing, replace_files
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.github.errors import GitHubError
from thin_kernel.github.model import PullRequest
from thin_kernel.github.pulls import open_pulls, recent_pulls, writers
from thin_kernel.github.rulesets import ruleset
from thin_kernel.profile.block import parse_block
from thin_kernel.profile.lines import PROFILE_PATH
from thin_kernel.pulls.clone import Clone
from thin_kernel.results.setup import SetupResult
from thin_kernel.setup.callers import JUDGE_PATH
from thin_kernel.setup.pin import pin_for
from thin_kernel.setup.plan import Project, SetupPlan, plan_setup
from thin_kernel.setup.ruleset import apply_ruleset

BRANCH = "chore/adopt-thin-kernel"
_TITLE = "chore: gate pull requests with Thin Kernel"
_BODY = (
    "This adds the Project Profile, and the workflows that judge pull requests. It is for a person to read and merge."
    "\n\nOnce the judge has posted on a later pull request, `kernel setup --apply-ruleset` makes its status required."
)
_UPGRADE_BODY = "This updates the workflows that call Thin Kernel. It is for a person to read, approve and merge."
_RECENT = 50
_REPLAYED = 20


@dataclass(frozen=True)
class Options:
    uses: str | None
    auto_merge: bool
    as_pull_request: bool
    apply_ruleset: bool


def set_up(folder: Path, options: Options, confirm: Callable[[SetupPlan], bool]) -> SetupResult:
    clone, notes = _reach_github(folder, needed=options.as_pull_request or options.apply_ruleset)
    repo = clone.repo if clone else Repository.open(folder)
    default = clone.default_branch if clone else refs.short_name(refs.default_branch(repo))
    result = SetupResult(files=[], ruleset=ruleset(default, clone.client.access.server if clone else None))
    if clone and options.apply_ruleset:
        apply_ruleset(clone)
        return replace(result, ruleset_applied=True)
    if options.as_pull_request:
        remote.fetch_branches(repo, default)
    start = refs.resolve(repo, f"refs/remotes/origin/{default}" if options.as_pull_request else "HEAD")
    tree = Tree.of(repo, start)
    finished = [] if options.as_pull_request else finish_replacing(repo)

    def on_disk(path: str) -> bytes:
        return (repo.root / path).read_bytes() if (repo.root / path).exists() else b""

    read = tree.read if options.as_pull_request else on_disk
    project = Project(tree, read, default, _recent_branches(repo, clone), _only_writer(clone) if clone else None)
    client = clone.client if clone else None
    pin = pin_for(options.uses, client) if options.uses else None
    plan = plan_setup(project, pin, auto_merge=options.auto_merge, for_review=options.as_pull_request)
    result = replace(result, findings=(*notes, *plan.notes, *_suggestions(repo, start, read)), profile=plan.profile)
    if plan.files and not confirm(plan):
        message = f"Nothing was written, since the Profile is not confirmed. It would write {listed(plan.files)}."
        unconfirmed = Finding(
            catalogue.SETUP_UNCONFIRMED, Outcome.WAITING, message, "Have a person read it, then pass --yes."
        )
        return result.with_findings(unconfirmed)
    result = replace(result, files=list(dict.fromkeys([*finished, *plan.files])))
    if not (clone and options.as_pull_request):
        replace_files(repo, plan.files)
    elif plan.files:
        if earlier := _open_setup_pull(clone):  # it stays as people left it
            return replace(result, url=earlier.html_url, files=[])
        return replace(result, url=_open_pull(clone, start, plan).html_url)
    return result


def _suggestions(repo: Repository, tip: str, read: Callable[[str], bytes]) -> Iterator[Finding]:
    """Offer the exemptions that recent commits call for. They are a person's consent, so they are never written."""
    suggested = profile_for_risk(repo, tip, parse_block(read(PROFILE_PATH), PROFILE_PATH), _REPLAYED)
    for line in suggested.lines if suggested else ():
        commits = listed(sha[:9] for sha in line.commits)
        message = f"Of the last {_REPLAYED} commits, these would have waited, but not with this line: {commits}."
        remedy = "Add what you agree with to the Profile. `kernel replay` also runs the tests, and suggests more."
        text = f"- {line.key}: {line.value}"
        yield Finding(catalogue.SETUP_SUGGESTED_PROFILE, Outcome.NOTE, message, remedy, PROFILE_PATH, output=text)


def _reach_github(folder: Path, *, needed: bool) -> tuple[Clone | None, tuple[Finding, ...]]:
    try:
        clone = Clone.open(folder)
        return (clone if clone.default_branch else None), ()
    except Refusal as refusal:
        if needed or refusal.finding.id not in (
            catalogue.NO_GITHUB_REMOTE,
            catalogue.NO_TOKEN,
            catalogue.GITHUB_UNREACHABLE,
        ):
            raise
        message = f"GitHub was not asked who may write. {refusal.finding.message}"
        remedy = "If you work alone, add `solo maintainer: <login>` to the Profile."
        return None, (Finding(catalogue.SETUP_OFFLINE, Outcome.NOTE, message, remedy),)


def _recent_branches(repo: Repository, clone: Clone | None) -> list[str]:
    options = ("--sort=-committerdate", f"--count={_RECENT}", "--format=%(refname)")
    names = [refs.short_name(ref) for ref in repo.text("for-each-ref", *options, "refs/heads", "refs/remotes").split()]
    return names + [
        pull.head.ref for pull in (recent_pulls(clone.client, _RECENT) if clone else ()) if not pull.from_fork
    ]


def _only_writer(clone: Clone) -> str | None:
    try:
        people = [user.login for user in writers(clone.client) if user.is_person]
    except GitHubError as error:
        if not error.is_denial:
            raise
        return None
    return people[0] if len(people) == 1 else None


def _open_setup_pull(clone: Clone) -> PullRequest | None:
    own = (pull for pull in open_pulls(clone.client) if not pull.from_fork)
    return next((pull for pull in own if pull.head.ref.startswith(BRANCH)), None)


def _open_pull(clone: Clone, start: str, plan: SetupPlan) -> PullRequest:
    """Open the Setup PR from a commit that is made without touching the working tree."""
    repo = clone.repo
    base = Tree.of(repo, start)
    tree = fresh.edited_tree(base, {base.target(path): ("100644", data) for path, data in plan.files.items()})
    title, body = _TITLE, _BODY
    if pin := plan.upgrade:
        what = "the judge" if list(plan.files) == [JUDGE_PATH] else "the workflows"
        title, body = f"ci: update {what} for Thin Kernel {pin.label or pin.ref[:12]}", _UPGRADE_BODY
    commit = repo.text("commit-tree", "-p", start, "-m", title, tree)
    branch = f"{BRANCH}-{commit[:7]}" if remote.remote_commit(repo, BRANCH) else BRANCH
    remote.push(repo, commit, branch)
    return clone.open_pull(branch, clone.default_branch, title=title, body=body)
