"""`kernel mcp`: the commands as tools. Each call runs the command itself, role check and all."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from thin_kernel import __version__
from thin_kernel.agents import tool_definitions
from thin_kernel.agents.sessions import SessionStore, root_of
from thin_kernel.agents.tools import command_line
from thin_kernel.findings import Outcome, Verdict
from thin_kernel.render.json import as_json
from thin_kernel.roles import PRIMARY, Caller

RunCommand = Callable[[Sequence[str], Caller], Verdict]


def serve(folder: Path, run: RunCommand) -> None:
    server = MCPServer("kernel", version=__version__, log_level="WARNING")
    for definition in tool_definitions.TOOLS:
        server.add_tool(_tool(definition, folder, run), structured_output=False)
    server.run()


def _tool(definition: Callable[..., None], folder: Path, run: RunCommand) -> Callable[..., str]:
    @wraps(definition)
    def call(**arguments: Any) -> str:
        name = definition.__name__
        verdict = run(command_line(name, arguments), _caller(name, folder, arguments.get("role")))
        if verdict.outcome is Outcome.PASS:
            return as_json(verdict)
        findings = (f"{each.outcome} {each.id}: {each.message} Next: {each.next}" for each in verdict.findings)
        raise ToolError("\n".join([*findings, as_json(verdict)]))  # only this kind of error reaches the model

    return call


def _caller(tool: str, folder: Path, stated: str | None) -> Caller:
    """A server that was started in a role keeps it. The guard has noted which session calls."""
    server, root = Caller.from_environment(), root_of(str(folder))
    session = root and SessionStore(root).get(f"caller-{tool}")
    return Caller(stated if stated and server.role == PRIMARY else server.role, session or server.agent)
