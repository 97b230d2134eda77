"""`kernel release bump`: the version, in the working tree. All files change or none does."""

import os
from collections.abc import Sequence
from pathlib import Path

from thin_kernel.findings import Finding, Outcome, cannot_judge, catalogue, listed
from thin_kernel.git.files import finish_replacing, replace_files
from thin_kernel.git.repository import Repository
from thin_kernel.languages.shared.versions import NAME_IT, ProjectFiles
from thin_kernel.profile.block import block_in_file, parse_block
from thin_kernel.profile.lines import PROFILE_PATH, document_in_file
from thin_kernel.release.version import parse_version
from thin_kernel.results.release import BumpResult
from thin_kernel.stack.package_remarks import package_remarks
from thin_kernel.stack.packages import bumped_packages, find_packages
from thin_kernel.stack.versions import VersionFiles


def bump(repo: Repository, version: str, trial: Path | None, package: str | None) -> BumpResult:
    wanted = str(parse_version(version))
    if repo.bare:
        raise cannot_judge(catalogue.NOT_A_REPOSITORY, f"{repo.root} has no working tree.", "Run this in a clone.")
    finished = finish_replacing(repo)
    own = repo.root / PROFILE_PATH
    if trial:
        block = block_in_file(trial)
    else:
        document = document_in_file(own) if own.exists() else b""
        block = parse_block(document, PROFILE_PATH)
    if block.profile.packages or package:
        edited, remarks = _of_a_package(files_on_disk(repo), block.profile.packages, package, wanted)
    else:
        edited, remarks = _of_the_repository(files_on_disk(repo), block.profile.version_file, wanted)
    replace_files(repo, edited)
    return BumpResult((*block.notes, *remarks), wanted, list(dict.fromkeys([*finished, *edited])))


def _of_the_repository(
    files: ProjectFiles, stated: Sequence[str], version: str
) -> tuple[dict[str, bytes], list[Finding]]:
    found = VersionFiles.find(files, stated)
    edited, remarks = found.bumped(version), found.remarks(version)
    if not (found.locations or remarks):
        message = "No file holds the version, so the tag alone does."
        remarks.append(Finding(catalogue.RELEASE_NO_VERSION_FILE, Outcome.NOTE, message, f"If one should: {NAME_IT}"))
    return edited, remarks


def _of_a_package(
    files: ProjectFiles, globs: Sequence[str], name: str | None, version: str
) -> tuple[dict[str, bytes], list[Finding]]:
    packages = find_packages(files, globs) if globs else []
    if name is None or all(each.name != name for each in packages):
        message = f"The Profile's `packages` are {listed((each.name for each in packages), 50) or 'none'}."
        raise cannot_judge(catalogue.USAGE, message, "Name one of them with --package.")
    return bumped_packages(files, packages, {name: version}), list(package_remarks(files, packages, {name: version}))


def files_on_disk(repo: Repository) -> ProjectFiles:
    listed = repo.records("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return ProjectFiles(
        dict.fromkeys(path for path in sorted(listed) if (repo.root / path).is_file()),
        lambda path: (repo.root / path).read_bytes(),
        lambda path: os.path.relpath((repo.root / path).resolve(), repo.root),
    )
