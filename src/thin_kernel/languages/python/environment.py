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
from thin_kernel.languages.python.detect import declared_packages, normalised, source_roots
from thin_kernel.languages.python.interpreter import Interpreter, find_interpreter, project_venv
from thin_kernel.languages.python.runners.pytest import applies
from thin_kernel.languages.shared.environment import TreeContext
from thin_kernel.languages.shared.runner import prepend

__all__ = ["applies", "provide_dependencies"]

_PYTHON_SCRIPT = re.compile(rb"#![^\n]*python[\d.]*\s*\n|#!/bin/sh\n'''exec' ")


def provide_dependencies(context: TreeContext, env: dict[str, str]) -> bool:
    needs_pytest = "pytest" in context.command
    interpreter = find_interpreter(context.checkouts, for_pytest=needs_pytest)
    hooks = context.scratch / "python"
    shutil.copytree(Path(__file__).parent / "runners/injected", hooks, ignore=shutil.ignore_patterns("__pycache__"))
    (hooks / "tree.json").write_text(json.dumps(_layout(context, interpreter)))
    prepend(env, "PYTHONPATH", hooks)

    theirs = project_venv(context.checkouts)
    venv = context.root / (theirs.name if theirs else ".venv")
    if os.path.lexists(venv):
        venv = context.scratch / "venv"
    if _create_venv(venv, interpreter, hooks):
        prepend(env, "PATH", venv / "bin")
        env.update(VIRTUAL_ENV=str(venv), UV_PROJECT_ENVIRONMENT=str(venv), UV_VENV_CLEAR="1")
        for name in ("UV_SYSTEM_PYTHON", "UV_PYTHON", "PIP_USER", "CONDA_PREFIX"):
            env.pop(name, None)
    if theirs and not context.stated_setup:
        env["UV_NO_SYNC"] = "1"
    return (interpreter.has_pytest or not needs_pytest) and bool(theirs or _has_a_dependency(context, interpreter))


def _has_a_dependency(context: TreeContext, interpreter: Interpreter) -> bool:
    """Say whether a Python that is not the project's own was ever set up for the project. A CI runner's was not."""
    declared = declared_packages(context.head) - {"pytest"}
    records = (record for folder in interpreter.packages for record in Path(folder).glob("*.*-info"))
    return not declared or not declared.isdisjoint(normalised(record.stem.partition("-")[0]) for record in records)


def _layout(context: TreeContext, interpreter: Interpreter) -> dict[str, object]:
    roots = list(dict.fromkeys(source_roots(context.head) + source_roots(context.base)))
    added = [path for path in context.added if path.endswith(".py")]
    modules = [
        Path(path).relative_to(root).with_suffix("").as_posix().removesuffix("/__init__").replace("/", ".")
        for path in added
        for root in roots
        if Path(path).is_relative_to(root) and not (context.root / path).exists()
    ]
    return {
        "tree": str(context.root),
        "scratch": str(context.scratch),
        "checkouts": [str(checkout.resolve()) for checkout in context.checkouts],
        "roots": [str(context.root / root) for root in roots],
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
