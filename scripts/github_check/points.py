"""The points of docs/security.md, in its order, each with its trial."""

from scripts.github_check import api, gate, probes
from scripts.github_check.probes import probe
from scripts.github_check.trials import Trial


def trials_of(adopted: gate.Gate, *, app: str | None, team: str | None, fork: str | None) -> dict[str, Trial]:
    """No trial does anything until it is first advanced."""
    scratch = adopted.scratch
    return {
        gate.JUDGING: gate.judging(adopted),
        "Concurrency groups": probes.concurrency(scratch),
        "Each job's own permissions": probe(scratch, "permissions", "One job could post a status, and one could not"),
        "Service containers": probe(scratch, "service", "A service answered"),
        "Installing a toolchain": probe(scratch, "toolchain", "Node and Go were installed", probes.TOOLCHAIN),
        "Poetry": probe(scratch, "poetry", "The kernel's Poetry installed a package", probes.POETRY),
        "corepack": probe(scratch, "corepack", "corepack fetched the stated pnpm", probes.COREPACK),
        "A real cache": probes.cache(scratch),
        gate.APP: gate.acting_as_an_app(adopted, app),
        "The release's `gh` step": probes.release_step(adopted),
        gate.RULESETS: gate.ruleset(adopted),
        "Merge queues": gate.merge_queue(adopted),
        "Stacks": api.stacks(scratch),
        "Sub-issues": api.sub_issues(scratch),
        "Blocked-by links": api.blocked_by(scratch),
        "Teams": api.team_members(scratch, team, adopted.tested.author),
        "Verified commits": probes.verified_commits(scratch),
        "Comparing a fork's commit": api.fork_comparison(scratch, fork),
        "The rights that GraphQL fields need": probes.graphql_rights(adopted),
    }
