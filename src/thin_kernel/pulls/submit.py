"""From a branch to its pull request: gate it, push it, open it."""

from thin_kernel.findings import Finding, Outcome, Verdict
from thin_kernel.gate import PARTS
from thin_kernel.gate.local import check_clone
from thin_kernel.git import refs, remote
from thin_kernel.git.history import log
from thin_kernel.pulls.clone import Clone
from thin_kernel.pulls.readiness import AUTO_MERGE_LABEL
from thin_kernel.pulls.squash import squash_subject
from thin_kernel.syntax.commits import Message
from thin_kernel.tdd.runs import Progress

_LONGEST_TITLE = 256
_LONGEST_BODY = 60_000


def submit(
    clone: Clone, *, base: str | None, title: str | None, draft: bool, auto_merge: bool, progress: Progress
) -> Verdict:
    """A change that waits for a person is submitted too: the pull request is where they decide."""
    repo, branch = clone.repo, clone.work_branch()
    base = base and base.removeprefix("origin/")
    pull = clone.pull_of(branch, base)
    base = pull.base.ref if pull else base or clone.default_branch
    remote.fetch_branches(repo, base)
    head = refs.resolve(repo, "HEAD")
    verdict = check_clone(
        repo, base=f"refs/remotes/origin/{base}", head=head, branch=branch, parts=PARTS, trial=None, progress=progress
    )
    if verdict.outcome in (Outcome.BLOCKED, Outcome.ERROR):
        return verdict
    commits = log(repo, "--reverse", "--no-merges", f"{verdict.fields['base']}..{head}")
    if not commits:
        empty = Finding(
            "nothing-committed", Outcome.BLOCKED, f"{base} has all of {branch} already.", "Commit your work."
        )
        return Verdict((*verdict.findings, empty), verdict.fields)
    progress(f"Pushing {branch}")
    remote.push(repo, head, branch)
    remote.track(repo, branch)
    if pull is None:
        messages = [commit.message for commit in commits]
        title = squash_subject(title or _main_subject(messages, branch), branch, messages)[:_LONGEST_TITLE]
        pull = clone.open_pull(branch, base, title=title, body=_body(messages), draft=draft)
    elif title and title != pull.title:
        clone.client.send("PATCH", f"pulls/{pull.number}", title=title)
    if auto_merge and all(label.name != AUTO_MERGE_LABEL for label in pull.labels):
        clone.client.send("POST", f"issues/{pull.number}/labels", labels=[AUTO_MERGE_LABEL])
    return Verdict(verdict.findings, {**verdict.fields, "pull_request": pull.number, "url": pull.html_url})


def _main_subject(messages: list[Message], branch: str) -> str:
    """That of the first commit of the change's own type, and not of the test that came before it."""
    type = Message(squash_subject("", branch, messages)).type
    return next((message for message in messages if message.type == type), messages[0]).subject


def _body(messages: list[Message]) -> str:
    if len(messages) == 1:
        return messages[0].text.strip().partition("\n")[2].strip()[:_LONGEST_BODY]
    return "\n".join(f"- {message.subject}" for message in messages)[:_LONGEST_BODY]
