"""The plans of packages that have versions of their own. History is read once, however many there are."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from thin_kernel import graph
from thin_kernel.findings import cannot_judge, catalogue, listed
from thin_kernel.git.history import Commit, log, touched_paths
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.tags import TagFormat, package_format, tag_names
from thin_kernel.release.changes import Changes
from thin_kernel.release.plan import Choices, ReleasePlan, ReleaseSource, classified, proposed
from thin_kernel.results.release import OmittedCommit, ReleaseChange
from thin_kernel.stack.packages import Package, find_packages
from thin_kernel.stack.versions import files_of


def plan_packages(source: ReleaseSource, globs: Sequence[str], choices: Choices) -> list[ReleasePlan]:
    """Plan each package, after the siblings that it pins."""
    repo, head = source.repo, source.head
    tree = Tree.of(repo, head)
    packages = _in_order(find_packages(files_of(tree), globs))
    chosen = _chosen_versions(choices, packages)
    formats = {each.name: package_format(tree, each.name, each.tag_prefix) for each in packages}
    tags, reached = tag_names(repo), _tagged_commits(repo, head)
    previous = {each.name: _last_tag(repo, each, formats[each.name], reached, choices) for each in packages}
    starts = {name: tag and reached[tag] for name, tag in previous.items()}
    commits = _since_the_oldest(repo, head, starts.values())
    own = _commits_by_package(repo, commits, packages, starts)
    changes = classified(repo, head, commits, choices, only={sha for each in own.values() for sha in each})
    tagged = set(reached.values())
    plans: dict[str, ReleasePlan] = {}
    for package in packages:
        name, share = package.name, _share(changes, own[package.name], tagged)
        pinned = [plans[other] for other in sorted(package.pins) if other in plans and plans[other].version]
        taken = (f"deps: take {each.package} {each.version}" for each in pinned)
        share.listed[:0] = [ReleaseChange(head, "deps", False, subject) for subject in taken]
        plan = ReleasePlan(head, formats[name], previous[name], share, (), folder=package.folder, package=name)
        plan = replace(plan, after=tuple(each.tag or "" for each in pinned))
        own_choices = replace(choices, version=chosen.get(name))
        plans[name] = proposed(source, plan, own_choices, tags, partial(getattr, package, "version"))
    return list(plans.values())


def _in_order(packages: Sequence[Package]) -> list[Package]:
    by_name = {package.name: package for package in packages}
    needs = {name: package.pins & by_name.keys() for name, package in by_name.items()}
    if cycle := graph.find_cycle(needs):
        message = f"{listed(cycle[:-1])} pin each other, so none of them can be published first."
        raise cannot_judge(catalogue.USAGE, message, "Make one of those pins a range, or give them one version.")
    return [by_name[name] for wave in graph.waves(needs) for name in wave]


def _chosen_versions(choices: Choices, packages: Sequence[Package]) -> dict[str, str]:
    """Read `NAME=VERSION` for each package whose version a person has chosen."""
    pairs = [word.rpartition("=") for word in (choices.version or "").replace(",", " ").split()]
    chosen = {name or choices.package or "": version for name, _, version in pairs}
    names = [package.name for package in packages]
    if "" in chosen or (choices.since and not choices.package):
        remedy = "Name the package with --package, or write a version as NAME=VERSION."
        raise cannot_judge(catalogue.USAGE, "Each package here has a version of its own.", remedy)
    if unknown := [name for name in (*chosen, choices.package) if name and name not in names]:
        raise cannot_judge(
            catalogue.USAGE, f"No package is called '{unknown[0]}'.", f"Name one of {listed(names, 50)}."
        )
    return {name: version for name, version in choices.kept_versions.items() if name in names} | chosen


def _tagged_commits(repo: Repository, head: str) -> dict[str, str]:
    """Give the commit of each tag that head descends from."""
    shown = "--format=%(refname:lstrip=2) %(objectname) %(*objectname)"
    rows = map(str.split, repo.text("for-each-ref", f"--merged={head}", shown, "refs/tags").splitlines())
    return {row[0]: row[-1] for row in rows}


def _last_tag(
    repo: Repository, package: Package, format: TagFormat, reached: Mapping[str, str], choices: Choices
) -> str | None:
    if choices.since and choices.package == package.name:
        if choices.since not in reached or not format.version(choices.since):
            message = f"This branch has no release of {package.name} that is called '{choices.since}'."
            raise cannot_judge(catalogue.UNKNOWN_REF, message, f"Its tags are {format.text}. Run `git fetch --tags`.")
        return choices.since
    final = {tag: version for tag, version in format.versions(reached).items() if not version.prerelease}
    return max(final, key=final.__getitem__, default=None) or _earlier_tag(repo, package, reached)


def _earlier_tag(repo: Repository, package: Package, reached: Mapping[str, str]) -> str | None:
    """Find the tag that another tool gave the version in a package's files, or that the whole repository had."""
    names = (package.name, package.name.rpartition("/")[2], posixpath.basename(package.folder))
    prefixes = (*(f"{name}{joint}" for name in names for joint in ("-v", "@", "/v", "-")), "v", "")
    tags = (tag for prefix in prefixes if (tag := f"{prefix}{package.version}") in reached)
    return next(
        (tag for tag in tags if repo.answer("rev-parse", "--verify", "--quiet", f"{reached[tag]}:{package.folder}")),
        None,
    )


def _since_the_oldest(repo: Repository, head: str, starts: Iterable[str | None]) -> list[Commit]:
    known = set(starts)
    common = None if None in known else repo.answer("merge-base", "--octopus", *filter(None, known))
    return log(repo, head, *([f"^{common}"] if common else []))


def _commits_by_package(
    repo: Repository, commits: Sequence[Commit], packages: Sequence[Package], starts: Mapping[str, str | None]
) -> dict[str, set[str]]:
    """Give each package's unreleased commits. A path belongs to the innermost package that holds it."""
    by_folder = {package.folder: package.name for package in packages}
    bits = {package.name: 1 << position for position, package in enumerate(packages)}

    @cache
    def owner(folder: str) -> str | None:
        return by_folder.get(folder) or (owner(posixpath.dirname(folder)) if folder else None)

    released: dict[str, int] = defaultdict(int)  # by commit, a bit for each package whose last release holds it
    for name, start in starts.items():
        released[start or ""] |= bits[name]
    touched = touched_paths(repo, commits)
    own: dict[str, set[str]] = {name: set() for name in bits}
    for commit in commits:
        for parent in commit.parents:
            released[parent] |= released[commit.sha]
        paths = touched.get(commit.sha, ()) if commit.parents else Tree.of(repo, commit.sha).entries
        for holder in {owner(path.rpartition("/")[0]) for path in paths}:
            if holder and not released[commit.sha] & bits[holder]:
                own[holder].add(commit.sha)
    return own


def _share(changes: Changes, own: set[str], tagged: set[str]) -> Changes:
    """Give one package's part of the classified commits."""
    share = Changes(unclassified=[commit for commit in changes.unclassified if commit.sha in own])
    for change in (each for each in changes.listed if each.sha in own):
        if change.sha in tagged and change.subject.startswith("chore(release)"):  # a squash dropped its trailer
            share.omitted.append(OmittedCommit(change.sha, change.subject, "release"))
        else:
            share.listed.append(change)
    for omitted in (each for each in changes.omitted if each.sha in own):
        if omitted.reason == "cancelled" and omitted.by not in own:  # it undoes what this package has released
            share.listed.append(ReleaseChange(omitted.sha, "revert", False, omitted.subject))
        else:
            share.omitted.append(omitted)
    share.answers.update((sha, answer) for sha, answer in changes.answers.items() if sha in own)
    share.disputed.update((sha, line) for sha, line in changes.disputed.items() if sha in own)
    return share
