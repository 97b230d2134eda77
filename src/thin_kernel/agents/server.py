"""`kernel mcp`: the commands as tools. Each call runs the command itself, role check and all."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from thin_kernel import __version__
from thin_kernel.agents import signatures
from thin_kernel.agents.memory import SessionStore, root_of
from thin_kernel.agents.tools import command_line
from thin_kernel.findings import Outcome, Verdict
from thin_kernel.render.json import as_json
from thin_kernel.roles import PRIMARY, Caller

Run = Callable[[Sequence[str], Caller], Verdict]


def serve(folder: Path, run: Run) -> None:
    server = MCPServer("kernel", version=__version__, log_level="WARNING")
    for signature in signatures.TOOLS:
        server.add_tool(_tool(signature, folder, run), structured_output=False)
    server.run()


def _tool(signature: Callable[..., None], folder: Path, run: Run) -> Callable[..., str]:
    @wraps(signature)
    def call(**given: Any) -> str:
        name = signature.__name__
        verdict = run(command_line(name, given), _caller(name, folder, given.get("role")))
        if verdict.outcome is Outcome.PASS:
            return as_json(verdict)
        said = (f"{each.outcome} {each.id}: {each.message} Next: {each.next}" for each in verdict.findings)
        raise ToolError("\n".join([*said, as_json(verdict)]))  # only this kind of error reaches the model

    return call


def _caller(tool: str, folder: Path, stated: str | None) -> Caller:
    """A server that was started in a role keeps it. The guard has noted which session calls."""
    own, root = Caller.from_environment(), root_of(str(folder))
    session = root and SessionStore(root).get(f"caller-{tool}")
    return Caller(stated if stated and own.role == PRIMARY else own.role, session or own.agent)
