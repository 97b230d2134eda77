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
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.python.dependencies import dependencies_of, normalised
from thin_kernel.languages.python.detect import source_roots
from thin_kernel.languages.python.interpreter import Interpreter, find_interpreter, project_venv
from thin_kernel.languages.python.manifests import pyproject
from thin_kernel.languages.python.runners.pytest import applies
from thin_kernel.languages.shared.environment import TreeContext
from thin_kernel.languages.shared.locks import TOML_ENTRY, outdated
from thin_kernel.languages.shared.manifests import table
from thin_kernel.languages.shared.runner import prepend

__all__ = ["applies", "native_build", "outdated_packages", "provide_dependencies"]

_PYTHON_SCRIPT = re.compile(rb"#![^\n]*python[\d.]*\s*\n|#!/bin/sh\n'''exec' ")
_LOCK = re.compile(r"(?:\.lock|\.txt|pylock[^/]*\.toml)\Z")
_LOCKED = re.compile(rf"{TOML_ENTRY}|^(\w[\w.-]*)(?:\[.*?\])?==([\w.+!]+)", re.MULTILINE)
_EXTENSIONS = re.compile(r"\b(?:ext_modules|rust_extensions|cffi_modules)\b")
_NATIVE_BACKENDS = ("maturin", "mesonpy", "scikit_build_core")
_INSTALL_IN_PLACE = "pip install --verbose --no-deps --editable ."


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
    return (interpreter.has_pytest or not needs_pytest) and not _lacks_a_dependency(context.head, interpreter)


def outdated_packages(context: TreeContext) -> list[str]:
    locks = [path for path in context.changed if layout.is_manifest(path) and _LOCK.search(path)]
    installed = find_interpreter(context.checkouts, for_pytest="pytest" in context.command).versions if locks else {}
    own = normalised(str(table(pyproject(context.head), "project").get("name")))
    installed.pop(own, None)
    return outdated(context, locks, _LOCKED, lambda name: installed.get(normalised(name)))


def native_build(context: TreeContext) -> str | None:
    project = pyproject(context.head)
    if _EXTENSIONS.search(context.head.text("setup.py")):
        return f"python setup.py build_ext --inplace || {_INSTALL_IN_PLACE}"
    backend = str(table(project, "build-system").get("build-backend"))
    is_native = backend.startswith(_NATIVE_BACKENDS) or "ext-modules" in table(project, "tool", "setuptools")
    return _INSTALL_IN_PLACE if is_native else None


def _lacks_a_dependency(tree: Tree, interpreter: Interpreter) -> bool:
    """A package for development at large counts only if it is a plugin of pytest, or if some code imports it."""
    dependencies = dependencies_of(tree)
    missing = dependencies.declared - interpreter.versions.keys() - {"pytest"}
    return bool(missing) and (not missing.isdisjoint(dependencies.required) or _is_used(tree, missing))


def _is_used(tree: Tree, packages: set[str]) -> bool:
    if any(name.startswith("pytest_") for name in packages):
        return True
    modules = {re.sub(r"^python_|^py(?=yaml|jwt)", "", name) for name in packages}
    imported = re.compile(rf"^\s*(?:import|from) (?:{'|'.join(modules)})\b".encode(), re.MULTILINE)
    sources = [path for path in tree.may_hold(modules, [".py"]) if not layout.is_setting(path)]
    return any(imported.search(data) for _, data in tree.read_each(sources))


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
