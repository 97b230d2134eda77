"""The real YAML under act, against the fake GitHub. Only inside the closed network of `isolated.py`."""

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.support.github.state import NAME
from tests.support.isolated import assert_loopback_only
from tests.support.once import run_folder
from tests.support.staged import USES, stage, stage_warm
from tests.support.wheels import offline

STAND_INS = Path(__file__).parent / "stand-ins"
PINS = {
    "checkout": "3d3c42e5aac5ba805825da76410c181273ba90b1",
    "upload-artifact": "043fb46d1a93c77aae656e7c1c64a875d1fc6a0a",
    "setup-python": "5fda3b95a4ea91299a34e894583c3862153e4b97",
    "setup-node": "820762786026740c76f36085b0efc47a31fe5020",
    "setup-go": "b7ad1dad31e06c5925ef5d2fc7ad053ef454303e",
    "setup-java": "b6effb05e454b25005698d916606bdc6ffcbf961",
    "cache": "27d5ce7f107fe9357f9df03efb73ab90386fccae",
    "create-github-app-token": "bcd2ba49218906704ab6c1aa796996da409d3eb1",
}
COMMIT = "0123456789abcdef0123456789abcdef01234567"  # what the fake GitHub says the kernel's `v1` is


def asked_for(log):
    """What the stand-ins for the set-up actions and the cache were asked, in order."""
    return re.findall(r"^Asked (.*)", log, re.MULTILINE)


@dataclass
class Ran:
    """`jobs` holds each job's result by its id."""

    jobs: dict
    log: str

    def __repr__(self):
        return f"{self.jobs}\n{self.log}"


class Act:
    """With `cold`, each job gets its own copy of the kernel and installs its packages, as on a hosted runner."""

    def __init__(self, github, folder, *, cold=False):
        assert_loopback_only()
        self.github = github
        self.folder = folder
        self.kernel = stage(folder / "thin-kernel") if cold else stage_warm()
        self.cache = {} if cold else {"KERNEL_CACHE": run_folder() / "launcher"}

    def run(self, workflow, event, payload, *, sha, token, ref="refs/heads/main", variables=None):
        """Runs a workflow as it is in the commit `sha`."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        project = self.github.bare.clone(folder / "project", "--no-checkout")
        project.git("fetch", "--quiet", "origin", "+refs/pull/*:refs/pull/*")
        project.git("checkout", "--quiet", sha)
        (folder / "event.json").write_text(json.dumps(payload))
        env = {
            **offline(),
            **self.cache,
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_API_URL": f"{self.github.url}/api/v3",
            "GITHUB_REPOSITORY": NAME,
            "GITHUB_REF": ref,
            "SHA_REF": sha,
            **(variables or {}),
        }
        local = {f"actions/{name}@{pin}": STAND_INS / name for name, pin in PINS.items()}
        local |= {f"{USES}@{version}": self.kernel for version in ("v1", COMMIT)}
        command = [
            *("act", event, "--json", "-W", f".github/workflows/{workflow}", "-e", folder / "event.json"),
            *("-P", "ubuntu-latest=-self-hosted", "--action-offline-mode", "--no-cache-server", "--no-skip-checkout"),
            *("--container-daemon-socket", "-", "--cache-server-addr", "127.0.0.1"),
            *("--artifact-server-addr", "127.0.0.1", "-s", f"GITHUB_TOKEN={token}"),
            *(f"--env={name}={value}" for name, value in env.items()),
            *(f"--local-repository={name}={path}" for name, path in local.items()),
        ]
        path = f"{STAND_INS / 'bin'}{os.pathsep}{os.environ['PATH']}"
        own = {"PATH": path, "HOME": str(folder), "ACT_DISABLE_VERSION_CHECK": "1"}
        done = subprocess.run(command, cwd=project.path, env=own, capture_output=True, text=True, timeout=300)
        lines = [json.loads(line) if line[:1] == "{" else {"msg": line} for line in done.stdout.splitlines()]
        jobs = {line["jobID"]: line["jobResult"] for line in lines if "jobResult" in line}
        return Ran(jobs, "\n".join(line.get("msg", "").rstrip() for line in lines) + done.stderr)
