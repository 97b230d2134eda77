"""`kernel setup --agent`: the kernel's files for a host, beside the user's own, of which none is lost."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from thin_kernel.agents.host_files import generated_files
from thin_kernel.agents.installing import has_mcp, how_to_put_on_path, mcp_install_command
from thin_kernel.agents.sessions import CONTEXT
from thin_kernel.findings import Finding, Outcome, cannot_judge, catalogue, listed
from thin_kernel.git.files import finish_replacing, replace_files
from thin_kernel.git.repository import Repository
from thin_kernel.hosts import HOSTS
from thin_kernel.hosts.model import Host, SettingsFile
from thin_kernel.records.brief import short_digest
from thin_kernel.results.setup import SetupResult

_COMMENTS = {".md": "<!-- {} -->", ".toml": "# {}"}
_SIGNED = re.compile(r"(?s)(.*)\n[^\n]*Written by `kernel setup --agent` \((\w+)\)[^\n]*\n?")
_STARTER_CONTEXT = Path(__file__).parent / "texts/context.md"


def wire(folder: Path, names: Sequence[str]) -> SetupResult:
    """Write the files of each named host. Nothing is written unless every settings file can be added to."""
    repo = Repository.open(folder)
    root, finished = repo.root, finish_replacing(repo)
    files: dict[str, bytes] = {}
    kept = []
    hosts = [HOSTS[name] for name in names]
    for host in hosts:
        for settings in host.settings:
            name = _path_of(settings, root)
            try:
                files[name] = settings.merge(_on_disk(root / name))
            except (ValueError, TypeError) as error:
                cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else str(error)
                message = f"{name} cannot be added to, so nothing was written: {cause}."
                raise cannot_judge(
                    catalogue.HOST_SETTINGS_INVALID, message, "Correct it, then run this again."
                ) from None
        for name, text in generated_files(host):
            if _is_the_users(_on_disk(root / name)):
                kept.append(name)
            else:
                files[name] = _signed(name, text)
    if not os.path.lexists(root / CONTEXT):  # it is the project's from the start, so it is not signed
        files[CONTEXT] = _STARTER_CONTEXT.read_bytes()
    changed = [name for name, data in files.items() if data != _on_disk(root / name)]
    replace_files(repo, {name: files[name] for name in changed})
    return SetupResult((*_notes(hosts, kept), *_obstacles(files)), files=list(dict.fromkeys([*finished, *changed])))


def _path_of(settings: SettingsFile, root: Path) -> str:
    return next((path for path in settings.paths if (root / path).exists()), settings.paths[-1])


def _on_disk(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _signed(name: str, text: str) -> bytes:
    """End a generated file with its digest, which shows whether anyone has edited it since."""
    line = f"Written by `kernel setup --agent` ({short_digest(text, 12)}). Once edited, it is left alone."
    return f"{text}\n{_COMMENTS.get(Path(name).suffix, '// {}').format(line)}\n".encode()


def _is_the_users(data: bytes) -> bool:
    found = _SIGNED.fullmatch(data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"))
    return bool(data) and not (found and short_digest(found[1], 12) == found[2])


def _notes(hosts: Sequence[Host], kept: list[str]) -> Iterator[Finding]:
    if kept:
        message = f"Your own {listed(dict.fromkeys(kept))} stays, in place of the kernel's."
        yield Finding(
            catalogue.HOST_FILE_KEPT, Outcome.NOTE, message, "To have the kernel's, move yours and run this again."
        )
    if not shutil.which("kernel"):
        message = "`kernel` is not on PATH, so the host cannot run the guard."
        yield Finding(catalogue.HOST_NOT_READY, Outcome.NOTE, message, how_to_put_on_path())
    if any(host.uses_mcp for host in hosts) and not has_mcp():
        message = "The tools need the package mcp. The commands and the guard do not."
        yield Finding(catalogue.HOST_NOT_READY, Outcome.NOTE, message, f"Run `{mcp_install_command()}`.")
    for host in hosts:
        if host.how_to_trust:
            yield Finding(
                catalogue.HOST_NOT_READY, Outcome.NOTE, f"The guard is not on yet in {host.name}.", host.how_to_trust
            )


def _obstacles(files: dict[str, bytes]) -> Iterator[Finding]:
    """Note each of the user's own settings that keeps the guard or the tools off."""
    for settings in (each for host in HOSTS.values() for each in host.settings):
        for path in files.keys() & settings.paths:
            for message, remedy in settings.obstacles(files[path]):
                yield Finding(catalogue.HOST_NOT_READY, Outcome.NOTE, message, remedy)
