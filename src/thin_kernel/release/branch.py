"""The release branch: one commit with the version and the notes, and another with what people wrote in them."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Self

from thin_kernel.findings import Refusal, blocked, cannot_judge, catalogue
from thin_kernel.gate.release import PREPARE_AGAIN, changelog_of, changelog_path, holds_more, unplanned
from thin_kernel.git import fresh, refs
from thin_kernel.git.history import Commit
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.tags import BRANCH_PREFIX
from thin_kernel.records.release import ReleaseRecord, find_record
from thin_kernel.release import notes
from thin_kernel.release.changes import kept_answers
from thin_kernel.release.context import ACTIONS_BOT, ReleaseContext
from thin_kernel.release.plan import ReleasePlan
from thin_kernel.syntax.changelog import Changelog

_EDITS = "docs: keep the edits to the release notes"


@dataclass(frozen=True)
class ReleaseBranch:
    """This is a release branch that exists. `commit` is the kernel's own, and `head` may be a person's."""

    head: str
    commit: Commit
    record: ReleaseRecord

    @classmethod
    def on(cls, context: ReleaseContext, branch: str) -> Self | None:
        head = context.branch(branch)
        found = head and find_record(context.repo, head, branch.removeprefix(BRANCH_PREFIX))
        return cls(head, *found) if head and found else None

    @property
    def answers(self) -> dict[str, str]:
        return kept_answers([self.commit])


def commit_release(
    context: ReleaseContext,
    plan: ReleasePlan,
    record: ReleaseRecord,
    bumped: dict[str, bytes],
    *,
    draft: ReleaseBranch | None,
    replaced: str | None,
    author: dict[str, str] | None,
) -> str:
    """Commit the version and the notes.

    `replaced` is a version that merged and was never released, whose notes give way.
    """
    repo = replace(context.repo, variables={**context.repo.variables, **_identity(author or ACTIONS_BOT)})
    path, version = changelog_path(context.tree), record.release
    if path.startswith(("../", "/")) or b"\0" in context.tree.read(path):
        raise cannot_judge(
            catalogue.CHANGELOG_UNUSABLE, f"{path} is not UTF-8 text in this repository.", "Save it as that."
        )
    current = changelog_of(context.tree).without(replaced or "")
    generated = notes.section(plan, context.client.access.clone_url, datetime.now(UTC).date())
    section = notes.with_edits([], current.section(version), generated)
    written = current.without(version).with_section(section)
    head = _commit(repo, context.tip, record.as_message(plan.changes.answers), bumped | {path: written.data})
    if draft and (edited := _with_edits(context, draft, current.without(version), section)).data != written.data:
        return _commit(repo, head, _EDITS, {path: edited.data})
    return head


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


def _with_edits(context: ReleaseContext, draft: ReleaseBranch, rest: Changelog, section: list[str]) -> Changelog:
    """Carry people's edits over to the new notes. `rest` is the default branch's changelog, less the section."""
    repo, version = context.repo, draft.record.release
    base, head = Tree.of(repo, refs.merge_base(repo, context.tip, draft.head)), Tree.of(repo, draft.head)
    if paths := unplanned(base, head, version):
        finding = holds_more(paths)
        raise Refusal(replace(finding, next=f"Preparing again would lose that. {finding.next}"))
    written, edited = changelog_of(Tree.of(repo, draft.commit.sha)), changelog_of(head)
    before, theirs, ours = (each.data.rstrip() for each in (written.without(version), edited.without(version), rest))
    if theirs not in (before, ours) and ours != before:
        message = "The older notes were edited both on the release branch and on the default branch."
        remedy = f"Make the release branch's the same as the default branch's. {PREPARE_AGAIN}"
        raise blocked(catalogue.RELEASE_NOTES_CONFLICT, message, remedy, path=changelog_path(head))
    kept = rest if theirs == before else edited.without(version)
    return kept.with_section(notes.with_edits(written.section(version), edited.section(version), section))


def _commit(repo: Repository, parent: str, message: str, files: dict[str, bytes]) -> str:
    base = Tree.of(repo, parent)
    edits = {path: (base.entries[path].mode if path in base else "100644", data) for path, data in files.items()}
    return repo.text("commit-tree", "-p", parent, fresh.edited_tree(base, edits), stdin=message.encode())


def _identity(person: dict[str, str]) -> dict[str, str]:
    return {f"GIT_{role}_{part.upper()}": value for role in ("AUTHOR", "COMMITTER") for part, value in person.items()}
