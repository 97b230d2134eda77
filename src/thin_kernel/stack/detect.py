"""Find the commands that test a tree that has no Profile."""

import posixpath
import shlex
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.base import languages, provided
from thin_kernel.languages.shared.detection import Detector, TestCommands, WithoutManifest
from thin_kernel.languages.shared.manifests import files_named


class _Project(NamedTuple):
    folder: str
    commands: TestCommands


@lru_cache(maxsize=4)
def detect(tree: Tree) -> TestCommands | None:
    """Chain the commands of the projects at the root, or failing those, of the outermost projects in folders.

    The result is None when the tree has no tests that the kernel knows how to run.
    """
    detectors = provided(language.detector() for language in languages())

    def without_manifest(when: WithoutManifest) -> list[_Project]:
        return _at_root(tree, [detector for detector in detectors if when == detector.WITHOUT_MANIFEST])

    declared = [detector for detector in detectors if any(name in tree for name in detector.MANIFESTS)]
    found = (
        _at_root(tree, declared)
        or without_manifest("beside-others") + _in_folders(tree, detectors)
        or without_manifest("last-resort")
    )
    tests = _chain((folder, commands.test_command) for folder, commands in found)
    installs = _chain((folder, commands.install_command) for folder, commands in found)
    builds = _chain((folder, commands.build_command) for folder, commands in found)
    packages = (each.packages or {f"{folder}: {each.install_command}"} for folder, each in found)
    return TestCommands(tests, installs, builds, frozenset().union(*packages)) if tests else None


def installs_the_same(old: Tree, new: Tree) -> bool:
    """Say whether the detected commands of two trees differ only in how they spell the same packages."""
    before, after = detect(old), detect(new)
    return bool(
        before and after and before != after and before == replace(after, install_command=before.install_command)
    )


def _at_root(tree: Tree, detectors: list[Detector]) -> list[_Project]:
    return [_Project("", commands) for detector in detectors if (commands := detector.detect(tree, ""))]


def _in_folders(tree: Tree, detectors: list[Detector]) -> list[_Project]:
    """Find the projects below the root. One that lies inside another of its language is taken to be part of it."""
    by_manifest = {name: detector for detector in detectors if detector.IN_FOLDERS for name in detector.MANIFESTS}
    found: list[tuple[Detector, _Project]] = []
    for path in sorted(files_named(tree, *by_manifest), key=len):
        folder, name = posixpath.split(path)
        if not folder or any(
            is_one(f"{folder}/") for is_one in (layout.is_test, layout.is_setting, layout.is_leftover)
        ):
            continue
        detector = by_manifest[name]
        is_inside = any(known is detector and f"{folder}/".startswith(f"{outer.folder}/") for known, outer in found)
        if not is_inside and (commands := detector.detect(tree, folder)):
            found.append((detector, _Project(folder, commands)))
    return [project for _, project in found]


def _chain(commands: Iterable[tuple[str, str | None]]) -> str | None:
    steps = [f"(cd ./{shlex.quote(folder)} && {step})" if folder else step for folder, step in commands if step]
    return " && ".join(steps) or None
