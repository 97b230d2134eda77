"""The launcher's packages as files, for where there is no network."""

import fcntl
import hashlib
import subprocess
import sys

from tests.support.tools import PROJECT, lacking


def wheelhouse():
    locks = [PROJECT / "requirements" / name for name in ("installer.txt", "runtime.txt")]
    digest = hashlib.sha256(b"".join(lock.read_bytes() for lock in locks) + sys.version.encode()).hexdigest()
    folder = PROJECT / ".tools" / f"wheels-{digest[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        if not (folder / "ready").exists():
            download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", folder]
            done = subprocess.run([*download, *(f"--requirement={lock}" for lock in locks)], capture_output=True)
            if done.returncode:
                lacking(f"the wheels cannot be downloaded: {done.stderr.decode()[-300:]}")
            (folder / "ready").touch()
    return folder


def offline():
    """The variables that make pip and uv install from the wheelhouse."""
    folder = str(wheelhouse())
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder, "UV_OFFLINE": "1", "UV_FIND_LINKS": folder}
