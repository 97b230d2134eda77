"""`kernel release notes`: the proposed release's notes, from git alone, and on request in the working tree."""

from datetime import UTC, datetime

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.gate.changelogs import changelog_of
from thin_kernel.git.files import finish_replacing, replace_files
from thin_kernel.git.remote import origin_url
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.github.access import parse_remote
from thin_kernel.release.changelog_edits import with_notes
from thin_kernel.release.plan import Choices, ReleasePlan
from thin_kernel.release.planning import findings_of, plan_all, source_in_clone
from thin_kernel.results.release import ReleaseNotesResult
from thin_kernel.syntax.changelog import Changelog


def preview(repo: Repository, head: str | None, choices: Choices, *, write: bool) -> ReleaseNotesResult:
    """Give the proposed notes. `write` puts them in the working tree's changelogs, and keeps uncommitted edits."""
    source, remarks = source_in_clone(repo, head)
    plans = plan_all(source, choices)
    findings, proposed = (*remarks, *findings_of(plans)), [plan for plan in plans if plan.version]
    changelogs = [_with_notes(repo, plan, in_working_tree=write) for plan in proposed]
    if write and changelogs:
        replace_files(repo, {each.path: each.data for each in changelogs})
    lines = []
    for plan, changelog in zip(proposed, changelogs, strict=True):
        lines += [f"# {plan.package}", ""] if len(proposed) > 1 else []
        lines += [*changelog.section(str(plan.version)), ""]
    notes = "\n".join(lines[:-1]).encode(errors="surrogateescape").decode(errors="replace") or None
    version = str(proposed[0].version) if len(proposed) == 1 else None
    return ReleaseNotesResult(findings, version, notes, [each.path for each in changelogs])


def _with_notes(repo: Repository, plan: ReleasePlan, *, in_working_tree: bool) -> Changelog:
    committed = changelog_of(Tree.of(repo, plan.head), plan.folder)
    current, replaced = committed, None
    if in_working_tree:
        current = _in_working_tree(repo, committed)
        # An earlier run may have written notes under a version that is no longer the proposed one.
        earlier = [each for each in current.versions[:1] if each not in (*committed.versions, str(plan.version))]
        replaced = next(
            (each for each in earlier if not repo.peel(f"refs/tags/{plan.format.tag(each)}", "commit")), None
        )
    url = "/".join(parse_remote(origin_url(repo) or "") or ())
    return with_notes(repo, current, plan, url, datetime.now(UTC).date(), replaced)


def _in_working_tree(repo: Repository, committed: Changelog) -> Changelog:
    if repo.bare:
        raise cannot_judge(catalogue.NOT_A_REPOSITORY, f"{repo.root} has no working tree.", "Run this in a clone.")
    finish_replacing(repo)
    file = (repo.root / committed.path).resolve()
    if not file.is_relative_to(repo.root.resolve()) or file.is_dir():
        message = f"{committed.path} is not a file in this repository."
        raise cannot_judge(catalogue.CHANGELOG_UNUSABLE, message, "Name one as `changelog file` in the Profile.")
    return Changelog(file.read_bytes(), committed.path) if file.exists() else committed
