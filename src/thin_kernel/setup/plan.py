"""What set-up would write. A file that is there already is the team's: it is pinned anew, and gains jobs."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from thin_kernel.findings import Finding, Outcome, Refusal, cannot_judge, catalogue, listed
from thin_kernel.git.trees import Tree
from thin_kernel.profile.block import ProfileBlock, parse_block
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.lines import PROFILE_PATH
from thin_kernel.profile.resolve import resolve
from thin_kernel.pulls.readiness import not_automatic
from thin_kernel.release.preflight import stated_workflow
from thin_kernel.setup import callers, releases, suite_callers, workflows
from thin_kernel.setup.pin import Pin, own_origin, pin_in
from thin_kernel.setup.proposal import branch_patterns, with_settings
from thin_kernel.stack.workflows import FOLDER, SUITE_WORKFLOW, own_workflows, pull_request_ci


@dataclass(frozen=True)
class Project:
    """This is the repository that is being set up.

    `read` gives a file as it would be committed: from the working tree, or from the default branch.
    """

    tree: Tree
    read: Callable[[str], bytes]
    default_branch: str
    recent_branches: list[str]
    only_writer: str | None


@dataclass(frozen=True)
class SetupPlan:
    """This is what set-up would write.

    `files` holds only what would change. `profile` is every setting that the block would then state. `upgrade` is the
    copy of the kernel that callers which are there already would move to.
    """

    files: dict[str, bytes]
    profile: dict[str, str]
    notes: tuple[Finding, ...]
    upgrade: Pin | None = None


def plan_setup(project: Project, pin: Pin | None, *, auto_merge: bool, for_review: bool) -> SetupPlan:
    """`for_review` says that the files go into a pull request, which may then patch the team's release workflow."""
    own = own_workflows(project.tree)
    surroundings = workflows.surroundings(own)
    judge = project.read(callers.JUDGE_PATH).decode(errors="surrogateescape")
    document, block, notes = _profile(project, auto_merge=auto_merge, has_services=surroundings is not None)
    settings = resolve(block, project.tree)

    files = {PROFILE_PATH: document}
    current = pin_in(judge)
    pin = pin or current or (None if judge else own_origin())
    if pin and current and pin.ref != current.ref:
        notes.append(_judge_first(pin, is_split=for_review))
        if for_review:
            moved = current.moved_to(pin, judge).encode(errors="surrogateescape")
            return SetupPlan({callers.JUDGE_PATH: moved}, dict(block.typed), tuple(notes), pin)
    wakers = [workflow.name for workflow in pull_request_ci(own)]
    if not (wakers or judge) and settings.whole_suite and not project.read(callers.CI_PATH):
        files[callers.CI_PATH] = callers.ci_draft(settings, project.tree, project.default_branch).encode()
        wakers = [callers.CI_NAME]
    if pin:
        fresh = {
            callers.EVIDENCE_PATH: callers.evidence_caller(pin, surroundings),
            callers.JUDGE_PATH: callers.judge_caller(pin, wakers, project.default_branch),
            releases.CALLER_PATH: "",  # one that is there moves, even if the Profile names no release workflow
            **dict(releases.release_files(project.tree, project.read, block.profile, pin)),
        }
        for path, text in fresh.items():
            theirs = project.read(path).decode(errors="surrogateescape")
            files[path] = ((current.moved_to(pin, theirs) if current else theirs) or text).encode(
                errors="surrogateescape"
            )
        notes += _add_suite(files, project, pin, current, block.profile.evidence_workflow)
        notes += _caveats(pin, has_tests=bool(settings.whole_suite), own_job=None if judge else surroundings)
        notes += _mend_releases(files, project, block.profile, pin, may_patch=for_review)
    if settings.profile.auto_merge:
        notes += workflows.unstarted_by_auto_merge(own)
    elif auto_merge:
        notes.append(not_automatic("the Profile states that `auto merge` is off, and a stated value is kept"))
    changed = {path: data for path, data in files.items() if data != project.read(path)}
    return SetupPlan(changed, dict(block.typed), tuple(notes), pin if judge else None)


def _judge_first(pin: Pin, *, is_split: bool) -> Finding:
    """A pull request runs its own evidence caller but the default branch's judge, which cannot read later evidence."""
    command = f"kernel setup --uses {pin.repository}@{pin.ref} --pr"
    message = "The judge's pins must merge before the others, since an older judge cannot read newer evidence."
    remedy = (
        f"Merge this pull request, which moves only those. Then run `{command}` for the rest."
        if is_split
        else f"Merge a change of only those pins first, or undo these edits and run `{command}`, which does so."
    )
    return Finding(catalogue.SETUP_JUDGE_FIRST, Outcome.NOTE, message, remedy, callers.JUDGE_PATH)


def _add_suite(
    files: dict[str, bytes], project: Project, pin: Pin, current: Pin | None, evidence_workflow: str | None
) -> Iterator[Finding]:
    """Add what a merge queue and the suite after a merge need to `files`, and say what could not be added."""

    def text(path: str) -> str:
        return (files.get(path) or project.read(path)).decode(errors="surrogateescape")

    evidence = text(f"{FOLDER}/{posixpath.basename(evidence_workflow or callers.EVIDENCE_PATH)}")
    suite = (current or pin).moved_to(pin, text(SUITE_WORKFLOW)) or suite_callers.suite_caller(pin, evidence)
    judge = suite_callers.with_later_jobs(text(callers.JUDGE_PATH), pin)
    files[SUITE_WORKFLOW], files[callers.JUDGE_PATH] = (
        each.encode(errors="surrogateescape") for each in (suite, judge)
    )
    if (misfits := suite_callers.misfits(suite)) and not project.read(SUITE_WORKFLOW):
        message = f"The suite's job is copied from the proof's, and cannot count on {listed(misfits)}."
        yield Finding(catalogue.SETUP_OWN_JOB, Outcome.NOTE, message, "Make it run without that.", SUITE_WORKFLOW)
    if lacking := suite_callers.lacks(suite, judge):
        message = f"The callers have been edited, so set-up could not add {listed(lacking)}."
        remedy = "Add that by hand, or delete the file and run `kernel setup` again."
        yield Finding(catalogue.CALLERS_BEHIND, Outcome.NOTE, message, remedy, callers.JUDGE_PATH)


def _mend_releases(
    files: dict[str, bytes], project: Project, profile: Profile, pin: Pin, *, may_patch: bool
) -> Iterator[Finding]:
    if caller := files.get(releases.CALLER_PATH, b"").decode(errors="surrogateescape"):
        files[releases.CALLER_PATH] = releases.brought_up_to_date(caller).encode(errors="surrogateescape")
    if (path := stated_workflow(profile)) and path in project.tree:
        text = project.tree.text(path)
        if may_patch:
            text = releases.mended_workflow(project.tree, files[path].decode(errors="surrogateescape"), profile, pin)
            files[path] = text.encode(errors="surrogateescape")
        yield from releases.remarks(project.tree, text, profile, pin)


def _profile(project: Project, *, auto_merge: bool, has_services: bool) -> tuple[bytes, ProfileBlock, list[Finding]]:
    """Give AGENTS.md with the proposed settings in it. Settings are proposed only for a part that is not set up yet."""
    document, notes = project.read(PROFILE_PATH), []
    block = parse_block(document, PROFILE_PATH)
    proposed: dict[str, list[str]] = {}
    if not (project.read(callers.JUDGE_PATH) and block.found):
        proposed |= dict(_proposals(project, document, has_services=has_services))
    if not project.read(releases.CALLER_PATH):
        try:
            proposed |= releases.proposals(project.tree, block.profile)
        except Refusal as refusal:
            notes.append(releases.as_note(refusal))
    proposed |= {"auto merge": ["on"]} if auto_merge else {}
    document = with_settings(document, {key: proposed[key] for key in proposed if key not in dict(block.typed)})
    block = parse_block(document, PROFILE_PATH)
    if not block.found:
        remedy = "Close the code fence or the comment that is open at its end."
        raise cannot_judge(catalogue.PROFILE_INVALID, f"A Profile added to {PROFILE_PATH} would not be read.", remedy)
    return document, block, [*block.notes, *notes]


def _proposals(project: Project, document: bytes, *, has_services: bool) -> Iterator[tuple[str, list[str]]]:
    """Propose settings. The set-up command stays detected: a stated one would run even where all is installed."""
    settings = resolve(parse_block(document, PROFILE_PATH), project.tree)
    if settings.origin("test command") == "detected" and settings.profile.test_command:
        yield "test command", [settings.profile.test_command]
    yield "tdd default mode", ["strict"]
    if patterns := branch_patterns(project.recent_branches):
        yield "branch patterns", patterns
    if project.only_writer:
        yield "solo maintainer", [project.only_writer]
    if has_services:
        yield "evidence workflow", [callers.EVIDENCE_PATH]
        yield "parallel test runs", ["off"]


def _caveats(pin: Pin, *, has_tests: bool, own_job: workflows.JobEnvironment | None) -> Iterator[Finding]:
    if not pin.is_commit:
        message = f"With no GitHub to ask, the workflows use {pin.ref}, which can move, and not a commit."
        yield Finding(
            catalogue.SETUP_UNPINNED, Outcome.NOTE, message, "Run this again with a token, or give --uses a commit."
        )
    if not has_tests:
        remedy = "Add a test, or set `test command` in the Profile."
        yield Finding(
            catalogue.SETUP_NO_TESTS, Outcome.NOTE, "No tests were found that the kernel knows how to run.", remedy
        )
    if own_job:
        message = "Your CI has services, so the proof runs in a job of your own, with those services and no secrets."
        remedy = "Add any step that your tests need before the proof."
        if own_job.dropped:
            remedy = f"Give {listed(own_job.dropped)} a plain value there: it was left out. {remedy}"
        yield Finding(catalogue.SETUP_OWN_JOB, Outcome.NOTE, message, remedy, callers.EVIDENCE_PATH)
