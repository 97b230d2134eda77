"""The agent programs that the kernel works with. To add one, write its module and list its record here."""

from collections.abc import Callable

from thin_kernel.hosts import claude, codex, opencode, pi
from thin_kernel.hosts.command_hooks import HOOK

HOSTS = {host.name: host for host in (claude.HOST, codex.HOST, opencode.HOST, pi.HOST)}


def agent_folders() -> set[str]:
    """Give the top-level folders in which any host keeps its settings, skills, commands and roles."""
    return {folder for host in HOSTS.values() for folder in (host.folder, host.skills_folder.partition("/")[0])}


def settings_paths() -> set[str]:
    """Give every path that a host's settings file may have."""
    return {path for host in HOSTS.values() for file in host.settings for path in file.paths}


def wired_hosts(read: Callable[[str], bytes]) -> list[str]:
    """Name the hosts that run the guard in a tree. `read` gives a file's content, which is empty if there is none."""
    return [
        host.name
        for host in HOSTS.values()
        if (host.plugin and read(host.plugin)) or any(HOOK.encode() in read(path) for path in host.hook_files)
    ]


def guard_wiring() -> set[str]:
    """Give the files and folders whose change or removal could turn the guard off in any host."""
    paths: set[str] = set()
    for host in HOSTS.values():
        paths.update(host.hook_files, [host.folder, f"{host.folder}/plugins", f"{host.folder}/extensions"])
        if host.plugin:
            paths.update(f"{host.plugin.rpartition('.')[0]}.{suffix}" for suffix in ("js", "ts"))
    return paths
