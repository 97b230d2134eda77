"""The kernel's MCP server in Codex's config.toml. Codex gives a server only the variables that are listed there."""

import json
from collections.abc import Iterator
from typing import Any

from thin_kernel.hosts.model import TOOL_SECONDS

_PROXIES = "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY"
# Each line holds the variables of one purpose, and is one line of the array in the file.
_VARIABLES = (
    "GH_TOKEN GITHUB_TOKEN KERNEL_TOKEN GITHUB_API_URL GH_CONFIG_DIR DBUS_SESSION_BUS_ADDRESS",
    "KERNEL_ROLE KERNEL_AGENT KERNEL_CACHE",
    "SSH_AUTH_SOCK GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS GIT_CONFIG_GLOBAL GNUPGHOME",
    "GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL",
    f"{_PROXIES} {_PROXIES.lower()}",
    "SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO",
    "XDG_CONFIG_HOME XDG_CACHE_HOME XDG_STATE_HOME XDG_RUNTIME_DIR CODEX_HOME OLLAMA_HOST",
    "VIRTUAL_ENV CONDA_PREFIX JAVA_HOME GOPATH GOPROXY CARGO_HOME RUSTUP_HOME",
)
_TABLE = f"""
[mcp_servers.kernel]
command = "kernel"
args = ["mcp"]
tool_timeout_sec = {TOOL_SECONDS}
"""


def with_server(data: bytes) -> bytes:
    """Add the server, or the variables that it lacks. Every byte that was there stays."""
    if _server(data) is None:
        data += _with_line_ends_of(data, _TABLE if data else _TABLE.lstrip())
        try:
            _server(data)
        except ValueError:
            raise ValueError("`mcp_servers` is an inline table; write each server as `[mcp_servers.NAME]`") from None
    return _with_variables(data, lines) if (lines := _unlisted(data)) else data


def server_obstacles(data: bytes) -> Iterator[tuple[str, str]]:
    """Name what `with_server` could not put right."""
    if not _is_the_kernels(_server(data)):
        message = "Another server is called kernel in .codex/config.toml, so the tools are missing."
        yield message, "Rename it, and run this again."
    elif _unlisted(data):
        message = "Codex keeps variables such as SSH_AUTH_SOCK from the tools, and `env_vars` could not be added to."
        yield message, "Write the server as a table `[mcp_servers.kernel]` in .codex/config.toml, and run this again."


def _server(data: bytes) -> Any:
    import tomllib

    servers = tomllib.loads(data.decode("utf-8-sig")).get("mcp_servers")
    return servers.get("kernel") if isinstance(servers, dict) else None


def _is_the_kernels(server: Any) -> bool:
    """A person may have given the command a path or a launcher, so only its argument is looked for."""
    return isinstance(server, dict) and "mcp" in str(server.get("args")).replace("'", " ").split()


def _unlisted(data: bytes) -> list[list[str]]:
    """Give the variables that the kernel's server lacks, by purpose. An entry is a name, or a table with one."""
    server = _server(data)
    if not _is_the_kernels(server):
        return []
    entries = server.get("env_vars", [])
    if not isinstance(entries, list):
        raise ValueError("`mcp_servers.kernel.env_vars` is not an array")
    listed = [each.get("name") if isinstance(each, dict) else each for each in entries]
    return [names for line in _VARIABLES if (names := [name for name in line.split() if name not in listed])]


def _with_variables(data: bytes, lines: list[list[str]]) -> bytes:
    """Put variables at the start of the server's `env_vars`, where no comma or comment of the user's is in the way."""
    import tree_sitter_toml
    from tree_sitter import Language, Node, Parser

    def key_of(node: Node) -> bytes:
        return (node.named_children[0].text or b"").translate(None, b"\"' \t")

    entries = "".join(f"\n  {', '.join(map(json.dumps, names))}," for names in lines)
    root = Parser(Language(tree_sitter_toml.language())).parse(data).root_node
    for table in root.named_children:
        if table.type == "table" and key_of(table) == b"mcp_servers.kernel":
            pairs = [pair for pair in table.named_children if pair.type == "pair"]
            if array := next((pair.named_children[1] for pair in pairs if key_of(pair) == b"env_vars"), None):
                at = array.start_byte + 1
                text = entries if data[at : at + 1] in b"\r\n" else f"{entries}\n  "
            else:
                end = pairs[-1].named_children[1].end_byte
                at = end + len(data[end:].partition(b"\n")[0].removesuffix(b"\r"))  # after the line's comment
                text = f"\nenv_vars = [{entries}\n]"
            return data[:at] + _with_line_ends_of(data, text) + data[at:]
    return data


def _with_line_ends_of(data: bytes, text: str) -> bytes:
    return (text.replace("\n", "\r\n") if b"\r\n" in data else text).encode()
