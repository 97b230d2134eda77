"""The wording that the rules' findings share."""

from thin_kernel.findings import Finding, FindingId, Outcome


def suspicion(id: FindingId, message: str, undo: str, path: str, line: int | None) -> Finding:
    """Make a finding that waits for a person, and says how the author can undo its cause."""
    return Finding(id, Outcome.WAITING, message, f"{undo} If it is intended, stop and tell a person.", path, line)


def quoted(code: str, most: int = 70) -> str:
    """Shorten code to one line, and quote it for a message."""
    short = " ".join(code.encode("utf-8", "replace").decode().split())
    return f"`{short if len(short) <= most else short[: most - 1] + '…'}`"
