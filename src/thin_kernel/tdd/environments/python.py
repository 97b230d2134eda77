"""Python: each tree gets a virtual environment of its own that sees the project's installed packages.

So nothing is installed again, and a set-up command such as `pip install -e .` cannot alter the user's environment.
"""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

from thin_kernel import process
from thin_kernel.profile.kinds import Kind
from thin_kernel.stack.python import declared_packages, normalised, source_roots
from thin_kernel.tdd.environments.interface import Site
from thin_kernel.tdd.environments.interpreter import Interpreter, find_interpreter, project_venv
from thin_kernel.tdd.runners.interface import INJECTED, prepend
from thin_kernel.tdd.runners.pytest import applies

__all__ = ["applies", "equip"]

_PYTHON_SCRIPT = re.compile(rb"#![^\n]*python[\d.]*\s*\n|#!/bin/sh\n'''exec' ")


def equip(site: Site, env: dict[str, str]) -> bool:
    needs_pytest = "pytest" in site.command
    interpreter = find_interpreter(site.checkouts, for_pytest=needs_pytest)
    hooks = site.scratch / "python"
    shutil.copytree(INJECTED / "python", hooks, ignore=shutil.ignore_patterns("__pycache__"))
    (hooks / "tree.json").write_text(json.dumps(_layout(site, interpreter)))
    prepend(env, "PYTHONPATH", hooks)

    theirs = project_venv(site.checkouts)
    venv = site.root / (theirs.name if theirs else ".venv")
    if os.path.lexists(venv):
        venv = site.scratch / "venv"
    if _create_venv(venv, interpreter, hooks):
        prepend(env, "PATH", venv / "bin")
        env.update(VIRTUAL_ENV=str(venv), UV_PROJECT_ENVIRONMENT=str(venv), UV_VENV_CLEAR="1")
        for name in ("UV_SYSTEM_PYTHON", "UV_PYTHON", "PIP_USER", "CONDA_PREFIX"):
            env.pop(name, None)
    if theirs and not site.stated_setup:
        env["UV_NO_SYNC"] = "1"
    return (interpreter.has_pytest or not needs_pytest) and bool(theirs or _has_a_dependency(site, interpreter))


def _has_a_dependency(site: Site, interpreter: Interpreter) -> bool:
    """Whether a Python that is not the project's own was ever set up for it. A CI runner's was not."""
    declared = declared_packages(site.change.head) - {"pytest"}
    records = (record for folder in interpreter.packages for record in Path(folder).glob("*.*-info"))
    return not declared or not declared.isdisjoint(normalised(record.stem.partition("-")[0]) for record in records)


def _layout(site: Site, interpreter: Interpreter) -> dict[str, object]:
    change = site.change
    roots = list(dict.fromkeys(source_roots(change.head) + source_roots(change.base)))
    added = [file.path for file in change.of_kind(Kind.IMPLEMENTATION) if not file.old and file.path.endswith(".py")]
    modules = [
        Path(path).relative_to(root).with_suffix("").as_posix().removesuffix("/__init__").replace("/", ".")
        for path in added
        for root in roots
        if Path(path).is_relative_to(root) and not (site.root / path).exists()
    ]
    return {
        "tree": str(site.root),
        "scratch": str(site.scratch),
        "checkouts": [str(checkout.resolve()) for checkout in site.checkouts],
        "roots": [str(site.root / root) for root in roots],
        "packages": interpreter.packages,
        "added": modules,
    }


def _create_venv(venv: Path, interpreter: Interpreter, hooks: Path) -> bool:
    if process.capture([interpreter.executable, "-I", "-B", "-m", "venv", "--without-pip", venv]).returncode:
        return False
    (venv / ".gitignore").write_text("*\n")
    # Named to come last, after the .pth files of whatever set-up installs.
    start = f"{hooks}\nimport thin_kernel_tree; thin_kernel_tree.borrow_packages(); thin_kernel_tree.install()\n"
    (next(venv.glob("lib/*/site-packages")) / "zz-thin-kernel.pth").write_text(start)
    python = shlex.quote(str(venv / "bin/python"))
    for program in Path(interpreter.scripts).glob("*"):
        if not os.path.lexists(venv / "bin" / program.name) and program.is_file() and os.access(program, os.R_OK):
            with program.open("rb") as file:
                is_script = _PYTHON_SCRIPT.match(file.read(512))
            if is_script:
                _write_launcher(venv / "bin" / program.name, f"{python} {shlex.quote(str(program))}")
            elif interpreter.virtual:
                _write_launcher(venv / "bin" / program.name, shlex.quote(str(program)))
    for name in ("pip", "pip3"):
        if not (venv / "bin" / name).exists() and (outer := shutil.which(name)):
            _write_launcher(venv / "bin" / name, f"{shlex.quote(outer)} --python {python}")
    return True


def _write_launcher(path: Path, command: str) -> None:
    path.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    path.chmod(0o755)
