"""The proposal for the next release, from git alone."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from semver import Version

from thin_kernel.findings import Finding, Outcome, Refusal, cannot_judge, catalogue, listed
from thin_kernel.git import refs
from thin_kernel.git.history import Commit
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.tags import TagFormat, tag_format, tag_names
from thin_kernel.release import version as versions
from thin_kernel.release.changes import BREAKING, Changes, kept_answers, sort_out
from thin_kernel.release.previous import commits_since, last_release, named_release
from thin_kernel.results.release import Bump, ReleaseChange, ReleasePlanResult, ReleaseProposal, UnclassifiedCommit
from thin_kernel.syntax.commit_types import COMMIT_TYPES

Ask = Callable[[Commit], str]
"""Has a person classify a commit."""

_SHORTEST_SHA = 4


@dataclass(frozen=True)
class Choices:
    """This is what a person has decided. `classify` holds `SHA=TYPE`, and `kept` the answers of an earlier run."""

    classify: Sequence[str] = ()
    version: str | None = None
    since: str | None = None
    kept: Mapping[str, str] = field(default_factory=dict)
    ask: Ask | None = None


@dataclass(frozen=True)
class ReleasePlan:
    """This is the proposal for the next release.

    `version` is the one to release: `proposed`, unless a person chose. Both are None when there is no proposal.
    """

    head: str
    format: TagFormat
    previous_tag: str | None
    changes: Changes
    findings: tuple[Finding, ...]
    bump: Bump | None = None
    driver: ReleaseChange | None = None
    proposed: Version | None = None
    version: Version | None = None

    @property
    def tag(self) -> str | None:
        return self.format.tag(self.version) if self.version else None

    @property
    def proposal(self) -> ReleaseProposal:
        return ReleaseProposal(
            head=self.head,
            previous_tag=self.previous_tag,
            bump=self.bump,
            driver=self.driver,
            proposed=str(self.proposed) if self.proposed else None,
            version=str(self.version) if self.version else None,
            tag=self.tag,
            changes=self.changes.listed,
            unclassified=[UnclassifiedCommit(each.sha, each.message.subject) for each in self.changes.unclassified],
            omitted=self.changes.omitted,
        )


def plan_in_clone(repo: Repository, head: str | None, choices: Choices) -> ReleasePlanResult:
    """Plan a release of the default branch. Work on another branch is not planned unless `head` names it."""
    commit, notes = refs.resolve(repo, head or "HEAD"), []
    with suppress(Refusal):
        default = refs.default_branch(repo)
        name, tip = refs.short_name(default), refs.resolve(repo, default)
        if tip != commit and not head and refs.branch_of(repo, "HEAD") not in (None, name):
            commit = commit if is_ancestor(repo, commit, tip) else tip
        if tip != commit:
            message = f"This plan is for {commit[:12]}, and a release would take {default}, at {tip[:12]}."
            notes.append(
                Finding(catalogue.RELEASE_PREVIEW, Outcome.NOTE, message, f"Pass `--head {default}` to plan that.")
            )
    plan = plan_release(repo, commit, choices)
    return ReleasePlanResult((*notes, *plan.findings), plan.proposal)


def plan_release(repo: Repository, head: str, choices: Choices) -> ReleasePlan:
    chosen = versions.parse_version(choices.version) if choices.version else None
    tree, names = Tree.of(repo, head), tag_names(repo)
    format = tag_format(tree, names)
    held = format.versions(names)
    since = choices.since and named_release(repo, head, held, choices.since)
    previous, commits = (since, commits_since(repo, head, since)) if since else last_release(repo, head, held)
    changes = _changes(repo, head, commits, choices)
    plan = ReleasePlan(head, format, previous, changes, ())
    if changes.unclassified:
        return replace(plan, findings=(_unclassified(changes.unclassified),))
    bump, driver = versions.driver_of(reversed(changes.listed))
    if driver is None:
        note = Finding(
            catalogue.RELEASE_NOTHING, Outcome.NOTE, f"Nothing has changed since {previous}.", "Nothing to do."
        )
        return replace(plan, bump=bump, findings=(note,))
    last = held[previous] if previous else None
    taken = set(held.values())
    natural = last.replace(build=None).next_version(bump) if last else versions.first_version(_version_in_files(tree))
    proposed = versions.first_free(natural, bump, taken)
    if chosen:
        versions.check_choice(chosen, last, taken)
    notes = (*_remarks(natural, proposed, chosen, driver), *_other_tags([*{*names} - {*held}], proposed, previous))
    return replace(plan, findings=notes, bump=bump, driver=driver, proposed=proposed, version=chosen or proposed)


def _changes(repo: Repository, head: str, commits: Sequence[Commit], choices: Choices) -> Changes:
    if any(not commit.parents for commit in commits) and refs.is_shallow(repo):
        message = "This clone is shallow, so the last release and the commits since it cannot all be seen."
        raise cannot_judge(
            catalogue.SHALLOW_CLONE, message, "Run `git fetch --unshallow --tags`, or set `fetch-depth: 0`."
        )
    answers = {**kept_answers(commits), **choices.kept, **dict(_answers(choices.classify, commits))}

    def is_released(sha: str) -> bool:
        return is_ancestor(repo, sha, head)

    changes = sort_out(commits, answers, is_released)
    if changes.unclassified and choices.ask:
        answers |= {commit.sha: choices.ask(commit) for commit in reversed(changes.unclassified)}
        return sort_out(commits, answers, is_released)
    return changes


def _answers(given: Sequence[str], commits: Sequence[Commit]) -> Iterator[tuple[str, str]]:
    for answer in (word for each in given for word in each.replace(",", " ").split()):
        prefix, _, type = answer.strip("'\"`").lower().partition("=")
        if type not in (*COMMIT_TYPES, BREAKING):
            remedy = f"Write SHA=TYPE, where TYPE is one of {', '.join(COMMIT_TYPES)} or {BREAKING}."
            raise cannot_judge(catalogue.USAGE, f"'{answer}' gives no commit type.", remedy)
        found = ["*"] if prefix == "*" else [commit.sha for commit in commits if commit.sha.startswith(prefix)]
        if len(found) != 1 or (prefix != "*" and len(prefix) < _SHORTEST_SHA):
            message = f"'{prefix}' does not name exactly one commit since the last release."
            raise cannot_judge(catalogue.USAGE, message, "Copy its id from the plan.")
        yield found[0], type


def _version_in_files(tree: Tree) -> str | None:
    # Only a first release needs these, and they are slow to import.
    from thin_kernel.profile.block import block_in_tree
    from thin_kernel.stack.versions import VersionFiles, files_of

    return VersionFiles.find(files_of(tree), block_in_tree(tree).profile.version_file).current


def _unclassified(commits: Sequence[Commit]) -> Finding:
    names = listed(f"{commit.sha[:12]} ({commit.message.subject[:100]})" for commit in commits)
    remedy = (
        f"Stop and tell a person. They give each a type, such as `{commits[0].sha[:12]}=fix`, or all at once as "
        f"`*=fix`, with --classify or the `classify` input. The types are {', '.join(COMMIT_TYPES)} and {BREAKING}."
    )
    return Finding(
        catalogue.RELEASE_UNCLASSIFIED, Outcome.WAITING, f"The kind of change is not stated for {names}.", remedy
    )


def _remarks(natural: Version, proposed: Version, chosen: Version | None, driver: ReleaseChange) -> Iterator[Finding]:
    if natural != proposed:
        message = f"A tag holds {natural} already, so {proposed} is proposed."
        yield Finding(catalogue.RELEASE_VERSION_TAKEN, Outcome.NOTE, message, "Nothing to do.")
    if chosen and chosen.finalize_version() < proposed.finalize_version():
        message = (
            f"{chosen} is lower than the proposed {proposed}, which {driver.sha[:12]} ({driver.subject}) calls for."
        )
        yield Finding(catalogue.RELEASE_LOWER_VERSION, Outcome.NOTE, message, "Whoever approves it should know why.")


def _other_tags(others: Sequence[str], proposed: Version, previous: str | None) -> Iterator[Finding]:
    """List the tags in another format that may be releases. A tag with a prefix of its own may be another package's."""
    shape = re.compile(rf"{'v?' if previous else '(?:.*[^.0-9])?'}(\d+)\.(\d+)(?:\.(\d+))?")
    numbers = {tag: tuple(map(int, found.groups("0"))) for tag in others if (found := shape.fullmatch(tag))}
    if higher := sorted(tag for tag, number in numbers.items() if number >= proposed.to_tuple()[:3]):
        message = f"{listed(higher)} is not in the `tag format`, so it is no release, and {proposed} is not above it."
        yield Finding(catalogue.RELEASE_OTHER_TAGS, Outcome.NOTE, message, "Set `tag format`, or choose the version.")
