"""Runs inside tox or nox, which give the commands that they start an environment of their own."""

from __future__ import annotations

import os
import subprocess
from typing import Any

_HOOKS = os.path.dirname(os.path.abspath(__file__))


def pass_on() -> None:
    """Add the kernel's variables to each command's environment, so that the test runner among them reports."""
    start = subprocess.Popen.__init__
    ours = {name: value for name, value in os.environ.items() if name.startswith("THIN_KERNEL_")}

    def with_our_variables(self: Any, *args: Any, **options: Any) -> None:
        if options.get("env") is not None:
            env = {**options["env"], **ours}
            env["PYTHONPATH"] = _joined(_HOOKS, env.get("PYTHONPATH"), os.pathsep)
            env["PYTEST_PLUGINS"] = _joined("thin_kernel_pytest", env.get("PYTEST_PLUGINS"), ",")
            options["env"] = env
        start(self, *args, **options)

    subprocess.Popen.__init__ = with_our_variables  # type: ignore[method-assign]


def _joined(first: str, others: str | None, separator: str) -> str:
    return separator.join([first, *(each for each in (others or "").split(separator) if each not in ("", first))])
