"""Which Python a project's tests run on."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from thin_kernel import process
from thin_kernel.languages.python.dependencies import normalised

VENV_NAMES = (".venv", "venv", "env", ".env")
_PROBE = """
import sys
sys.path[:] = [entry for entry in sys.path if entry]
import importlib.util, json, os, sysconfig
print(json.dumps([
    sys.executable,
    sysconfig.get_path("scripts"),
    [entry for entry in sys.path if os.path.basename(entry) in ("site-packages", "dist-packages")],
    sys.prefix != sys.base_prefix,
    importlib.util.find_spec("pytest") is not None,
]))
"""


@dataclass(frozen=True)
class Interpreter:
    executable: str
    scripts: str
    packages: list[str]
    virtual: bool
    has_pytest: bool

    @property
    def versions(self) -> dict[str, str]:
        """Give the version of each installed package, by normalised name."""
        records = (record for folder in reversed(self.packages) for record in Path(folder).glob("*.*-info"))
        return {normalised(name): version for name, version, *_ in (f"{each.stem}-".split("-") for each in records)}


def project_venv(checkouts: tuple[Path, ...]) -> Path | None:
    folders = (checkout / name for checkout in checkouts for name in VENV_NAMES)
    return next((folder for folder in folders if (folder / "pyvenv.cfg").is_file()), None)


@cache
def find_interpreter(checkouts: tuple[Path, ...], *, for_pytest: bool) -> Interpreter:
    """Find the project's virtual environment, or else the nearest Python (for pytest, the nearest that has pytest)."""
    cwd = checkouts[0] if checkouts else None
    if (venv := project_venv(checkouts)) and (own := _probe(str(venv / "bin/python"), cwd)):
        return own
    found = []
    for interpreter in filter(None, (_probe(candidate, cwd) for candidate in _candidates(cwd) if candidate)):
        if interpreter.has_pytest or not for_pytest:
            return interpreter
        found.append(interpreter)
    return found[0]


def _candidates(checkout: Path | None) -> Iterator[str | None]:
    if active := os.environ.get("VIRTUAL_ENV"):
        yield f"{active}/bin/python"
    if checkout and (checkout / "poetry.lock").exists() and shutil.which("poetry"):
        yield os.fsdecode(process.capture(["poetry", "env", "info", "--executable"], cwd=checkout).stdout).strip()
    yield shutil.which("python")
    yield shutil.which("python3")
    if pytest := shutil.which("pytest"):
        yield str(Path(pytest).resolve().with_name("python"))
    yield sys.executable


def _probe(python: str, cwd: Path | None) -> Interpreter | None:
    if not os.access(python, os.X_OK):
        return None
    # The checkout is the working directory because version managers choose a Python by it.
    done = process.capture([python, "-B", "-E", "-c", _PROBE], cwd=cwd)
    return None if done.returncode else Interpreter(*json.loads(done.stdout.splitlines()[-1]))
