"""Why a test failed, where only its message says."""

import re

from thin_kernel.tdd.evidence import Cause

_NETWORK = re.compile(
    r"\[Errno -?\d+\] (?:Temporary failure in name resolution|Name or service not known|nodename nor servname"
    r"|Network is unreachable|No route to host|Connection refused|No address associated)"
    r"|\b(?:getaddrinfo|connect) (?:ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|ECONNREFUSED|ETIMEDOUT)"
    r"|\bdial (?:tcp|udp)\b.{0,500}: (?:no such host|connection refused|network is unreachable|i/o timeout)"
    r"|java\.net\.(?:UnknownHostException|ConnectException|NoRouteToHostException)|failed to lookup address information"
)
_TIMEOUT = re.compile(
    r"(?:Test|Hook) timed out in \d|Exceeded timeout of \d|(?i:test timed out after \d)|[tT]imeout of \d+ ?ms exceeded"
    r"|TestTimedOutException|TimeoutException: .{0,500} timed out after"
)
_MODULE = re.compile(
    r"Cannot find (?:module|package) ['\"]|Failed to (?:resolve import|load url) |No module named '"
    r"|cannot load such file|Can't locate \S+ in @INC|NoClassDefFoundError"
)
_NAME = re.compile(
    r"does not provide an export named|Named export '.{0,500}' not found|\b(?:Type|Reference)Error\b"
    r'|is not defined by "exports"'
)
_TYPES = re.compile(r"\bTS[2-7]\d{3}\b")
_SYNTAX = re.compile(r"\bSyntaxError\b|Transform failed|Parse failure|PARSE_ERROR|unexpected token|\bTS1\d{3}\b")


def blame(cause: Cause, message: str) -> Cause:
    """The cause that a runner gave, unless the message shows a closer one."""
    if _NETWORK.search(message):
        return "network"
    if cause == "exception" and _MODULE.search(message):
        return "module"
    return "timeout" if cause == "exception" and _TIMEOUT.search(message) else cause


def blame_loading(message: str) -> Cause:
    """Why a file did not load."""
    patterns: dict[Cause, re.Pattern[str]] = {"module": _MODULE, "compile": _TYPES, "name": _NAME, "syntax": _SYNTAX}
    return blame(next((cause for cause, pattern in patterns.items() if pattern.search(message)), "exception"), message)
