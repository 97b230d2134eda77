"""The commit type of a diff that holds only documents, tests, CI settings or dependencies."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from thin_kernel.gate.dependency_edits import moves_only_dependencies
from thin_kernel.git.history import TouchedFile
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.profile.kinds import Kind, Kinds
from thin_kernel.syntax.commit_types import COMMIT_TYPES

_DOCUMENTATION = re.compile(r"(?:docs?|documentation|examples?)/")


class Diff(NamedTuple):
    """These are the files that a commit or a pull request touches, with its subject."""

    subject: str
    files: Sequence[TouchedFile]


def maintenance_types(head: Tree, kinds: Kinds, diffs: Mapping[str, Diff]) -> dict[str, str]:
    """Give `deps`, `ci`, `test` or `docs` to each diff that holds nothing else. A mix takes the first of these."""
    types = {path: _type_by_name(path, kinds) for path in {file.path for each in diffs.values() for file in each.files}}
    likely = {key: diff for key, diff in diffs.items() if diff.files and all(types[file.path] for file in diff.files)}
    # A document among the code may be a template that the code loads.
    paths = {file.path for diff in likely.values() for file in diff.files}
    suspects = [path for path in paths if types[path] == "docs" and not _DOCUMENTATION.match(path)]
    shipped = kinds.hidden_implementation(head, suspects)
    found = {}
    manifests = {
        key: [file for file in diff.files if types[file.path] == "deps" and not layout.is_dependency_list(file.path)]
        for key, diff in likely.items()
    }
    texts = _texts(head, (file for files in manifests.values() for file in files))
    for key, diff in likely.items():
        if shipped.isdisjoint(file.path for file in diff.files) and all(
            old and new and moves_only_dependencies(path, texts.get(old.id, ""), texts.get(new.id, ""), diff.subject)
            for path, old, new in manifests[key]
        ):
            present = {types[file.path] for file in diff.files}
            found[key] = next(type for type in COMMIT_TYPES if type in present)
    return found


def _type_by_name(path: str, kinds: Kinds) -> str | None:
    kind = kinds.by_name(path)
    if kind is Kind.TEST:
        return "test"
    if kind is Kind.DOCUMENTATION:
        return "docs"
    if layout.is_dependency_list(path):
        return "deps"
    if kind is Kind.IMPLEMENTATION:
        return None
    if _DOCUMENTATION.match(path):
        return "docs"
    if layout.is_ci_setting(path):
        return "ci"
    return "deps" if layout.is_manifest(path) else None


def _texts(head: Tree, files: Iterable[TouchedFile]) -> dict[str, str]:
    """Read both versions of each file, by blob id."""
    ids = list({entry.id for file in files for entry in (file.old, file.new) if entry and entry.is_file})
    return {id: data.decode("utf-8-sig", errors="replace") for id, data in zip(ids, head.repo.blobs(ids), strict=True)}
