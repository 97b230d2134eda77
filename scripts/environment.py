"""Builds a private, hash-locked virtual environment, once for each lock file and Python, and prints its folder."""

import fcntl
import hashlib
import json
import os
import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
LOCKS = SCRIPTS.parent / "requirements"
# Each of these would send an installation somewhere else, or hold it to another project's versions.
MEDDLING = ("USER", "TARGET", "PREFIX", "REQUIRE_VIRTUALENV", "CONSTRAINT", "OVERRIDE", "SYSTEM_PYTHON")
LOCKED = ("--quiet", "--require-hashes", "--no-deps", "--only-binary", ":all:", "--no-cache-dir")
MANIFEST = "manifest-1.json"


def folder_for(lock: Path) -> Path:
    stated = map(os.environ.get, ("KERNEL_CACHE", "RUNNER_TEMP", "XDG_CACHE_HOME"))
    cache = next(filter(None, stated), None) or Path.home() / ".cache"
    digest = hashlib.sha256(lock.read_bytes() + f"{sys.base_prefix} {sys.version} {MANIFEST}".encode()).hexdigest()
    return Path(cache).resolve() / "thin-kernel" / f"{lock.stem}-{digest[:16]}"


def is_whole(folder: Path) -> bool:
    """Every file that the build left is still there, at its size. A cleaner of caches may have taken any of them."""
    try:
        sizes = json.loads((folder / MANIFEST).read_bytes())
        has_files = all(os.lstat(f"{folder}/{name}").st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False
    return has_files and (folder / "bin/python").exists()


def write_manifest(folder: Path) -> None:
    """Bytecode is left out, since Python writes it again."""
    files = (path for path in folder.rglob("*") if not path.is_dir() and path.suffix != ".pyc")
    sizes = {str(path.relative_to(folder)): path.lstat().st_size for path in files}
    (folder / MANIFEST).write_text(json.dumps(sizes))


def build(folder: Path, lock: Path, turn: int) -> None:
    """pip installs uv, which installs the rest in half the time.

    Both inherit the lock `turn`, so that the next build waits for an installer that outlives a killed launcher.
    """
    # A warm start needs none of these, and loading them costs as much as checking the manifest.
    import ast
    import importlib.util
    import shutil
    import subprocess
    import venv

    has_pip, has_ensurepip = (importlib.util.find_spec(name) is not None for name in ("pip", "ensurepip"))
    try:
        venv.create(folder, clear=True, symlinks=True, with_pip=has_ensurepip and not has_pip)
    except subprocess.CalledProcessError as error:
        raise OSError(error) from None
    python = folder / "bin/python"
    env = {name: value for name, value in os.environ.items() if not is_meddling(name)}

    def run(*argv: str | Path, failure: str = "the installer failed") -> str:
        done = subprocess.run(
            argv, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, pass_fds=[turn]
        )
        if done.returncode:
            raise OSError(f"{failure}:\n{done.stderr.strip()}")
        return done.stdout

    program = ["-m", "pip"]
    if not has_pip and not has_ensurepip:
        advice = f"{sys.executable} has no pip. Install pip; on Debian and Ubuntu the package is python3-venv"
        wheel = run(SCRIPTS / "pip-from-apt", folder / "apt", failure=f"{advice}. Fetching it with apt failed")
        program = [f"{wheel.strip()}/pip"]
    pip = [sys.executable if has_pip else python, "-E", "-P", *program, "--disable-pip-version-check"]
    run(*pip, "install", *LOCKED, "--no-user", "--target", folder / "installer", "-r", LOCKS / "installer.txt")
    for setting in run(*pip, "config", "list").splitlines():
        name, _, value = setting.partition("=")
        if name.endswith(".index-url") and not {"UV_INDEX_URL", "UV_DEFAULT_INDEX"} & os.environ.keys():
            env["UV_DEFAULT_INDEX"] = ast.literal_eval(value)  # a mirror that only pip was told about
    run(folder / "installer/bin/uv", "pip", "install", *LOCKED, "--python", python, "-r", lock)
    shutil.rmtree(folder / "installer")
    shutil.rmtree(folder / "apt", ignore_errors=True)


def is_meddling(name: str) -> bool:
    tool, _, setting = name.partition("_")
    return tool in ("PIP", "UV") and setting in MEDDLING


def main(name: str) -> int:
    lock = LOCKS / f"{name}.txt"
    try:
        folder = folder_for(lock)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with open(f"{folder}.lock", "w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            if not is_whole(folder):
                print(f"kernel: installing its private environment in {folder}", file=sys.stderr)
                build(folder, lock, turn.fileno())
                write_manifest(folder)
    except OSError as error:
        print(f"kernel: cannot build its environment: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 2
    print(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
