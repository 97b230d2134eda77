"""Which repository on which GitHub, and the token for it. No credential is ever stored."""

import os
import re
import shutil
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from thin_kernel import process
from thin_kernel.findings import cannot_judge, catalogue

_REMOTE = re.compile(
    r"(?:(?P<scheme>https?)|ssh|git)://(?:[^@/]*@)?(?P<host>[^/:]+)(?P<port>:\d+)?/(?P<path>.+)"
    r"|(?:[^@/]*@)?(?P<ssh_host>[^/:]+):/?(?P<ssh_path>[^/].*)"
)
_OTHER_FORGES = re.compile(r"gitlab|bitbucket|codeberg|gitea|azure|sr\.ht")


@dataclass(frozen=True)
class Access:
    """This names a repository on a GitHub server, with the token for it. `name` is OWNER/REPO."""

    server: str
    name: str
    token: str = field(default="", repr=False)

    @classmethod
    def to(cls, remote: str | None) -> Self:
        """Find the repository that a remote's URL names, or without a URL, the repository of the workflow run."""
        place = parse_remote(remote) if remote else None
        if place is None and (name := os.environ.get("GITHUB_REPOSITORY")):
            place = os.environ.get("GITHUB_SERVER_URL", "https://github.com").rstrip("/"), name
        if place is None:
            remedy = f"Run `git remote {'set-url' if remote else 'add'} origin URL` with the repository's GitHub URL."
            raise cannot_judge(
                catalogue.NO_GITHUB_REMOTE, "The remote `origin` does not name a GitHub repository.", remedy
            )
        return cls(*place, _token(place[0]))

    @property
    def api_url(self) -> str:
        if stated := os.environ.get("GITHUB_API_URL"):
            return stated.rstrip("/")
        host = urlsplit(self.server).netloc
        return f"https://api.{host}" if host == "github.com" or host.endswith(".ghe.com") else f"{self.server}/api/v3"

    @property
    def clone_url(self) -> str:
        return f"{self.server}/{self.name}"


def parse_remote(url: str) -> tuple[str, str] | None:
    """Read the server's address and OWNER/REPO from a remote's URL."""
    found = _REMOTE.fullmatch(url)
    if not found:
        return None
    host, path = found["host"] or found["ssh_host"], found["path"] or found["ssh_path"]
    name = path.rstrip("/").removesuffix(".git")
    if name.count("/") != 1 or _OTHER_FORGES.search(host):
        return None
    if found["scheme"]:
        return f"{found['scheme']}://{host.removeprefix('www.')}{found['port'] or ''}", name
    # People give github.com an SSH alias for each of their accounts.
    return f"https://{'github.com' if re.fullmatch(r'ssh.github.com|github(.com)?([-_][^.]*)?', host) else host}", name


def environment_token() -> str:
    """Read a token from the environment. The actions pass their `token` input as KERNEL_TOKEN."""
    return next(filter(None, map(os.environ.get, ("KERNEL_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"))), "").strip()


def _token(server: str) -> str:
    token = environment_token()
    if not token and shutil.which("gh"):
        token = os.fsdecode(process.capture(["gh", "auth", "token", "--hostname", urlsplit(server).netloc]).stdout)
    if not token.strip():
        raise cannot_judge(
            catalogue.NO_TOKEN, f"There is no token for {server}.", "Set GH_TOKEN, or run `gh auth login`."
        )
    return token.strip()
