"""The scratch repository: making sure that it is one, pushing to it, and following its runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from scripts.github_check.trials import Failed, Trials, Waiting, expect
from thin_kernel.git import fresh, mirror
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.github import pulls, rest, runs
from thin_kernel.github.client import Client
from thin_kernel.github.model import WORKFLOW_LOGIN, Issue, PullRequest, User, WorkflowRun
from thin_kernel.setup.pin import Pin

# The commits claim to be the Actions bot's, so that only a signature tells them from that bot's real ones.
_IDENTITY = {"NAME": WORKFLOW_LOGIN, "EMAIL": f"41898282+{WORKFLOW_LOGIN}@users.noreply.github.com"}


class Details(BaseModel):
    default_branch: str
    private: bool
    owner: User


@dataclass
class Scratch:
    """`root` is the first commit. It has no workflows, so a branch from it starts only the runs that it brings."""

    client: Client
    repo: Repository
    details: Details
    pin: Pin
    trials: Trials
    root: str = ""

    def start(self) -> None:
        """Push the first commit by itself, since the first push to a repository may start no workflow."""
        self.root = self.repo.text("commit-tree", "-m", "chore: start", self.repo.text("mktree"))
        self.push(self.root, self.details.default_branch)

    def commit(self, parent: str, message: str, files: Mapping[str, str]) -> str:
        edits = {path: ("100644", text.encode()) for path, text in files.items()}
        tree = fresh.edited_tree(Tree.of(self.repo, parent), edits)
        return self.repo.text("commit-tree", "-p", parent, "-m", message, tree)

    def push(self, commit: str, branch: str) -> None:
        self.repo.run("push", "--quiet", "origin", f"{commit}:refs/heads/{branch}")

    def propose(self, branch: str, base: str, parent: str, files: Mapping[str, str]) -> PullRequest:
        """Open a pull request of one commit. The branch `feat/add-tax` gives the title `feat: add tax`."""
        title = branch.replace("/", ": ").replace("-", " ")
        self.push(self.commit(parent, title, files), branch)
        return pulls.open_pull(self.client, branch, base, title=title, body="Opened by `scripts/check-github`.")

    def successful_run(self, workflow: str, sha: str) -> Waiting[WorkflowRun]:
        found = yield from self.trials.until(
            f"a run of {workflow} to start at {self.client.access.clone_url}/commit/{sha}",
            lambda: [run for run in runs.runs_at(self.client, sha) if run.path.partition("@")[0].endswith(workflow)],
        )
        run = yield from self.trials.until(
            f"{found[0].html_url} to end",
            lambda: now if (now := runs.get_run(self.client, found[0].id)).status == "completed" else None,
        )
        if run.conclusion != "success":
            failed = [job for job in runs.jobs_of(self.client, run) if job.conclusion == "failure"]
            said = [f"Job {job.name}: {runs.last_words(self.client, job)[-300:]}" for job in failed]
            raise Failed(" ".join([f"{run.html_url} ended in {run.conclusion}.", *said]))
        return run


def local_repository(client: Client, folder: Path, branch: str) -> Repository:
    identity = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in _IDENTITY.items()}
    repo = Repository(folder, variables=identity)
    repo.run("init", "--quiet", f"--initial-branch={branch}")
    repo.run("remote", "add", "origin", client.access.clone_url)
    return mirror.authorised(repo, client.access.server, client.access.token)


def require_empty(client: Client, repo: Repository) -> None:
    refusal = f"{client.access.name} is not an empty scratch repository, so nothing was written: it has"
    remedy = "Create a new repository, with no README, licence or .gitignore."
    expect(not repo.text("ls-remote", "origin"), f"{refusal} commits. {remedy}")
    expect(not rest.get(client, list[Issue], "issues", state="all", per_page=1), f"{refusal} issues. {remedy}")
