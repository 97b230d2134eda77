"""Maven, through the JUnit XML that Surefire and Failsafe leave in the tree, and the compiler's errors."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.junit import read_junit
from thin_kernel.languages.shared.manifests import files_named
from thin_kernel.languages.shared.results import Cause, LoadError
from thin_kernel.languages.shared.runner import LENIENT, RunnerReport, Session, prepend, read_report

_COMPILER = re.compile(r"^\[ERROR\] (/.+?\.java):\[(\d+)(?:,\d+)?\] (.*(?:\n(?:\[ERROR\])? +symbol:.*)?)", re.MULTILINE)
_SYNTAX = re.compile(r".* expected$|illegal (?:start|character)|reached end of file|unclosed |not a statement")
_SOURCE_ROOT = re.compile(r"(?:.*/)?src/(?:test(?=/)|(?=main/))")

IS_GENERIC = False


def applies(tree: Tree) -> bool:
    return bool(files_named(tree, "pom.xml"))


def listen(session: Session, env: dict[str, str]) -> None:
    for stale in _reports(session):
        stale.unlink()
    classes = [Path(path).stem for path in session.selection or () if path.endswith(".java")]
    if classes and all(name.isidentifier() for name in classes):
        chosen = ",".join(f"{name},{name}$*" for name in classes)
        prepend(
            env, "MAVEN_OPTS", f"-Dtest={chosen} -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false", " "
        )
    if LENIENT in env:
        prepend(env, "MAVEN_OPTS", "-Dmaven.test.failure.ignore=true", " ")


def read(session: Session, output: str) -> list[RunnerReport]:
    results = [result for file in _reports(session) for result in read_junit(read_report(file), session)]
    errors = list(_compile_errors(session, output))
    if not results and not errors:
        return [RunnerReport()] if session.selection and "BUILD SUCCESS" in output else []
    return [RunnerReport(results, errors, complete="terminated without properly saying goodbye" not in output)]


def _reports(session: Session) -> list[Path]:
    projects = map(posixpath.dirname, files_named(session.tree, "pom.xml"))
    return sorted(file for folder in projects for file in (session.root / folder).glob("target/*-reports/TEST-*.xml"))


def _compile_errors(session: Session, output: str) -> Iterator[LoadError]:
    """Read the compiler's errors. One error keeps all of a module's tests from compiling."""
    for file, line, text in _COMPILER.findall(output):
        path, said = session.relative(file), " ".join(text.replace("[ERROR]", "").split())
        cause: Cause = "syntax" if _SYNTAX.match(said) else "compile"
        if package := re.match(r"package (\S+) does not exist", said):
            cause, said = "module", f"package '{package[1]}' does not exist"
        scope = _SOURCE_ROOT.match(path)
        yield LoadError(path=scope[0].rstrip("/") if scope else "", cause=cause, message=f"{path}:{line}: {said}")
