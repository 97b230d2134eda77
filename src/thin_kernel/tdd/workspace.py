"""Make fresh trees, and run the project's commands in them."""

import os
import re
import secrets
import shlex
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from thin_kernel.git import fresh
from thin_kernel.git.checkout import working_trees
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.base import languages, provided
from thin_kernel.languages.shared.environment import TreeContext
from thin_kernel.languages.shared.runner import LENIENT, SESSION, Runner, Selection, Session
from thin_kernel.process.scratch import run_name, scratch_folder
from thin_kernel.process.supervisor import Limits, Supervisor, default_memory_limit
from thin_kernel.profile.kinds import Kind
from thin_kernel.profile.resolve import Settings
from thin_kernel.tdd import generated, variables
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.progress import Progress, phase
from thin_kernel.tdd.reports import Execution, read_execution, tail


@dataclass(frozen=True)
class TestWorkspace:
    """A test workspace makes the fresh trees in which tests run.

    `checkout` is the user's working tree, from which installed dependencies are borrowed.
    """

    change: Change
    settings: Settings
    checkout: Repository | None
    folder: Path
    supervisor: Supervisor
    borrowed: list[str]
    limits: Limits
    progress: Progress

    def new_scratch(self) -> Path:
        """Name a folder for one tree. The name is random, because a test must not learn from it which run it is in."""
        return self.folder / secrets.token_hex(4)

    def fresh_tree(
        self, name: str, tree: Tree, edits: fresh.Edits, commit: str, scratch: Path | None = None
    ) -> "FreshTree":
        """Check a tree out and set it up. The first word of `name`, such as `red`, heads its progress lines."""
        label = name.partition("-")[0].upper()
        with phase(self.progress, f"{label}: preparing a fresh tree", announce=False):
            id, context = self._check_out(tree, edits, commit, scratch or self.new_scratch())
            env = variables.for_project(os.environ, context.root, context.scratch)
            environments = provided(language.environment() for language in languages())
            installed = [
                each.provide_dependencies(context, env) for each in environments if each.applies(self.change.head)
            ]
        if edits:
            env[LENIENT] = "1"
        needs_whole_setup = context.stated_setup or not all(installed)
        setup = self.settings.profile.setup_command if needs_whole_setup else self.settings.build_command
        failure = None
        if setup:
            with phase(self.progress, f"{label}: set-up, `{setup}`"):
                setup_env = {**env, "THIN_KERNEL_SETUP": "1"}
                ended = self.supervisor.run(setup, cwd=context.root, env=setup_env, limits=self.limits)
            if ended.exit_code != 0:
                problem = ended.limit or "setup-failed"
                failure = Run(
                    tree=id, command=setup, exit_code=ended.exit_code, problem=problem, output=tail(ended.output)
                )
        if self.checkout:
            generated.copy_generated(self.borrowed, self.checkout.root, context.root)
        return FreshTree(self, label, id, context, env, failure)

    def _check_out(self, tree: Tree, edits: fresh.Edits, commit: str, scratch: Path) -> tuple[str, TreeContext]:
        # Some suites depend on the name of the project's folder.
        root = scratch / "tree" / (self.checkout.root.name if self.checkout else "project")
        id = fresh.check_out(tree, edits, root, commit=commit, checkout=self.checkout.root if self.checkout else None)
        setup = self.settings.profile.setup_command
        stated = setup if self.settings.origin("setup command") == "profile" else None
        checkouts = tuple(working_trees(self.checkout)) if self.checkout else ()
        suite = self.settings.whole_suite or ""
        return id, TreeContext(
            root=root,
            scratch=scratch,
            base=self.change.base,
            head=self.change.head,
            added=tuple(file.path for file in self.change.of_kind(Kind.IMPLEMENTATION) if not file.old),
            checkouts=checkouts,
            command=suite,
            stated_setup=stated,
            can_install=bool(setup and not stated),
        )


@dataclass(frozen=True)
class FreshTree:
    workspace: TestWorkspace
    label: str
    id: str
    context: TreeContext
    env: dict[str, str]
    setup_failure: Run | None

    def run(self, purpose: str, selection: Selection | None = None) -> Run:
        return self.execute(purpose, selection).run

    def execute(
        self,
        purpose: str,
        selection: Selection | None = None,
        limits: Limits | None = None,
        files: Mapping[str, str] | None = None,
    ) -> Execution:
        """Run the selected tests, or the whole suite.

        `purpose` is what the progress line says, and `files` are written into the session's folder for the runner.
        """
        if self.setup_failure:
            return Execution(self.setup_failure)
        if not self.context.command:
            return Execution(Run(tree=self.id, command="", problem="no-command"))
        workspace = self.workspace
        template = (selection and workspace.settings.profile.test_command) or self.context.command
        folder = Path(tempfile.mkdtemp(prefix="run-", dir=self.context.scratch))
        session = Session(self.context.root, workspace.change.head, folder, template, selection)
        session.write_selection()
        for name, content in (files or {}).items():
            (folder / name).write_text(content)
        env = {**self.env, SESSION: str(folder), **({LENIENT: "1"} if selection else {})}
        runners = _runners_for(session.tree)
        for runner in runners:
            runner.listen(session, env)
        with phase(workspace.progress, f"{self.label}: {purpose}"):
            ended = workspace.supervisor.run(
                _fill(session), cwd=session.root, env=env, limits=limits or workspace.limits
            )
        return read_execution(self.id, session, runners, ended)


@contextmanager
def open_workspace(
    change: Change, settings: Settings, checkout: Repository | None, progress: Progress
) -> Iterator[TestWorkspace]:
    checkout = None if checkout is None or checkout.bare else checkout
    profile = settings.profile
    has_setup = settings.origin("setup command") == "profile" and bool(profile.setup_command)
    borrowed = generated.find_generated(checkout, change.head, has_setup=has_setup) if checkout else []
    memory = profile.test_memory_limit * 2**20 if profile.test_memory_limit else default_memory_limit()
    with scratch_folder() as folder, Supervisor(run_name(folder)) as supervisor:
        limits = Limits(profile.test_timeout, memory)
        yield TestWorkspace(change, settings, checkout, folder, supervisor, borrowed, limits, progress)


def _runners_for(tree: Tree) -> dict[Runner, str]:
    """Find the runners that a command in this tree could start, each with the name of its language."""
    known = ((language.name, runners) for language in languages() for runners in provided([language.runners()]))
    return {runner: name for name, runners in known for runner in runners if runner.applies(tree)}


def _fill(session: Session) -> str:
    paths = dict.fromkeys(map(_argument, session.selection or ()))
    words = {"testPaths": shlex.join(paths), "report": shlex.quote(str(session.report))}
    # The words arrive quoted, so quotes that the Profile put around the placeholder alone would undo that.
    return re.sub(r"""(['"]?)\{(testPaths|report)\}\1""", lambda found: words[found[2]], session.command)


def _argument(path: str) -> str:
    if argument := layout.conventions_of(path).test_argument(path):
        return argument
    return f"./{path}" if path.startswith(("-", "@")) else path
