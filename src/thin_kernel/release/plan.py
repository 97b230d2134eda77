"""The proposal for the next release, from git alone."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from semver import Version

from thin_kernel.findings import Finding, Outcome, cannot_judge, catalogue, listed
from thin_kernel.git import refs
from thin_kernel.git.history import Commit
from thin_kernel.git.merges import is_ancestor
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.tags import TagFormat, tag_format, tag_names
from thin_kernel.release import version as versions
from thin_kernel.release.changes import BREAKING, Changes, kept_answers, sort_out
from thin_kernel.release.claims import doubts
from thin_kernel.release.diff_types import types_by_diff
from thin_kernel.release.previous import commits_since, last_release, named_release
from thin_kernel.results.release import Bump, ReleaseChange, ReleaseProposal, UnclassifiedCommit
from thin_kernel.syntax.commit_types import COMMIT_TYPES

if TYPE_CHECKING:
    from thin_kernel.profile.maintenance import MaintenanceBranch

Ask = Callable[[Commit], str]
"""Has a person classify a commit."""

FINAL = "none"  # as the kind of prerelease, it ends the prereleases of an open release PR
_SHORTEST_SHA = 4


@dataclass(frozen=True)
class Choices:
    """This is what a person has decided. `classify` holds `SHA=TYPE`, and `kept` the answers of an earlier run.

    `kept_versions` are those that were chosen in an earlier run, by package. The whole repository's has an empty name.
    """

    classify: Sequence[str] = ()
    version: str | None = None
    since: str | None = None
    kept: Mapping[str, str] = field(default_factory=dict)
    ask: Ask | None = None
    prerelease: str | None = None
    package: str | None = None
    kept_versions: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ReleaseSource:
    """This commit is to be released. `maintained` is set when it is that of a maintenance branch."""

    repo: Repository
    head: str
    maintained: "MaintenanceBranch | None" = None


@dataclass(frozen=True)
class ReleasePlan:
    """This is the proposal for the next release.

    `version` is the one to release: `proposed`, unless a person chose. Both are None when there is no proposal.
    `folder` is that of a package with a version of its own, and is empty for the whole repository.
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
    folder: str = ""
    package: str | None = None
    after: tuple[str, ...] = ()  # the new tags of the siblings that it pins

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


def plan_release(source: ReleaseSource, choices: Choices) -> ReleasePlan:
    """Plan a repository that has one version."""
    repo, head = source.repo, source.head
    tree, names = Tree.of(repo, head), tag_names(repo)
    format = tag_format(tree, names)
    held = format.versions(names)
    since = choices.since and named_release(repo, head, held, choices.since)
    previous, commits = (since, commits_since(repo, head, since)) if since else last_release(repo, head, held)
    plan = ReleasePlan(head, format, previous, classified(repo, head, commits, choices), ())
    choices = replace(choices, version=choices.version or choices.kept_versions.get(""))
    return proposed(source, plan, choices, names, partial(_version_in_files, tree))


def proposed(
    source: ReleaseSource, plan: ReleasePlan, choices: Choices, tags: Sequence[str], in_files: Callable[[], str | None]
) -> ReleasePlan:
    """Give a plan, which holds only its changes so far, its version. `in_files` reads what the version files say."""
    plan = _with_version(source, plan, choices, tags, in_files)
    return replace(plan, findings=(*plan.findings, *doubts(source.repo, plan, in_files() if plan.package else None)))


def _with_version(
    source: ReleaseSource, plan: ReleasePlan, choices: Choices, tags: Sequence[str], in_files: Callable[[], str | None]
) -> ReleasePlan:
    chosen, previous = versions.parse_version(choices.version) if choices.version else None, plan.previous_tag
    if plan.changes.unclassified:
        return replace(plan, findings=(_unclassified(plan.changes.unclassified),))
    bump, driver = versions.driver_of(reversed(plan.changes.listed))
    if driver is None:
        return _nothing(plan, previous)
    held = plan.format.versions(tags)
    last, taken = (held.get(previous) or versions.first_version(in_files())) if previous else None, set(held.values())
    natural = last.replace(build=None).next_version(bump) if last else versions.first_version(in_files())
    proposal = versions.first_free(natural, bump, taken)
    notes = [*_remarks(natural, proposal, chosen, driver)]
    notes += () if plan.package else _other_tags([*{*tags} - {*held}], proposal, previous)
    if choices.prerelease and choices.prerelease != FINAL:
        earlier = versions.prereleases(proposal.finalize_version(), choices.prerelease, tags, plan.format)
        if earlier and not chosen and _holds_all(source, earlier[max(earlier)], plan):
            return _nothing(plan, earlier[max(earlier)])
        proposal = _next_prerelease(proposal, choices.prerelease, tags, plan.format)
        chosen = (
            _next_prerelease(chosen, choices.prerelease, tags, plan.format)
            if chosen and not chosen.prerelease
            else chosen
        )
    if chosen:
        versions.check_choice(chosen, last, taken)
    notes += _below_a_prerelease(chosen or proposal, tags, plan.format)
    plan = replace(plan, findings=tuple(notes), bump=bump, driver=driver, proposed=proposal, version=chosen or proposal)
    return _within_its_line(source, plan, last)


def _nothing(plan: ReleasePlan, since: str | None) -> ReleasePlan:
    message = f"Nothing has changed since {since or 'the start'}."
    return replace(
        plan, bump="none", findings=(Finding(catalogue.RELEASE_NOTHING, Outcome.NOTE, message, "Nothing to do."),)
    )


def _next_prerelease(version: Version, id: str, tags: Sequence[str], format: TagFormat) -> Version:
    final = version.finalize_version()
    return final.replace(prerelease=f"{id}.{max(versions.prereleases(final, id, tags, format), default=0) + 1}")


def _holds_all(source: ReleaseSource, tag: str, plan: ReleasePlan) -> bool:
    """Say whether a prerelease has every change of a plan already."""
    later = set(source.repo.text("rev-list", source.head, f"^refs/tags/{tag}", "--").split())
    return not plan.after and later.isdisjoint(change.sha for change in plan.changes.listed)


def _within_its_line(source: ReleaseSource, plan: ReleasePlan, last: Version | None) -> ReleasePlan:
    branch, version = source.maintained, plan.version
    line = branch.line(last, of_a_package=bool(plan.package)) if branch else ()
    if not (branch and version and plan.driver) or version.to_tuple()[: len(line)] == line:
        return plan
    why = f", which {plan.driver.sha[:12]} ({plan.driver.subject}) calls for," if version == plan.proposed else ""
    message = f"{branch.name} releases only {'.'.join(map(str, line))}.x, and {plan.tag}{why} is outside that."
    remedy = "Revert what does not belong on this branch, or have a person choose a version within the line."
    finding = Finding(catalogue.RELEASE_OUTSIDE_LINE, Outcome.BLOCKED, message, remedy)
    return replace(plan, findings=(*plan.findings, finding), version=None)


def classified(
    repo: Repository, head: str, commits: Sequence[Commit], choices: Choices, only: Container[str] | None = None
) -> Changes:
    """Sort the commits out. If a person is there, ask about the unclassified ones, or about those among `only`."""
    if any(not commit.parents for commit in commits) and refs.is_shallow(repo):
        message = "This clone is shallow, so the last release and the commits since it cannot all be seen."
        raise cannot_judge(
            catalogue.SHALLOW_CLONE, message, "Run `git fetch --unshallow --tags`, or set `fetch-depth: 0`."
        )
    answers = {**kept_answers(commits), **choices.kept, **dict(_answers(choices.classify, commits))}

    def is_released(sha: str) -> bool:
        return is_ancestor(repo, sha, head)

    by_diff = partial(types_by_diff, repo, head)
    changes = sort_out(commits, answers, is_released, by_diff)
    if changes.unclassified and choices.ask:
        asked = (commit for commit in reversed(changes.unclassified) if only is None or commit.sha in only)
        answers |= {commit.sha: choices.ask(commit) for commit in asked}
        return sort_out(commits, answers, is_released, by_diff)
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


def _below_a_prerelease(version: Version, tags: Sequence[str], format: TagFormat) -> Iterator[Finding]:
    if version.prerelease and (higher := versions.prerelease_above(version, tags, format)):
        message = f"{version} is lower than the prerelease {higher}, so those who have that would not be offered it."
        remedy = f"Pass the --prerelease of {higher} to go on from there, or tell whoever approves it why."
        yield Finding(catalogue.RELEASE_LOWER_VERSION, Outcome.NOTE, message, remedy)


def _other_tags(others: Sequence[str], proposed: Version, previous: str | None) -> Iterator[Finding]:
    """List the tags in another format that may be releases. A tag with a prefix of its own may be another package's."""
    shape = re.compile(rf"{'v?' if previous else '(?:.*[^.0-9])?'}(\d+)\.(\d+)(?:\.(\d+))?")
    numbers = {tag: tuple(map(int, found.groups("0"))) for tag in others if (found := shape.fullmatch(tag))}
    if higher := sorted(tag for tag, number in numbers.items() if number >= proposed.to_tuple()[:3]):
        message = f"{listed(higher)} is not in the `tag format`, so it is no release, and {proposed} is not above it."
        yield Finding(catalogue.RELEASE_OTHER_TAGS, Outcome.NOTE, message, "Set `tag format`, or choose the version.")
