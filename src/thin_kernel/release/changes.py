"""What became of each commit since the last release. None vanishes: it is a change, omitted, or unclassified."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from thin_kernel.git.history import Commit
from thin_kernel.languages.base import languages
from thin_kernel.results.release import OmittedCommit, ReleaseChange
from thin_kernel.syntax.commit_types import COMMIT_TYPES
from thin_kernel.syntax.commits import ANSWER_TRAILER, RELEASE_TRAILER, Message, without_emoji

BREAKING = "breaking"
_TRAILER = f"\n{RELEASE_TRAILER}:"
_NUMBER = r"v?\d+\.\d+\.\d+\S*"
_BY_TOOLS = "|".join(subject for language in languages() for subject in language.tools.release_subjects)
_RELEASE = re.compile(
    rf"(?:(?:chore|build|ci|bump|release)(?:\((?:release|main|master|version)\))?: *)?"
    rf"(?:(?:prepare |cut )?(?:release|version|release version|bump(?:ed)?(?: the)? version(?: to)?):? )?"
    rf"(?:{_NUMBER} (?:\u2192|->|to) )?{_NUMBER}(?: \(#\d+\))?(?: \[(?:skip ci|ci skip)\])?|{_BY_TOOLS}",
    re.IGNORECASE,
)
_REVERT = re.compile(r'(?:Revert|Reapply) "(?P<quoted>.*)".*|(?i:revert)(?:\([^()]*\))?:? +(?P<bare>.*)')
_PULL_NUMBER = re.compile(r"(?: \(#\d+\))+\Z")
_MISPLACED_MARK = re.compile(r"[^\s:]*![^\s:]*:")
MOST_DIFFS = 1000

TypesByDiff = Callable[[Sequence[Commit]], Mapping[str, str]]
"""Gives a type, by commit id, to those of the commits whose diffs show one."""


@dataclass
class Changes:
    """These are the commits since the last release, by what became of them.

    Each list is newest first. `answers` are the classes that people gave, by commit. `undiffed` counts the
    unclassified commits whose diffs were not read, because there were too many. `disputed` holds, by commit, the
    breaking commit that a squash lists under a subject that is not breaking.
    """

    listed: list[ReleaseChange] = field(default_factory=list)
    unclassified: list[Commit] = field(default_factory=list)
    omitted: list[OmittedCommit] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    undiffed: int = 0
    disputed: dict[str, str] = field(default_factory=dict)


def sort_out(
    commits: Sequence[Commit],
    answers: Mapping[str, str],
    is_released: Callable[[str], bool],
    by_diff: TypesByDiff | None = None,
) -> Changes:
    """Classify commits.

    `commits` are in topological order, head first. `answers` are by full id, or by `*` for all the unclassified.
    `by_diff` is asked once, about the commits that neither their messages nor an answer by id classify.
    """
    history = _History(commits)
    cancelled = history.cancellations(is_released)
    titles = {commit.sha: title for commit in commits if len(commit.parents) > 1 and (title := _title(commit.message))}
    repeated = history.repeated(titles, cancelled)
    raised = {twin for merge, twin in repeated.items() if history.by_sha[merge].message.breaking}
    changes = Changes()
    untyped: list[Commit] = []
    for commit in commits:
        sha, message = commit.sha, titles.get(commit.sha, commit.message)
        subject, type, breaking = message.subject, _type_of(message), message.breaking or sha in raised
        if sha in cancelled:
            changes.omitted.append(OmittedCommit(sha, subject, "cancelled", cancelled[sha]))
        elif len(commit.parents) > 1 and (sha not in titles or sha in repeated) and sha not in answers:
            changes.omitted.append(OmittedCommit(sha, commit.message.subject, "merge", repeated.get(sha)))
        elif sha not in answers and not breaking and is_release_commit(message):
            changes.omitted.append(OmittedCommit(sha, subject, "release"))
        elif not breaking and sha not in titles and (listed_break := message.disputed_break):
            changes.disputed[sha] = listed_break
            untyped.append(commit)
        elif (type or sha in titles) and sha not in answers:
            changes.listed.append(ReleaseChange(sha, type or "feat", breaking, subject))
        elif sha not in answers and not _may_break(message) and (merge := history.within(sha, titles)):
            changes.omitted.append(OmittedCommit(sha, subject, "folded", merge))
        elif answer := answers.get(sha):
            changes.answers[sha] = answer
            changes.listed.append(_as_answered(ReleaseChange(sha, type or "feat", breaking, subject), answer))
        else:
            untyped.append(commit)
    if untyped:
        _settle(changes, untyped, raised, answers, by_diff)
        position = {sha: at for at, sha in enumerate(history.by_sha)}
        changes.listed.sort(key=lambda change: position[change.sha])
    return changes


def _settle(
    changes: Changes,
    untyped: Sequence[Commit],
    raised: Set[str],
    answers: Mapping[str, str],
    by_diff: TypesByDiff | None,
) -> None:
    """Type commits by their diffs, or else by an answer. No diff speaks for a commit that may be breaking."""
    doubtful = raised | changes.disputed.keys()
    harmless = [commit for commit in untyped if not (_may_break(commit.message) or commit.sha in doubtful)]
    types = by_diff(harmless[:MOST_DIFFS]) if by_diff and harmless else {}
    changes.undiffed = 0 if "*" in answers else len(harmless[MOST_DIFFS:])
    for commit in untyped:
        sha, message = commit.sha, commit.message
        type = types.get(sha) or _type_of(message)
        change = ReleaseChange(sha, type or "feat", message.breaking or sha in raised, message.subject)
        if sha in types:
            changes.listed.append(change)
        elif answer := answers.get(sha) or answers.get("*"):
            if type and sha not in answers and answer != BREAKING:
                answer = (
                    type  # an answer for all settles whether a squash breaks, and leaves it the type that it states
                )
            changes.answers[sha] = answer
            changes.listed.append(_as_answered(change, answer))
        else:
            changes.unclassified.append(commit)


def _as_answered(change: ReleaseChange, answer: str) -> ReleaseChange:
    return replace(change, breaking=True) if answer == BREAKING else replace(change, type=answer)


def is_release_commit(message: Message) -> bool:
    return _TRAILER in message.text or bool(_RELEASE.fullmatch(without_emoji(message.subject)))


def kept_answers(commits: Sequence[Commit]) -> dict[str, str]:
    """Read the answers in earlier release commits, such as a prerelease's. The newest answer counts."""
    kept = (commit.message for commit in reversed(commits) if _TRAILER in commit.message.text)
    pairs = (line.partition("=") for message in kept for line in message.trailers(ANSWER_TRAILER))
    return {sha: answer for sha, _, answer in pairs if answer in (*COMMIT_TYPES, BREAKING) and sha != "*"}


def _type_of(message: Message) -> str | None:
    if (type := message.type) in COMMIT_TYPES:
        return type
    found = _REVERT.fullmatch(message.subject)
    return "revert" if found and (found["quoted"] or message.reverted) else None


def _may_break(message: Message) -> bool:
    return message.breaking or bool(_MISPLACED_MARK.match(without_emoji(message.subject)))


def _title(merge: Message) -> Message | None:
    """Give a merge's message from its conventional header on.

    GitHub puts the pull request's title on the third line.
    """
    body = Message(merge.text.strip().partition("\n")[2])
    if merge.type in COMMIT_TYPES or body.type in COMMIT_TYPES:
        return merge if merge.type in COMMIT_TYPES else body
    return merge if merge.breaking else None


def _plain(subject: str) -> str:
    return _PULL_NUMBER.sub("", subject)


class _History:
    def __init__(self, commits: Sequence[Commit]) -> None:
        self.by_sha = {commit.sha: commit for commit in commits}

    @cached_property
    def _merge_of(self) -> dict[str, str | None]:
        """Find the innermost merge that brought each commit in."""
        merge_of: dict[str, str | None] = {}
        chains: list[tuple[str, str | None]] = [(next(iter(self.by_sha)), None)]
        while chains:
            sha, merge = chains.pop()
            while sha in self.by_sha and sha not in merge_of:
                merge_of[sha] = merge
                first, *others = self.by_sha[sha].parents or ("",)
                chains += [(other, sha) for other in others]
                sha = first
        return merge_of

    @cached_property
    def _brought(self) -> dict[str | None, list[str]]:
        brought: dict[str | None, list[str]] = {}
        for sha, merge in self._merge_of.items():
            brought.setdefault(merge, []).append(sha)
        return brought

    def within(self, sha: str, merges: Mapping[str, object]) -> str | None:
        """Give the nearest of these merges that brought a commit in."""
        merge = self._merge_of[sha]
        while merge and merge not in merges:
            merge = self._merge_of[merge]
        return merge

    def brought_by(self, merge: str) -> Iterator[str]:
        waiting = [merge]
        while waiting:
            inner = self._brought.get(waiting.pop(), [])
            yield from inner
            waiting += inner

    def repeated(self, titles: Mapping[str, Message], cancelled: Mapping[str, str]) -> dict[str, str]:
        """For each merge that adds nothing to its branch's own commits, give one of those commits."""
        found = {}
        for merge, title in titles.items():
            branch = [self.by_sha[sha] for sha in self.brought_by(merge)]
            twins = [commit for commit in branch if _plain(commit.message.subject) == _plain(title.subject)]
            if twins or (branch and all(commit.sha in cancelled for commit in branch)):
                found[merge] = (twins or branch)[0].sha
        return found

    def cancellations(self, is_released: Callable[[str], bool]) -> dict[str, str]:
        """Pair reverts with what they undo, newest first, so that a revert which is itself reverted cancels nothing."""
        cancelled: dict[str, str] = {}
        commits = list(self.by_sha.values())
        for position, commit in enumerate(commits):
            found = _REVERT.fullmatch(commit.message.subject)
            if not found or commit.sha in cancelled or len(commit.parents) > 1 or _may_break(commit.message):
                continue
            named = [self._full(prefix) or prefix for prefix in commit.message.reverted]
            targets = [sha for sha in named if sha in self.by_sha and sha not in cancelled]
            if not targets and not any(map(is_released, (sha for sha in named if sha not in self.by_sha))):
                # A squash or a rebase gave the commit another id, so only its subject is left to go by.
                wanted = _plain(found["quoted"] or _plain(found["bare"] or "").strip('"'))
                older = (commits[at] for at in range(position + 1, len(commits)))
                alike = (each.sha for each in older if _plain(each.message.subject) == wanted)
                targets = named = [sha for sha in [next((sha for sha in alike if sha not in cancelled), "")] if sha]
            for target in targets:
                cancelled |= dict.fromkeys((target, *self.brought_by(target)), commit.sha)
            if targets and targets == named:
                cancelled[commit.sha] = targets[0]
        return cancelled

    def _full(self, prefix: str) -> str | None:
        if len(prefix) >= len(next(iter(self.by_sha))):
            return prefix
        return next((sha for sha in self.by_sha if sha.startswith(prefix)), None)
