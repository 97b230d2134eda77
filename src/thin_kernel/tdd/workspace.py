"""Make fresh trees, and run the project's commands in them."""

import os
import re
import secrets
import shlex
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from thin_kernel.git import fresh
from thin_kernel.git.checkout import working_trees
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.base import languages, provided
from thin_kernel.languages.shared import native
from thin_kernel.languages.shared.environment import TreeContext
from thin_kernel.languages.shared.runner import LENIENT, SESSION, Runner, Selection, Session
from thin_kernel.process.scratch import run_name, scratch_folder
from thin_kernel.process.supervisor import CommandResult, Limits, Supervisor, default_memory_limit
from thin_kernel.profile.kinds import Kind
from thin_kernel.profile.resolve import Settings
from thin_kernel.stack.scripts import named_scripts
from thin_kernel.tdd import generated, variables
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.matching import aligned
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
    outdated: dict[str, None] = field(default_factory=dict)  # filled as trees borrow their packages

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
            known = provided(language.environment() for language in languages())
            environments = [each for each in known if each.applies(self.change.head)]
            installed = [each.provide_dependencies(context, env) for each in environments]
            variables.keep_hooks_in_scripts(context.root, named_scripts(tree, context.command), env)
        if edits:
            env[LENIENT] = "1"
        needs_whole_setup = context.stated_setup or not all(installed)
        if not needs_whole_setup:
            self.outdated.update((name, None) for each in environments for name in each.outdated_packages(context))
        fresh_tree = FreshTree(self, label, id, context, env)
        if setup := self.settings.profile.setup_command if needs_whole_setup else self.settings.build_command:
            fresh_tree.set_up(setup)
        if self.checkout:
            generated.copy_generated(self.borrowed, self.checkout.root, context.root)
        for build in filter(None, (each.native_build(context) for each in environments)):
            fresh_tree.build_native_code(build)
        return fresh_tree

    def _check_out(self, tree: Tree, edits: fresh.Edits, commit: str, scratch: Path) -> tuple[str, TreeContext]:
        # Some suites depend on the name of the project's folder.
        root = scratch / "tree" / (self.checkout.root.name if self.checkout else "project")
        checkouts = tuple(working_trees(self.checkout)) if self.checkout else ()
        id = fresh.check_out(tree, edits, root, commit=commit, checkouts=checkouts)
        setup = self.settings.profile.setup_command
        stated = setup if self.settings.origin("setup command") == "profile" else None
        suite = self.settings.whole_suite or ""
        return id, TreeContext(
            root=root,
            scratch=scratch,
            base=self.change.base,
            head=self.change.head,
            added=tuple(file.path for file in self.change.of_kind(Kind.IMPLEMENTATION) if not file.old),
            changed=tuple(file.path for file in self.change.files),
            checkouts=checkouts,
            command=suite,
            stated_setup=stated,
            can_install=bool(setup and not stated),
        )


@dataclass
class FreshTree:
    """A test whose id has a random part gets the id that it has in `reference`, an earlier run of the same tests."""

    workspace: TestWorkspace
    label: str
    id: str
    context: TreeContext
    env: dict[str, str]
    setup_failure: Run | None = None
    reference: Run | None = None

    def set_up(self, command: str) -> None:
        ended = self._prepare("set-up", command)
        if ended.exit_code != 0:
            self._fail(command, ended)

    def build_native_code(self, command: str) -> None:
        """Compile the tree's native code, unless it is there already. Only a change to it makes a failure count."""
        root, is_changed = self.context.root, self._changes_native_code
        is_trusted = self.context.stated_setup or not is_changed
        if self.setup_failure or (is_trusted and any(map(native.is_library, generated.built_in(root)))):
            return
        ended = self._prepare("building native code", command)
        if native.compiler_error(ended.output, self.context.changed) or (ended.exit_code != 0 and not is_trusted):
            self._fail(command, ended)

    @property
    def _changes_native_code(self) -> bool:
        return any(map(native.is_native_source, self.context.changed))

    def _prepare(self, purpose: str, command: str) -> CommandResult:
        workspace, env = self.workspace, {**self.env, "THIN_KERNEL_SETUP": "1"}
        with phase(workspace.progress, f"{self.label}: {purpose}, `{command}`"):
            return workspace.supervisor.run(command, cwd=self.context.root, env=env, limits=workspace.limits)

    def _fail(self, command: str, ended: CommandResult) -> None:
        error = native.compiler_error(ended.output, self.context.changed)
        self.setup_failure = Run(
            tree=self.id,
            command=command,
            exit_code=ended.exit_code,
            problem=None if error else ended.limit or "setup-failed",
            load_errors=(error,) if error else (),
            output="" if error else tail(ended.output),
        )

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
                _fill(session, env), cwd=session.root, env=env, limits=limits or workspace.limits
            )
        execution = read_execution(self.id, session, runners, ended, is_mixed=LENIENT in self.env)
        return replace(execution, run=aligned(execution.run, self.reference)) if self.reference else execution


@contextmanager
def open_workspace(
    change: Change, settings: Settings, checkout: Repository | None, progress: Progress
) -> Iterator[TestWorkspace]:
    checkout = None if checkout is None or checkout.bare else checkout
    profile = settings.profile
    has_setup = settings.origin("setup command") == "profile" and bool(profile.setup_command)
    borrowed = generated.find_generated(checkout, change.head, has_setup=has_setup) if checkout else []
    if checkout and any(native.is_native_source(file.path) for file in change.files):
        borrowed = [path for path in borrowed if not native.is_compiled(checkout.root / path)]
    memory = profile.test_memory_limit * 2**20 if profile.test_memory_limit else default_memory_limit()
    with scratch_folder() as folder, Supervisor(run_name(folder)) as supervisor:
        limits = Limits(profile.test_timeout, memory)
        yield TestWorkspace(change, settings, checkout, folder, supervisor, borrowed, limits, progress)


def _runners_for(tree: Tree) -> dict[Runner, str]:
    """Find the runners that a command in this tree could start, each with the name of its language."""
    known = ((language.name, runners) for language in languages() for runners in provided([language.runners()]))
    return {runner: name for name, runners in known for runner in runners if runner.applies(tree)}


def _fill(session: Session, env: Mapping[str, str]) -> str:
    paths = dict.fromkeys(map(_argument, session.selection or ()))
    words = {"testPaths": shlex.join(paths), "report": shlex.quote(str(session.report))}
    # The words arrive quoted, so quotes that the Profile put around the placeholder alone would undo that.
    command = re.sub(r"""(['"]?)\{(testPaths|report)\}\1""", lambda found: words[found[2]], session.command)
    return variables.keeping_hooks(command, env)


def _argument(path: str) -> str:
    if argument := layout.conventions_of(path).test_argument(path):
        return argument
    return f"./{path}" if path.startswith(("-", "@")) else path
