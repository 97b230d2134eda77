"""How to complete this very installation. The kernel is on no registry, so no advice installs it by name."""

import importlib.util
import os
import shlex
import shutil
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

OLDEST_MCP = 2
_USER_PROGRAMS = ".local/bin"


def has_mcp() -> bool:
    """Say whether a release of the package mcp that the server can use is installed."""
    try:
        return int(metadata.version("mcp").partition(".")[0]) >= OLDEST_MCP
    except metadata.PackageNotFoundError:
        return False


def mcp_install_command() -> str:
    """Give a command that installs mcp for the interpreter that runs the kernel.

    The environments that uv and `scripts/kernel` make have no pip, so an installer from outside is aimed at them.
    """
    python, wanted = shlex.quote(sys.executable), f"'mcp>={OLDEST_MCP}'"
    if importlib.util.find_spec("pip"):
        return f"{python} -m pip install {wanted}"
    if shutil.which("uv"):
        return f"uv pip install --python {python} {wanted}"
    if pip := next(filter(shutil.which, ("pip3", "pip")), None):
        return f"{pip} --python {python} install {wanted}"
    return f"{python} -m ensurepip && {python} -m pip install {wanted}"


def how_to_put_on_path() -> str:
    """Say how to make `kernel` name this installation. Its own folder may hold a `python`, so it is linked to."""
    folder, launcher = Path.home() / _USER_PROGRAMS, _launcher()
    if (folder / "kernel").exists():
        return f"Add {folder} to PATH."
    if launcher is None:
        return "In a clone of the kernel's repository, run `pip install '.[mcp]'`."
    link = f"mkdir -p {shlex.quote(str(folder))} && {shlex.join(['ln', '-sf', str(launcher), str(folder / 'kernel')])}"
    return f"Run `{link}`." if str(folder) in os.get_exec_path() else f"Run `{link}`, and add {folder} to PATH."


def _launcher() -> Path | None:
    """Find the program that starts this kernel: a clone's script, or the one that an installer wrote."""
    folders = (
        Path(__file__).parents[3] / "scripts",
        Path(sysconfig.get_path("scripts")),
        Path(sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))),
    )
    return next((folder / "kernel" for folder in folders if (folder / "kernel").is_file()), None)
