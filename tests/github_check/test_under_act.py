"""The check with its real workflows, as far as act can run them."""

import pytest

from tests.github_check.rig import probe_branches

# These need Docker, a package registry, or the times of steps.
BEYOND_ACT = ("concurrency", "service", "poetry", "corepack")


@pytest.mark.thorough
def test_the_check_tells_what_act_does_from_what_it_only_pretends(check, github, actions):
    actions.act.cache["GITHUB_GRAPHQL_URL"] = f"{github.url}/api/graphql"
    started, logs = set(), {}

    def run_probe(name, sha):
        file = f"probe-{name}.yml"
        run = github.start_run(file, "push", sha, f"probe/{name}")
        if name.startswith(BEYOND_ACT):
            return github.end_run(run, "cancelled")
        ref = "refs/tags/probe-release" if name == "release" else f"refs/heads/probe/{name}"
        actions.log = ""
        actions._run(run, github.workflows(sha)[file], {"ref": ref}, sha, ref)
        logs[name] = actions.log
        jobs = (job for job in github.check_runs if job["check_suite"]["id"] == run["id"])
        github.jobs += [job | {"run_id": run["id"], "log": "", "annotation": None} for job in jobs]
        return None

    def run_what_is_new():
        for name, sha in probe_branches(github).items():
            if name not in started:
                started.add(name)
                run_probe(name, sha)
        for pull in list(github.pulls.values()):
            if pull.base == "main" and pull.number not in started:
                started.add(pull.number)
                actions.pull_request(pull)
                logs[pull.branch] = actions.log
        for entry in list(github.queue):
            actions.merge_group(entry)
            logs["queue"] = actions.log

    printed = check("--yes", meanwhile=run_what_is_new)
    print(*logs.values(), printed.report, sep="\n")
    assert printed.points("ok") == [
        "`uses: $/`",
        "Rulesets",
        "Merge queues",
        "Stacks",
        "Sub-issues",
        "Blocked-by links",
        "Verified commits",
        "The rights that GraphQL fields need",
    ]
    # act gives both jobs one token, and the stand-ins install nothing, cache nothing and release nothing.
    pretended = {
        "Each job's own permissions": "failure. Job reader:",
        "Installing a toolchain": "failure. Job toolchain:",
        "A real cache": "lists no cache",
        "The release's `gh` step": "left no latest release",
    }
    printed.assert_rows("failed", pretended)
    assert "Job writer" not in printed.report
    assert "Asked for Node 22.11.0" in logs["toolchain"]
    assert "Asked to cache ~/.npm/_cacache" in logs["cache"]
    assert "Asked gh release create probe-release --verify-tag --prerelease=false --latest=true" in logs["release"]
