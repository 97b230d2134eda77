"""The release branch: one commit with the version and the notes, and another with what people wrote in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Self

from thin_kernel.findings import Refusal, cannot_judge, catalogue
from thin_kernel.gate.release import holds_more, unplanned, versions_in
from thin_kernel.git import fresh, refs
from thin_kernel.git.history import Commit
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.records.release import ReleaseRecord, find_release_commit, release_message
from thin_kernel.release.changelog_edits import with_peoples_edits, written_changelog
from thin_kernel.release.changes import kept_answers
from thin_kernel.release.context import ACTIONS_BOT, ReleaseContext
from thin_kernel.release.plan import ReleasePlan

_EDITS = "docs: keep the edits to the release notes"


@dataclass(frozen=True)
class ReleaseBranch:
    """This is a release branch that exists. `commit` is the kernel's own, and `head` may be a person's."""

    head: str
    commit: Commit
    records: tuple[ReleaseRecord, ...]

    @classmethod
    def on(cls, context: ReleaseContext, branch: str) -> Self | None:
        head = context.branch(branch)
        found = head and find_release_commit(context.repo, head, branch)
        return cls(head, *found) if head and found else None

    @property
    def answers(self) -> dict[str, str]:
        return kept_answers([self.commit])


@dataclass(frozen=True)
class ReleaseDraft:
    """This is what a release commit is to hold. `bumped` is the new content of the version files.

    `replaced` has, by package, each version that merged and was never released, whose notes give way.
    """

    plans: Sequence[ReleasePlan]
    bumped: dict[str, bytes]
    replaced: Mapping[str, str]

    @property
    def records(self) -> tuple[ReleaseRecord, ...]:
        return tuple(
            ReleaseRecord(
                version=2 if plan.package else 1,
                release=str(plan.version),
                tag=plan.tag or "",
                previous_tag=plan.previous_tag,
                head=plan.head,
                proposed=str(plan.proposed),
                chosen=plan.version != plan.proposed,
                package=plan.package or "",
                folder=plan.folder,
                after=plan.after,
            )
            for plan in self.plans
        )

    @property
    def answers(self) -> dict[str, str]:
        return {sha: answer for plan in self.plans for sha, answer in plan.changes.answers.items()}


def commit_release(
    context: ReleaseContext, draft: ReleaseDraft, *, earlier: ReleaseBranch | None, author: dict[str, str] | None
) -> str:
    """Commit the versions and the notes, and then what people wrote in the notes of the `earlier` branch."""
    repo = replace(context.repo, variables={**context.repo.variables, **_identity(author or ACTIONS_BOT)})
    url, today = context.client.access.clone_url, datetime.now(UTC).date()
    drafted = versions_in(earlier.records) if earlier else {}
    if earlier:
        _refuse_other_work(context, earlier)
    notes: dict[str, bytes] = {}
    edits: dict[str, bytes] = {}
    for plan in draft.plans:
        written = written_changelog(repo, context.tree, plan, url, today, draft.replaced.get(plan.package or ""))
        notes[written.path] = written.data
        if earlier and (version := drafted.get(plan.package or "")):
            edited = with_peoples_edits(repo, context.tree, plan, written, earlier.commit.sha, earlier.head, version)
            edits |= {edited.path: edited.data} if edited.data != written.data else {}
    head = _commit(repo, context.tip, release_message(draft.records, draft.answers), draft.bumped | notes)
    return _commit(repo, head, _EDITS, edits) if edits else head


def push(context: ReleaseContext, head: str, branch: str) -> None:
    """Push the release branch by force, but only over the commit whose edits were read."""
    lease = f"--force-with-lease=refs/heads/{branch}:{context.branch(branch) or ''}"
    done = context.repo.attempt(
        "push", "--quiet", lease, context.client.access.clone_url, f"{head}:refs/heads/{branch}"
    )
    if done.returncode:
        remedy = "Check that the token has `contents: write` and no rule forbids it, then run this again."
        said = done.stderr.decode(errors="replace")
        raise cannot_judge(catalogue.PUSH_FAILED, f"{branch} could not be pushed.", remedy, output=said)


def author_in(clone: Repository) -> dict[str, str] | None:
    name, email = (clone.answer("config", f"user.{part}") for part in ("name", "email"))
    return {"name": name, "email": email} if name and email else None


def _refuse_other_work(context: ReleaseContext, draft: ReleaseBranch) -> None:
    repo = context.repo
    base, head = Tree.of(repo, refs.merge_base(repo, context.tip, draft.head)), Tree.of(repo, draft.head)
    if paths := unplanned(base, head, versions_in(draft.records)):
        finding = holds_more(paths)
        raise Refusal(replace(finding, next=f"Preparing again would lose that. {finding.next}"))


def _commit(repo: Repository, parent: str, message: str, files: dict[str, bytes]) -> str:
    base = Tree.of(repo, parent)
    edits = {path: (base.entries[path].mode if path in base else "100644", data) for path, data in files.items()}
    return repo.text("commit-tree", "-p", parent, fresh.edited_tree(base, edits), stdin=message.encode())


def _identity(person: dict[str, str]) -> dict[str, str]:
    return {f"GIT_{role}_{part.upper()}": value for role in ("AUTHOR", "COMMITTER") for part, value in person.items()}
