"""Tell why a test failed, where only its message says."""

import re
from collections.abc import Callable

from thin_kernel.languages.base import languages
from thin_kernel.languages.shared.paths import Patterns
from thin_kernel.languages.shared.results import Cause
from thin_kernel.languages.shared.tools import FailureMessages


def _in_any_language(patterns_of: Callable[[FailureMessages], Patterns]) -> re.Pattern[str]:
    patterns = (pattern for language in languages() for pattern in patterns_of(language.tools.failures))
    return re.compile("|".join(patterns), re.MULTILINE)


_MOST_SEARCHED = 200_000
_MOST_FAILURES = 20
_NETWORK = _in_any_language(lambda each: each.network)
_TIMEOUT = _in_any_language(lambda each: each.timeout)
_RUNNER_MISSING = _in_any_language(lambda each: each.runner_missing)
_WHILE_LOADING: dict[Cause, re.Pattern[str]] = {
    "module": _in_any_language(lambda each: each.module),
    "compile": _in_any_language(lambda each: each.compile),
    "name": _in_any_language(lambda each: each.name),
    "syntax": _in_any_language(lambda each: each.syntax),
}


def blame(cause: Cause, message: str) -> Cause:
    """Keep the cause that a runner gave, unless the message shows a closer one."""
    if _NETWORK.search(message):
        return "network"
    if cause == "exception" and _WHILE_LOADING["module"].search(message):
        return "module"
    return "timeout" if cause == "exception" and _TIMEOUT.search(message) else cause


def blame_loading(message: str) -> Cause:
    """Tell why a file did not load."""
    matching = (cause for cause, pattern in _WHILE_LOADING.items() if pattern.search(message))
    return blame(next(matching, "exception"), message)


def loading_failures(output: str) -> list[str]:
    """Pick the lines of a command's output which say that a module or a name is missing."""
    lines = (line.strip()[:1000] for line in output[-_MOST_SEARCHED:].splitlines())
    patterns = (_WHILE_LOADING["module"], _WHILE_LOADING["name"])
    return [line for line in lines if any(pattern.search(line) for pattern in patterns)][:_MOST_FAILURES]


def shows_a_missing_runner(output: str) -> bool:
    return bool(_RUNNER_MISSING.search(output))
