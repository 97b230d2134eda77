"""A weak agent that knows nothing but the last `Next` that it read, and the CI and people around it."""

import itertools
import re
import shlex

from tests.support.flows import PLAN

NAMES = ("coupons", "taxes", "receipts", "refunds", "invoices", "vouchers", "rebates", "tariffs")
KEPT_TEST = "\n\ndef test_small_{0}():\n    from cart import total\n\n    assert total([1, 2]) == 3\n"


def next_in(output):
    """The last thing that a command's text says to do."""
    return re.findall(r"(?m)^ *Next:? +(.*)$", output)[-1]


def handed_to(advice):
    return (found := re.search(r"Hand (?:this|it) to the ([\w-]+) agent", advice)) and found[1]


def write(folder, files):
    paths = {shlex.quote(f"{folder}/{path}"): shlex.quote(text) for path, text in files.items()}
    return [f"mkdir -p $(dirname {path}) && printf %s {text} > {path}" for path, text in paths.items()]


class Follower:
    """It turns a `Next` into shell commands. Each Task that it makes is of the next of `kinds`: code, kept or docs."""

    def __init__(self, *kinds):
        self.kinds, self.names, self.mends = itertools.cycle(kinds), iter(NAMES), itertools.count()

    def commands(self, advice):
        """The work that the words ask for, and the commands that they name, up to the first of the kernel's."""
        named = re.findall(r"`((?:git|kernel) [^`]+)`", advice)
        named = named[: 1 + min((at for at, each in enumerate(named) if each.startswith("kernel")), default=9)]
        folder = re.search(r"In (/\S+),", advice)
        return [*(self.work(folder[1], advice) if folder else ()), *(self.filled(each, advice) for each in named)]

    def work(self, folder, advice):
        name, files = folder.rpartition("-")[2], {}
        if "write the PRD" in advice:
            files = PLAN
        elif "write the code" in advice:
            test = f"def test_rate():\n    from {name} import rate\n\n    assert rate() == 5\n"
            kept = KEPT_TEST.format(name) if re.search(r"criterion (1, )?2,", advice) else ""
            files = {f"{name}.py": "def rate():\n    return 5\n"}
            files |= {f"tests/test_{name}.py": test + kept} if "write a test" in advice else {}
        elif "do the Task" in advice or "mend that" in advice:
            files = {f"docs/{name}-{next(self.mends)}.md": "Explained.\n"}
        type = "docs" if files else "feat"  # Code is committed in a later step than it is written.
        commit = f"git -C {folder} add --all && (git -C {folder} commit --quiet -m '{type}: work' || true)"
        return [*write(folder, files), *([commit] if "commit" in advice else [])]

    def filled(self, command, advice):
        if "TITLE" in command:
            kind, name = next(self.kinds), next(self.names)
            more = {"code": "", "kept": " --criterion 'Small totals still add up'", "docs": " --type docs"}[kind]
            return command.replace("TITLE", f"'Handle {name}'").replace("TEXT", f"'{name} work'") + more
        if "--kept in place of --criterion" in advice:
            command = command.replace("--criterion 2", "--kept 2")
        return command.replace("SEEN", "it worked")


class Ci:
    """It proves each new head of an open pull request, and judges it as often as it is asked."""

    def __init__(self, hosted):
        self.hosted, self.proven = hosted, set()

    def open_pulls(self):
        return [pull for pull in self.hosted.github.pulls.values() if pull.state == "open"]

    def run(self):
        for pull in self.open_pulls():
            if (key := (pull.number, self.hosted.github.head_of(pull))) not in self.proven:
                self.proven.add(key)
                self.prove(pull)
            self.hosted.judge(pull)

    def prove(self, pull):
        """Documents need no evidence."""
        changed = self.hosted.github.bare.git("diff", "--name-only", f"main...{pull.branch}").split()
        if not all(path.endswith(".md") for path in changed):
            self.hosted.prove(pull)
