"""What the release 963727a stored."""

from tests.support.tools import PROJECT


def released_callers():
    """The workflows that its `setup --uses OWNER/thin-kernel@v1` wrote for a project with no CI, by path."""
    folder = PROJECT / "tests/released/callers-1"
    return {f".github/workflows/{path.name}": path.read_text() for path in sorted(folder.glob("*.yml"))}
