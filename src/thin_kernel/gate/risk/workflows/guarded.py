"""The files of which every edit needs a person: the release workflow, the kernel's callers, and what they run."""

import posixpath
import re
from collections.abc import Iterator

from thin_kernel.gate.risk.workflows.document import read_document
from thin_kernel.gate.risk.workflows.powers import jobs_of
from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.manifests import table
from thin_kernel.profile.keys import Profile
from thin_kernel.stack.scripts import named_scripts
from thin_kernel.stack.workflows import EVIDENCE_WORKFLOW, FOLDER, own_workflows, release_candidate, steps_of

_CALLER = re.compile(rf"{FOLDER}/kernel-[^/]*")
_USED_REPOSITORY = re.compile(r"""uses: *["']?([\w.-]+/[\w.-]+)/(?:\.github/workflows|actions)/""")


class GuardedFiles:
    """These are read from the base, whose workflows are the ones that a change might subvert."""

    def __init__(self, base: Tree, profile: Profile) -> None:
        self._base, self._profile = base, profile
        self._evidence = _in_folder(profile.evidence_workflow or EVIDENCE_WORKFLOW)
        self._reasons = dict.fromkeys(_called_by(base, self._evidence), "The evidence workflow runs it.")
        self._reasons[self._evidence] = "It is the evidence workflow."
        self._has_read_workflows = False

    def why(self, path: str) -> str | None:
        """Say why a path is guarded, if it is."""
        if _CALLER.fullmatch(path) and path != self._evidence:
            return "It calls the kernel."
        if path.startswith(".github/") and not self._has_read_workflows:
            self._has_read_workflows = True
            self._reasons = dict(self._other_workflows()) | self._reasons
        while path and path not in self._reasons:
            path = posixpath.dirname(path)
        return self._reasons.get(path)

    def _other_workflows(self) -> Iterator[tuple[str, str]]:
        base, stated = self._base, self._profile.release_workflow
        own = own_workflows(base)
        callers = (base.text(path) for path in base.entries if _CALLER.fullmatch(path))
        kernels = {"/thin-kernel"} | {name for text in callers for name in _USED_REPOSITORY.findall(text)}
        for workflow in own:
            if any(f"{name}/".lower() in base.text(workflow.path).lower() for name in kernels):
                yield workflow.path, "It calls the kernel."
        found = release_candidate(own)
        # A workflow that tests branches and tags alike, with no secret and no right to write, releases nothing.
        publishes = found and (not found.is_mixed or found.verifiers or any(job.privilege for job in jobs_of(found)))
        if release := _in_folder(stated) if stated else found.path if found and publishes else None:
            called = (path for path in _called_by(base, release) if path.startswith(".github/"))
            yield from ((path, "The release workflow runs it.") for path in called)
            yield release, "It is the release workflow."


def _in_folder(workflow: str) -> str:
    return f"{FOLDER}/{posixpath.basename(workflow)}"


def _called_by(tree: Tree, workflow: str) -> set[str]:
    """List the local workflows, the folders of local actions and the scripts that a workflow reaches."""
    found: set[str] = set()
    pending = [workflow]
    while pending:
        path = pending.pop()
        document = (read_document(tree.read(path)) if path in tree else None) or {}
        jobs = [table(document, "runs"), *map(table, table(document, "jobs").values())]
        programs = (table(document, "runs").get(key) for key in ("pre", "main", "post"))
        found |= {posixpath.normpath(posixpath.join(posixpath.dirname(path), str(each))) for each in programs if each}
        for user in (user for job in jobs for user in (job, *steps_of(job))):
            found |= named_scripts(tree, str(user.get("run", "")))
            if (uses := str(user.get("uses"))).startswith("./"):
                local = posixpath.normpath(uses)
                files = {local, *(posixpath.normpath(f"{local}/action.{suffix}") for suffix in ("yml", "yaml"))}
                pending += files - found
                found |= files
    return found
