"""A project with an OpenSpec change, and a scripted agent to build it."""

import json
import shlex
import sys
from pathlib import Path

from tests.support.flows import feature
from tests.support.repo import kernel
from tests.support.shop import SHOP

CHANGE = "openspec/changes/add-pricing"
TASKS = f"{CHANGE}/tasks.md"
THREE = """\
## 1. Coupons
- [ ] 1.1 Add coupons.py

## 2. Taxes
- [ ] 2.1 Add taxes.py

## 3. Receipts (depends on 1)
- [ ] 3.1 Add receipts.py
"""


def code(name):
    return {"files": feature(name)[0] | feature(name)[1]}


def page(name, **more):
    """Work that needs no test run, for the rules that are not about tests."""
    return {"files": {f"docs/{name}.md": f"# {name}\n"}, **more}


def pages(*names):
    return "".join(f"## {name.title()}\n- [ ] Write docs/{name}.md\n" for name in names)


class Cleaving:
    def __init__(self, repo, folder):
        self.repo, self.folder = repo, folder
        folder.mkdir()
        self.command = shlex.join(
            [sys.executable, "-I", str(Path(__file__).with_name("scripted_agent.py")), str(folder)]
        )

    def start(self, tasks=THREE, files=None):
        self.repo.start(SHOP | {TASKS: tasks} | (files or {}), "feat/pricing")
        return self

    def script(self, **steps):
        """A key is a child's id, or a purpose such as `review` or `fix_coupons`."""
        purposes = ("plan", "review", "fix")
        named = {
            key.replace("_", " ") if key.startswith(purposes) else f"build {key}": each for key, each in steps.items()
        }
        listed = {key: each if isinstance(each, list) else [each] for key, each in named.items()}
        (self.folder / "script.json").write_text(json.dumps(listed))
        return self

    def run(self, command, *args):
        return kernel(command, self.repo, "--command", self.command, *args)

    def cleave(self, *args):
        return self.run("cleave", "add-pricing", "--yes", *args)

    def asked(self, key):
        return [json.loads(path.read_text()) for path in sorted(self.folder.glob(f"{key}.*.asked"))]

    @property
    def branches(self):
        return [
            name.rpartition("/")[2]
            for name in self.repo.git("for-each-ref", "--format=%(refname)", "refs/heads/cleave").split()
        ]


def states(answer):
    return {part["id"]: part["state"] for part in answer["parts"]}
