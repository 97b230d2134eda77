"""`kernel doctor`: is this repository ready for development, and to release? Each miss comes with its remedy."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from thin_kernel.findings import Finding, FindingId, Outcome, Refusal, catalogue, listed, worst
from thin_kernel.gate.risk.workflows.powers import jobs_of
from thin_kernel.git import refs
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.github.checks import protection
from thin_kernel.github.model import status_context
from thin_kernel.github.queue import queue_of
from thin_kernel.github.repository import default_token_may_write, get_repository
from thin_kernel.hosts import wired_hosts
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.kinds import Kinds
from thin_kernel.profile.lines import PROFILE_PATH
from thin_kernel.profile.resolve import Settings, resolve
from thin_kernel.pulls.clone import Clone
from thin_kernel.release import preflight
from thin_kernel.results.setup import DoctorResult
from thin_kernel.setup import callers, releases, suite_callers, workflows
from thin_kernel.stack.packages import find_packages
from thin_kernel.stack.versions import VersionFiles, files_of
from thin_kernel.stack.workflows import own_workflows, pull_request_ci
from thin_kernel.tdd import explain
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.green import summarise
from thin_kernel.tdd.progress import Progress
from thin_kernel.tdd.workspace import open_workspace

OLDEST_GIT = (2, 38)  # for `git merge-tree --write-tree`
_CONTEXT = "CONTEXT.md"
_FOR_RELEASES = ("version", "release")
_MISSES = (
    catalogue.NO_GITHUB_REMOTE,
    catalogue.NO_TOKEN,
    catalogue.GITHUB_DENIED,
    catalogue.PROFILE_INVALID,
    catalogue.VERSION_FILE_UNUSABLE,
)
_SET_UP = "Run `kernel setup` if you have not, and merge what it writes. Files count once they are merged."


def examine(folder: Path, progress: Progress) -> DoctorResult:
    """Make every check, so that one miss hides no other.

    The field `checks` says of each whether it is ready, or null when that is unknown.
    """
    doctor = _Doctor(Repository.open(folder), progress)
    checks: dict[str, Callable[[], Iterable[Finding]]] = {
        "git": doctor.git,
        "github": doctor.github,
        "profile": doctor.profile,
        "tests": doctor.tests,
        "ci": doctor.ci,
        "workflows": doctor.callers,
        "protection": doctor.protection,
        "version": doctor.version,
        "release": doctor.release,
    }
    findings: dict[Finding, None] = {}
    ready: dict[str, bool | None] = {}
    for name, check in checks.items():
        progress(f"Checking {name}")
        try:
            found = list(check())
            unknown = any(finding.id == catalogue.DOCTOR_PROTECTION_UNKNOWN for finding in found)
            ready[name] = None if unknown else worst(found) is Outcome.PASS
        except Refusal as refusal:
            is_miss = refusal.finding.id in _MISSES
            found = [replace(refusal.finding, outcome=Outcome.BLOCKED) if is_miss else refusal.finding]
            ready[name] = None if found[0] in findings else False
        if name in _FOR_RELEASES and not doctor.means_to_release():
            found = [releases.as_note(each) for each in found if each not in findings]
        findings.update(dict.fromkeys(found))
    developing = all(each is not False for name, each in ready.items() if name not in _FOR_RELEASES)
    releasing = developing and all(ready[name] for name in _FOR_RELEASES)
    return DoctorResult(tuple(findings), ready, development_ready=developing, release_ready=releasing)


@dataclass
class _Doctor:
    repo: Repository
    progress: Progress

    @cached_property
    def clone(self) -> Clone:
        return Clone.open(self.repo.root)

    @cached_property
    def tip(self) -> str:
        return refs.resolve(self.repo, refs.default_branch(self.repo))

    @cached_property
    def tree(self) -> Tree:
        return Tree.of(self.repo, self.tip)

    @cached_property
    def settings(self) -> Settings:
        return resolve(block_in_tree(self.tree), self.tree)

    @cached_property
    def _has_queue(self) -> bool:
        with suppress(Refusal):  # the check of GitHub says why
            return queue_of(self.clone.client, self.clone.default_branch) is not None
        return False

    def git(self) -> Iterator[Finding]:
        version = self.repo.text("version")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
            yield _miss(catalogue.DOCTOR_GIT, f"This is {version}.", "Install git {}.{} or later.".format(*OLDEST_GIT))
        if self.repo.answer("var", "GIT_COMMITTER_IDENT") is None:
            yield _miss(catalogue.DOCTOR_GIT, "git does not know who you are.", "Set `user.name` and `user.email`.")

    def github(self) -> Iterator[Finding]:
        client = self.clone.client
        if get_repository(client).permissions.push is False:
            yield _miss(
                catalogue.DOCTOR_GITHUB, f"This token cannot push to {client.access.name}.", "Use one that can."
            )
        unstated = [each.path for each in own_workflows(self.tree) if any(job.rights is None for job in jobs_of(each))]
        if unstated and default_token_may_write(client):
            message = (
                f"The default workflow token can write, and {listed(unstated)} has a job with no `permissions`. "
                "A new ref for an action there is of low risk, though the action could push."
            )
            remedy = "Add `permissions: {contents: read}` at the top of the workflow, or make the default read-only."
            yield Finding(catalogue.DOCTOR_DEFAULT_TOKEN, Outcome.NOTE, message, remedy, unstated[0])

    def profile(self) -> Iterator[Finding]:
        yield from self.settings.block.notes
        if not self.settings.block.found:
            yield _miss(catalogue.DOCTOR_PROFILE, f"The default branch's {PROFILE_PATH} has no Profile block.", _SET_UP)
        if login := self.settings.profile.solo_maintainer:
            message = f"{login} may approve their own changes. That is weaker: an agent with their token can too."
            remedy = "Give agents an account of their own, then remove `solo maintainer`."
            yield Finding(catalogue.DOCTOR_SOLO_MAINTAINER, Outcome.NOTE, message, remedy)
        if _CONTEXT not in self.tree and (hosts := wired_hosts(self.tree.read)):
            message = f"The default branch has no {_CONTEXT}, so agents in {listed(hosts)} start without its terms."
            remedy = f"Run `kernel setup --agent {hosts[0]}`, which starts one, and merge it."
            yield Finding(catalogue.DOCTOR_CONTEXT, Outcome.NOTE, message, remedy)

    def tests(self) -> Iterator[Finding]:
        run = Run(tree=self.tree.id, command="", problem="no-command")
        if self.settings.whole_suite:
            change = Change.between(self.repo, self.tip, self.tip, Kinds(self.settings.profile))
            with open_workspace(change, self.settings, self.repo, self.progress) as workspace:
                run = workspace.fresh_tree("doctor", self.tree, {}, self.tip).run(
                    "running the suite on the default branch"
                )
        green = summarise(run, None)
        if green.failing:
            message = f"`{run.command}` fails on the default branch, so every change would wait for a person."
            yield replace(_miss(catalogue.DOCTOR_TESTS, message, "Make it pass."), output=run.output)
        elif not green.holds:
            yield replace(
                _miss(catalogue.DOCTOR_TESTS, *explain.problem(run, "on the default branch")), output=run.output or None
            )

    def ci(self) -> Iterator[Finding]:
        own = own_workflows(self.tree)
        if not pull_request_ci(own):
            remedy = "Add `pull_request` to the events of your CI. With no CI, the first `kernel setup` drafts one."
            yield _miss(catalogue.DOCTOR_CI, "No workflow of the project's own runs on pull requests.", remedy)
        if self.settings.profile.auto_merge and "private-key" not in self.tree.text(callers.JUDGE_PATH):
            yield from workflows.unstarted_by_auto_merge(own)
            if self._has_queue:
                message = "Auto merge cannot use the merge queue, since GITHUB_TOKEN would start no run for it."
                yield _miss(catalogue.DOCTOR_CI, message, "Give the merge job an App's `client-id` and `private-key`.")

    def callers(self) -> Iterator[Finding]:
        if missing := [path for path in (callers.EVIDENCE_PATH, callers.JUDGE_PATH) if path not in self.tree]:
            yield _miss(catalogue.DOCTOR_WORKFLOWS, f"The default branch lacks {listed(missing)}.", _SET_UP)
            return
        if lacking := suite_callers.lacking_in(self.tree):
            yield self._behind(lacking)
        judge = self.tree.text(callers.JUDGE_PATH).replace("\\", "")
        ci = pull_request_ci(own_workflows(self.tree))
        if unheard := [
            workflow.name
            for workflow in ci
            if not re.search(rf"""[\[,-] *["']?{re.escape(workflow.name)}["']? *(?:[],#]|$)""", judge, re.M)
        ]:
            message = f"The end of {listed(unheard)} does not wake the judge, so auto merge may not go ahead."
            yield Finding(
                catalogue.DOCTOR_WORKFLOWS, Outcome.NOTE, message, "Add it under `workflow_run`.", callers.JUDGE_PATH
            )

    def _behind(self, lacking: list[str]) -> Finding:
        message = f"The callers are behind this kernel. They lack {listed(lacking)}."
        remedy = "Run `kernel setup --uses OWNER/thin-kernel@REF` with this kernel's release, and merge what it writes."
        if self._has_queue:
            return _miss(catalogue.CALLERS_BEHIND, f"{message} So nothing answers the merge queue.", remedy)
        return Finding(catalogue.CALLERS_BEHIND, Outcome.NOTE, f"{message} So no suite runs after a merge.", remedy)

    def protection(self) -> Iterator[Finding]:
        branch = self.clone.default_branch
        rules, context = protection(self.clone.client, branch), status_context(branch)
        if context not in rules.required and rules.hidden:
            message = f"{branch} is protected, and this token cannot see whether that requires {context}."
            yield Finding(catalogue.DOCTOR_PROTECTION_UNKNOWN, Outcome.NOTE, message, "Run this with an admin's token.")
        elif context not in rules.required:
            message = f"{branch} does not require the status {context}, so a pull request can merge without it."
            yield _miss(catalogue.DOCTOR_PROTECTION, message, "Have an admin run `kernel setup --apply-ruleset`.")

    def means_to_release(self) -> bool:
        """Say whether the repository means to release. If it does not, a miss is only a note."""
        with suppress(Refusal):
            return releases.CALLER_PATH in self.tree or bool(self.settings.profile.release_workflow)
        return False

    def version(self) -> Iterable[Finding]:
        if globs := self.settings.profile.packages:
            find_packages(files_of(self.tree), globs)
        else:
            VersionFiles.find(files_of(self.tree), self.settings.profile.version_file).require_one()
        return ()

    def release(self) -> Iterator[Finding]:
        if releases.CALLER_PATH not in self.tree:
            yield _miss(catalogue.DOCTOR_RELEASE, f"The default branch lacks {releases.CALLER_PATH}.", _SET_UP)
        if releases.is_behind(self.tree.text(releases.CALLER_PATH)):
            message = "The release caller has no `prerelease` or `branch`, and never looks again at a slow publish."
            yield Finding(catalogue.CALLERS_BEHIND, Outcome.NOTE, message, _SET_UP, releases.CALLER_PATH)
        try:
            client = self.clone.client
        except Refusal:
            client = None  # the check of GitHub has said why
        yield from preflight.stalls(self.tree, self.settings.profile, client)


def _miss(id: FindingId, message: str, next: str) -> Finding:
    return Finding(id, Outcome.BLOCKED, message, next)
