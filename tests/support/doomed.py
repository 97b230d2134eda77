"""Runs the kernel and kills it, with every git under it, at its Nth moment. No clock is involved.

A moment is a write, a rename, a deletion or a git command that writes. Inside git it is the checkout of a file, and
a ref that is locked. `killing.py` gives the variables, and counts git's moments in the same file.
"""

import os
import signal
import sys
from pathlib import Path

WORLD, LOG, LAST = os.environ["DOOMED_WORLD"], os.environ["DOOMED_LOG"], int(os.environ["DOOMED_AT"])
WRITING = {"add", "branch", "commit", "fetch", "merge", "push", "remove", "reset", "switch", "unlock", "update-ref"}
log = os.open(LOG, os.O_WRONLY | os.O_APPEND)


def moment(name, last_act=lambda: None):
    os.write(log, f"{name}\n".encode())
    if Path(LOG).read_bytes().count(b"\n") == LAST:
        last_act()
        os.killpg(0, signal.SIGKILL)


def is_watched(path):
    return str(path).startswith(WORLD) and not str(path).endswith(".lock")


def audit(event, args):
    if event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR) and is_watched(args[0]):
        moment(f"open {args[0]}", lambda: os.open(args[0], args[2]))  # opened and emptied, but not yet written
    elif event in ("os.rename", "os.remove", "os.rmdir") and is_watched(args[0]) and os.path.lexists(args[0]):
        moment(f"{event} {args[0]}")
    elif event == "subprocess.Popen" and args[0] == "git" and is_watched(args[2]) and WRITING & {*args[1]}:
        moment(f"git {sorted(WRITING & {*args[1]})}")


sys.path.insert(0, str(Path(__file__).parents[2] / "src"))
from thin_kernel.cli.entry import main  # noqa: E402
from thin_kernel.git import repository  # noqa: E402

repository._GIT += ["-c", f"core.hooksPath={os.path.dirname(LOG)}"]  # The kernel turns hooks off for its own commands.
sys.addaudithook(audit)
main()
