"""Runs a page of the manual as a reader would, and gives the page back with what each command really printed.

A fence marked `sh` is run and must succeed. In one marked `console`, each line after `$ ` is run, and its stdout
follows it. An HTML comment stands for what happens on GitHub, or marks the quotation after it as the judge's comment.
"""

import base64
import os
import re
import shlex
import subprocess

from tests.support.github.state import NAME
from tests.support.repo import COMMAND

GITHUB = "https://github.com"
_STEP = re.compile(
    r"^```sh\n(?P<script>(?s:.*?))^```$"
    r"|^```console\n(?P<session>(?s:.*?))^```$"
    r"|^<!-- On GitHub: (?P<act>\w+) (?P<pull>\d+) -->$"
    r"|^(?P<mark><!-- The (?P<opening>opening of the )?comment on (?P<commented>\d+) -->\n)(?:>.*\n)+",
    re.MULTILINE,
)
_VARYING = re.compile(r"\b[0-9a-f]{7,40}\b|\d{4}-\d\d-\d\d")


def steady(page):
    """The page without the commit ids and dates, which differ from run to run."""
    return _VARYING.sub("*", page)


class Reader:
    """Types commands in a shell, with a token for the fake GitHub. `hosted` does the workflows' part."""

    def __init__(self, hosted, folder):
        self.hosted, self.github, self.folder = hosted, hosted.github, folder
        self.github.on_run = lambda run: self.github.end_run(run, "success")
        token = self.github.token("author")
        credential = base64.b64encode(f"author:{token}".encode()).decode()
        (folder / "gitconfig").write_text(f"[http]\nextraHeader = Authorization: Basic {credential}\n")
        self.prelude = (
            f'kernel() {{ {shlex.join(COMMAND)} "$@"; }}\n'
            f'git() {{ GIT_CONFIG_GLOBAL={shlex.quote(str(folder / "gitconfig"))} command git "$@"; }}\n'
            f"trap 'pwd > {shlex.quote(str(folder / 'cwd'))}' EXIT\n"
        )
        self.variables, self.cwd_file = os.environ | {"GH_TOKEN": token}, folder / "cwd"

    def follow(self, page):
        return _STEP.sub(self._step, page)

    def _step(self, found):
        if found["script"]:
            done = self._type(f"set -e\n{found['script']}")
            assert done.returncode == 0, (found["script"], done.stderr)
        elif found["session"]:
            commands = re.findall(r"(?m)^\$ (.*)", found["session"])
            return "```console\n" + "".join(f"$ {each}\n{self._printed(each)}" for each in commands) + "```"
        elif found["act"]:
            getattr(self, f"_{found['act']}")(self.github.pulls[int(found["pull"])])
        else:
            return found["mark"] + self._quotation(self.github.pulls[int(found["commented"])], found["opening"])
        return found[0]

    def _type(self, script):
        script = self.prelude + script.replace(f"{GITHUB}/{NAME}", f"{self.github.url}/{NAME}")
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=self.folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        self.folder = self.cwd_file.read_text().strip()
        return done

    def _printed(self, command):
        return self._type(command).stdout.replace(self.github.url, GITHUB)

    def _judge(self, pull):
        self.hosted.prove(pull)
        run = self.github.start_pull_run("tests.yml", pull, status="completed", conclusion="success")
        self.github.check_run(run["head_sha"], "test", "success", run)
        self.hosted.judge(pull)

    def _approve(self, pull):
        if not self.github.status_of(pull):
            self._judge(pull)
        self.github.review(pull, "reviewer")
        assert self.hosted.judge(pull).outcome == "pass"

    def _merge(self, pull):
        self.github.merge(pull)

    def _quotation(self, pull, only_opening):
        """The comment as GitHub shows it, less its links and its folded evidence."""
        shown = pull.comments[0]["body"].partition("-->\n")[2].partition("<details>")[0]
        shown = shown.partition("###")[0] if only_opening else shown
        shown = re.sub(r"\[([^\]]*)\]\(http[^)]*\)", r"\1", re.sub(r"\\([^\w\s|])", r"\1", shown))
        shown = re.sub(r"(?m)^#+ (.*)", r"**\1**", shown)
        return "".join(f"> {line}".rstrip() + "\n" for line in shown.strip().splitlines())
