"""The bench: fresh trees, and the project's commands run in them."""

import os
import posixpath
import re
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from thin_kernel.git import fresh
from thin_kernel.git.checkout import working_trees
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.process import Supervisor
from thin_kernel.profile.resolve import Settings
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.environments import ENVIRONMENTS, generated, variables
from thin_kernel.tdd.environments.interface import Site
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.reports import read_run, tail
from thin_kernel.tdd.runners import RUNNERS
from thin_kernel.tdd.runners.interface import LENIENT, SESSION, Selection, Session


@dataclass(frozen=True)
class Bench:
    """`checkout` is the user's working tree, from which installed dependencies are borrowed."""

    change: Change
    settings: Settings
    checkout: Repository | None
    folder: Path
    supervisor: Supervisor
    borrowed: list[str]

    def fresh_tree(self, name: str, tree: Tree, edits: fresh.Edits, commit: str) -> "FreshTree":
        scratch = self.folder / name
        # Some suites depend on the name of the project's folder.
        root = scratch / "tree" / (self.checkout.root.name if self.checkout else "project")
        id = fresh.check_out(tree, edits, root, commit=commit, checkout=self.checkout.root if self.checkout else None)
        env = variables.for_project(os.environ, root, scratch)
        setup = self.settings.profile.setup_command
        stated = setup if self.settings.origin("setup command") == "profile" else None
        checkouts = tuple(working_trees(self.checkout)) if self.checkout else ()
        suite = self.settings.whole_suite or ""
        site = Site(root, scratch, self.change, checkouts, suite, stated, can_install=bool(setup and not stated))
        installed = [stack.equip(site, env) for stack in ENVIRONMENTS if stack.applies(self.change.head)]
        if edits:
            env[LENIENT] = "1"
        failure = None
        if setup := setup if stated or not all(installed) else self.settings.build_command:
            timeout = self.settings.profile.test_timeout
            ended = self.supervisor.run(setup, cwd=root, env={**env, "THIN_KERNEL_SETUP": "1"}, timeout=timeout)
            if ended.exit_code != 0:
                problem = ended.limit or "setup-failed"
                failure = Run(
                    tree=id, command=setup, exit_code=ended.exit_code, problem=problem, output=tail(ended.output)
                )
        if self.checkout:
            generated.lend(self.borrowed, self.checkout.root, root)
        return FreshTree(self, id, site, env, failure)


@dataclass(frozen=True)
class FreshTree:
    bench: Bench
    id: str
    site: Site
    env: dict[str, str]
    setup_failure: Run | None

    def run(self, selection: Selection | None = None) -> Run:
        if self.setup_failure:
            return self.setup_failure
        if not self.site.command:
            return Run(tree=self.id, command="", problem="no-command")
        profile = self.bench.settings.profile
        template = (selection and profile.test_command) or self.site.command
        folder = Path(tempfile.mkdtemp(prefix="run-", dir=self.site.scratch))
        session = Session(self.site.root, self.bench.change.head, folder, template, selection)
        session.write_selection()
        env = {**self.env, SESSION: str(folder), **({LENIENT: "1"} if selection else {})}
        runners = [runner for runner in RUNNERS if runner.applies(session.tree)]
        for runner in runners:
            runner.listen(session, env)
        ended = self.bench.supervisor.run(_fill(session), cwd=session.root, env=env, timeout=profile.test_timeout)
        return read_run(self.id, session, runners, ended)


@contextmanager
def open_bench(change: Change, settings: Settings, checkout: Repository | None) -> Iterator[Bench]:
    checkout = None if checkout is None or checkout.bare else checkout
    has_setup = settings.origin("setup command") == "profile" and bool(settings.profile.setup_command)
    borrowed = generated.find_generated(checkout, change.head, has_setup=has_setup) if checkout else []
    with (
        tempfile.TemporaryDirectory(prefix="thin-kernel-", ignore_cleanup_errors=True) as folder,
        Supervisor() as supervisor,
    ):
        yield Bench(change, settings, checkout, Path(folder).resolve(), supervisor, borrowed)


def _fill(session: Session) -> str:
    paths = dict.fromkeys(map(_argument, session.selection or ()))
    words = {"testPaths": shlex.join(paths), "report": shlex.quote(str(session.report))}
    # The words arrive quoted, so quotes that the Profile put around the placeholder alone would undo that.
    return re.sub(r"""(['"]?)\{(testPaths|report)\}\1""", lambda found: words[found[2]], session.command)


def _argument(path: str) -> str:
    if path.endswith(".go"):
        return f"./{posixpath.dirname(path)}"
    return f"./{path}" if path.startswith(("-", "@")) else path
