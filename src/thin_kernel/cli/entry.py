"""Where the process begins. The hook runs on every tool call, so it is dispatched before click is loaded."""

import sys


def main() -> None:
    if sys.argv[1:] == ["hook"]:
        from thin_kernel.agents.hook import main as run
    else:
        from thin_kernel.cli.main import main as run
    run()
