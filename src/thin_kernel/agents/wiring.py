"""`kernel setup --agent`: the kernel's files for a host, beside the user's own, of which none is lost."""

import importlib.util
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from thin_kernel.agents import hosts
from thin_kernel.findings import Finding, Outcome, Verdict, cannot_judge, listed
from thin_kernel.git.files import finish_replacing, replace_files
from thin_kernel.git.repository import Repository
from thin_kernel.records.brief import short_digest
from thin_kernel.syntax.settings import JsonSettings

_COMMENTS = {".md": "<!-- {} -->", ".toml": "# {}"}
_SIGNED = re.compile(r"(?s)(.*)\n[^\n]*Written by `kernel setup --agent` \((\w+)\)[^\n]*\n?")
_TRUST = {
    "codex": "Codex skips a hook until it is trusted. Have a person trust it under /hooks.",
    "pi": "pi loads the extension once the project is trusted. Have a person trust it.",
}


def wire(folder: Path, names: Sequence[str]) -> Verdict:
    """Nothing is written unless every settings file can be added to."""
    repo = Repository.open(folder)
    root, finished = repo.root, finish_replacing(repo)
    files: dict[str, bytes] = {}
    kept = []
    for host in names:
        for name, merge in hosts.settings(host, root).items():
            try:
                files[name] = merge(_on_disk(root / name))
            except (ValueError, TypeError) as error:
                cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else str(error)
                message = f"{name} cannot be added to, so nothing was written: {cause}."
                raise cannot_judge("host-settings-invalid", message, "Correct it, then run this again.") from None
        for name, text in hosts.generated(host):
            if _is_the_users(_on_disk(root / name)):
                kept.append(name)
            else:
                files[name] = _signed(name, text)
    changed = [name for name, data in files.items() if data != _on_disk(root / name)]
    replace_files(repo, {name: files[name] for name in changed})
    return Verdict((*_notes(names, kept), *_turned_off(files)), {"files": list(dict.fromkeys([*finished, *changed]))})


def _on_disk(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _signed(name: str, text: str) -> bytes:
    """The digest shows whether anyone has edited it since."""
    line = f"Written by `kernel setup --agent` ({short_digest(text, 12)}). Once edited, it is left alone."
    return f"{text}\n{_COMMENTS.get(Path(name).suffix, '// {}').format(line)}\n".encode()


def _is_the_users(data: bytes) -> bool:
    found = _SIGNED.fullmatch(data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"))
    return bool(data) and not (found and short_digest(found[1], 12) == found[2])


def _notes(names: Sequence[str], kept: list[str]) -> Iterator[Finding]:
    if kept:
        message = f"Your own {listed(dict.fromkeys(kept))} stays, in place of the kernel's."
        yield Finding("host-file-kept", Outcome.NOTE, message, "To have the kernel's, move yours and run this again.")
    if not shutil.which("kernel"):
        message = "`kernel` is not on PATH, so the host cannot run the guard."
        yield Finding("host-not-ready", Outcome.NOTE, message, "Install it with `pip install 'thin-kernel[mcp]'`.")
    elif {*names} != {"pi"} and not importlib.util.find_spec("mcp"):
        message = "The tools need the package mcp. The commands and the guard do not."
        yield Finding("host-not-ready", Outcome.NOTE, message, "Install it with `pip install 'thin-kernel[mcp]'`.")
    for host in filter(_TRUST.__contains__, names):
        yield Finding("host-not-ready", Outcome.NOTE, f"The guard is not on yet in {host}.", _TRUST[host])


def _turned_off(files: dict[str, bytes]) -> Iterator[Finding]:
    claude, servers = (JsonSettings(files.get(name, b"")) for name in (".claude/settings.json", ".mcp.json"))
    if claude.get("disableAllHooks"):
        yield Finding("host-not-ready", Outcome.NOTE, "`disableAllHooks` keeps the guard off.", "Take it out.")
    if (server := servers.get("mcpServers", "kernel")) and "mcp" not in (
        servers.get("mcpServers", "kernel", "args") or ()
    ):
        message = f"Another server is called kernel in .mcp.json, so the tools are missing: {str(server)[:100]}"
        yield Finding("host-not-ready", Outcome.NOTE, message, "Rename it, and run this again.")
