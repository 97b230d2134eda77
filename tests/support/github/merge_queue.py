"""The merge queue of the fake GitHub, and the checks that a branch requires."""

from dataclasses import dataclass

QUEUE_RULE = {
    "type": "merge_queue",
    "parameters": {
        "check_response_timeout_minutes": 60,
        "grouping_strategy": "ALLGREEN",
        "max_entries_to_build": 5,
        "max_entries_to_merge": 5,
        "merge_method": "SQUASH",
        "min_entries_to_merge": 1,
        "min_entries_to_merge_wait_minutes": 0,
    },
}


@dataclass
class Entry:
    """`group` is a temporary commit on `branch`, whose parent is the group ahead of it."""

    pull: object
    enqueuer: str
    group: str
    branch: str


class MergeQueue:
    """A part of `State`. Only main has rules."""

    def has_queue(self, branch):
        return branch == "main" and QUEUE_RULE in self.rules

    def required(self, branch):
        rules = [rule for rule in self.rules if rule["type"] == "required_status_checks" and branch == "main"]
        names = {check["context"] for rule in rules for check in rule["parameters"]["required_status_checks"]}
        return names | set(self.classic_checks or () if branch == "main" else ())

    def required_states(self, branch, sha):
        """Gives None for a check that has not ended."""
        runs = {run["name"]: run["conclusion"] for run in self.check_runs if run["head_sha"] == sha}
        states = runs | {each["context"]: each["state"] for each in self.statuses.get(sha, ())}
        read = {"skipped": "success", "neutral": "success", "pending": None}
        return {read.get(states.get(name), states.get(name)) for name in self.required(branch)}

    def why_not_queued(self, pull, head):
        reasons = {
            "No merge queue found for the branch": not self.has_queue(pull.base),
            "Pull request is already in the queue": any(entry.pull is pull for entry in self.queue),
            "Expected head oid does not match": head != self.head_of(pull),
            "Pull request is not mergeable": pull.state != "open" or pull.draft or not self.merged_tree(pull),
            "Required status checks are expected": self.required_states(pull.base, head) - {"success"},
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    def enqueue(self, pull, login):
        ahead = self.queue[-1].group if self.queue else self.bare.git("rev-parse", pull.base)
        tree = self.bare.git("merge-tree", "--write-tree", ahead, self.head_of(pull))
        group = self.bare.git("commit-tree", "-p", ahead, "-m", f"{pull.title} (#{pull.number})", tree)
        self.queue.append(Entry(pull, login, group, f"gh-readonly-queue/{pull.base}/pr-{pull.number}-{ahead}"))
        self.bare.git("update-ref", f"refs/heads/{self.queue[-1].branch}", group)
        return self.queue[-1]

    def work_the_queue(self):
        """Merges each group at the front whose required checks have passed, and drops one whose checks have failed."""
        while self.queue and None not in (states := self.required_states("main", self.queue[0].group)):
            first = self.queue.pop(0)
            self.bare.git("update-ref", "-d", f"refs/heads/{first.branch}")
            if states <= {"success"}:
                self.bare.git("update-ref", "refs/heads/main", first.group)
                vars(first.pull).update(merged=first.group, state="closed", merged_by=first.enqueuer)
                first.pull.merged_at = self.now()
            else:
                self.event(first.pull, "removed_from_merge_queue", "github-merge-queue[bot]")
                behind, self.queue = self.queue, []
                for entry in behind:
                    self.enqueue(entry.pull, entry.enqueuer)

    def group_event(self, entry):
        ahead = self.bare.git("rev-parse", f"{entry.group}^")
        refs = {"head_ref": f"refs/heads/{entry.branch}", "base_ref": f"refs/heads/{entry.pull.base}"}
        group = {"head_sha": entry.group, "base_sha": ahead, **refs}
        return {"action": "checks_requested", "merge_group": group, "repository": {"default_branch": "main"}}
