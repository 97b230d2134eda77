"""Where the process begins. The hook runs on every tool call, so it is dispatched before click is loaded."""

import sys


def main() -> None:
    is_hook = sys.argv[1:] == ["hook"]
    if sys.platform == "win32":
        print("kernel: Windows is not supported. Use Linux or macOS, or run the kernel inside WSL.", file=sys.stderr)
        sys.exit(1 if is_hook else 2)  # an agent's host would take 2 from a hook as a denial of every tool call
    if is_hook:
        from thin_kernel.agents.hook import main as run
    else:
        from thin_kernel.cli.main import main as run
    run()
