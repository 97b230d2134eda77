"""A fresh tree whose changed code has probes and mutants, and the runs in it."""

import json
import posixpath
import re
import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from thin_kernel.languages.shared.mutation.dialect import PROBES
from thin_kernel.languages.shared.mutation.model import MOST_NUMBERS, Instrumented, InstrumentedFile
from thin_kernel.languages.shared.mutation.splicing import encoded
from thin_kernel.languages.shared.results import Result
from thin_kernel.languages.shared.runner import Selection
from thin_kernel.process.supervisor import Limits
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.mutation.changes import ChangedFunction
from thin_kernel.tdd.reports import Execution
from thin_kernel.tdd.selection import selection_of
from thin_kernel.tdd.workspace import TestWorkspace

_PLACE = re.compile(r"([^\s/\\:\"'(\[]+):\[?(\d+)")


@dataclass(frozen=True)
class ProbedRun:
    """`hits` holds, by the number of a probe or of a guarded mutant, the path and name of each test that reached it."""

    execution: Execution
    hits: Mapping[int, set[tuple[str, str]]]

    @property
    def run(self) -> Run:
        return self.execution.run

    def tests_reaching(self, numbers: Iterable[int], *, by_file: bool = False) -> list[Result]:
        """List the passing tests that may depend on these probes. A hit that names no known test may matter to any."""
        passed = self.run.having("passed")
        wanted: dict[str, Result] = {}
        for path, name in {hit for number in numbers for hit in self.hits.get(number, ())}:
            in_file, named = _candidates(passed, path, name)
            paths = {result.path for result in named}
            if by_file and named:
                named = [result for result in in_file if result.path in paths]
            wanted |= {result.id: result for result in named or in_file}
            if len(wanted) == len(passed):
                break
        return [result for result in passed if result.id in wanted]

    def tests_seen_at(self, numbers: Iterable[int], most: int, preferred: tuple[str, ...]) -> list[Result]:
        """List a few passing tests that are known to have reached these probes. A hit that is in doubt names none.

        Those that have a `preferred` name come first.
        """
        passed = self.run.having("passed")
        seen: list[Result] = []
        hits = {hit for number in numbers for hit in self.hits.get(number, ()) if hit[1]}
        for path, name in sorted(hits, key=lambda hit: (not hit[1].endswith(preferred), hit)):
            named = _candidates(passed, path, name)[1]
            if len({result.path for result in named}) == 1:
                seen.append(max(named, key=lambda result: len(result.name)))
            if len(seen) == most:
                break
        return seen


def _candidates(passed: list[Result], path: str, name: str) -> tuple[list[Result], list[Result]]:
    """Give the tests of the file that a hit names, and those among them that have its name."""
    in_file = [result for result in passed if result.path == path] or passed
    return in_file, [result for result in in_file if name == result.name or name.endswith(f" {result.name}")]


class InstrumentedTree:
    """This tree is apart from GREEN's, so no probe can sway GREEN's verdict."""

    def __init__(self, workspace: TestWorkspace, functions: Sequence[ChangedFunction], name: str) -> None:
        self._workspace = workspace
        scratch = workspace.new_scratch()
        self._folder = scratch / "probes"
        self._folder.mkdir(parents=True)
        self._switch_on(())
        self.functions = dict(_numbered(functions))
        self._files = self._instrumented()
        head = workspace.change.head
        edits = {path: (head.entries[path].mode, file.data) for path, file in self._files.items()}
        for changed in self.functions:
            support = changed.dialect.support_files(changed.source, self._folder)
            edits |= {path: ("100644", data) for path, data in support.items()}
        self._tree = workspace.fresh_tree(name, head, edits, workspace.change.head_commit, scratch)
        self._tree.env[PROBES] = str(self._folder)
        for dialect in {changed.dialect for changed in self.functions}:
            dialect.relax(self._tree.env)

    def run(
        self,
        purpose: str,
        selection: Selection | None,
        limits: Limits,
        mutants: Collection[int] = (),
        trials: Sequence[Mapping[str, object]] = (),
    ) -> ProbedRun:
        """Run tests with these mutants on. A runner that can fork runs `trials` instead, and any other ignores them."""
        self._switch_on(mutants)
        log = self._folder / "hits"
        log.write_bytes(b"")
        # What one mutant leaves in the temporary folder must not fail the tests of the next.
        self._tree.env["TMPDIR"] = tempfile.mkdtemp(prefix="t", dir=self._workspace.folder)
        built = self._build_in(mutants)
        try:
            files = {"trials.json": json.dumps(trials)} if trials else {}
            execution = self._tree.execute(purpose, selection, limits, files)
        finally:
            self._write({path: self._files[path].data for path in built})
        self._tree.reference = self._tree.reference or execution.run
        return ProbedRun(execution, self._read_hits(log))

    def selection_of(self, tests: Iterable[Result]) -> Selection | None:
        return selection_of(tests, self._workspace.change.head)

    def drop_what_does_not_compile(self, output: str) -> bool:
        """Take out the mutants that a compiler's errors point to, or else the functions. Say whether there were any."""
        places = _PLACE.findall(output)
        blamed = {
            file.owners[int(line)]
            for path, file in self._files.items()
            for name, line in places
            if name == posixpath.basename(path) and int(line) in file.owners
        }
        mutants = {number for each in self.functions.values() for number in each.mutants if number in blamed}
        for changed, each in list(self.functions.items()):
            each.mutants = {number: mutant for number, mutant in each.mutants.items() if number not in mutants}
            if not mutants and not blamed.isdisjoint(each.probes):
                del self.functions[changed]
                self._write({changed.path: changed.source.data})
        self._files = self._instrumented()
        self._write({path: file.data for path, file in self._files.items()})
        return bool(blamed)

    def _instrumented(self) -> dict[str, InstrumentedFile]:
        by_path: dict[str, list[ChangedFunction]] = {}
        for changed in self.functions:
            by_path.setdefault(changed.path, []).append(changed)
        return {
            path: within[0].dialect.instrument(
                within[0].source, [self.functions[each] for each in within], self._folder
            )
            for path, within in by_path.items()
        }

    def _build_in(self, numbers: Collection[int]) -> list[str]:
        """Write the mutants that no switch can turn on into their files, and list those files."""
        files = {
            changed.path: changed.source.data[: mutant.node.start_byte]
            + encoded(mutant.text)
            + changed.source.data[mutant.node.end_byte :]
            for changed, each in self.functions.items()
            for number, mutant in each.mutants.items()
            if number in numbers and needs_own_build(changed)
        }
        self._write(files)
        return list(files)

    def _write(self, files: Mapping[str, bytes]) -> None:
        for path, data in files.items():
            (self._tree.context.root / path).write_bytes(data)

    def _switch_on(self, numbers: Collection[int]) -> None:
        (self._folder / "active").write_text(" ".join(map(str, numbers)))

    def _read_hits(self, log: Path) -> dict[int, set[tuple[str, str]]]:
        hits: dict[int, set[tuple[str, str]]] = {}
        root = f"{self._tree.context.root}/"
        with log.open(encoding="utf-8", errors="replace", newline="\n") as lines:
            for found in filter(None, map(re.compile(r"(\d+)\t(.*?)\t(.*)\n").fullmatch, lines)):
                hits.setdefault(int(found[1]), set()).add((f"{found[2]}/".removeprefix(root).rstrip("/"), found[3]))
        return hits


def needs_own_build(changed: ChangedFunction) -> bool:
    return changed.dialect.is_compiled and changed.function.is_value


def _numbered(functions: Sequence[ChangedFunction]) -> Iterable[tuple[ChangedFunction, Instrumented]]:
    """Give each probe and mutant a number of its own. Functions past the limit are left out."""
    numbers = count(1)
    for changed in functions:
        statements = (each.statement for each in changed.statements)
        probes = {next(numbers): each for each in statements if changed.dialect.can_probe(each, changed.function)}
        mutants = {next(numbers): mutant for mutant in changed.mutants}
        if max([0, *probes, *mutants]) >= MOST_NUMBERS:
            return
        yield changed, Instrumented(changed.function, probes, mutants)
