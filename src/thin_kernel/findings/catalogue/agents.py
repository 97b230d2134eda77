"""Findings about the context that agents are given, and about setting up their hosts."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

AGENTS_AREA = Area(
    "Agents",
    "A host is the program that runs [an agent](agents.md), such as Claude Code or Codex.",
    summary="`CONTEXT.md`, and the settings of agent programs",
)

CONTEXT_INVALID = AGENTS_AREA.declare(
    "context-invalid",
    (Outcome.ERROR,),
    explanation="`CONTEXT.md` is over 1 MiB, or is not UTF-8 text.",
    remedy="Keep only the project's terms in it, and save it as UTF-8.",
)
CONTEXT_NOT_TERMS = AGENTS_AREA.declare(
    "context-not-terms",
    (Outcome.NOTE,),
    explanation="`CONTEXT.md` is for the project's terms, and part of it looks like code or a plan.",
    remedy="Move that part to a design document.",
)
CONTEXT_NO_FLOW = AGENTS_AREA.declare(
    "context-no-flow",
    (Outcome.NOTE,),
    explanation="GitHub could not be asked which Flow is active, so the context leaves the Flow out.",
    remedy="Fix the cause that the finding names, such as a missing token.",
)
HOST_SETTINGS_INVALID = AGENTS_AREA.declare(
    "host-settings-invalid",
    (Outcome.ERROR,),
    explanation="The kernel cannot add to an agent host's settings file, so it wrote nothing.",
    remedy="Correct the file, then run the command again.",
)
HOST_FILE_KEPT = AGENTS_AREA.declare(
    "host-file-kept",
    (Outcome.NOTE,),
    explanation="You have a file of your own where the kernel would write one for the agent host, and yours was kept.",
    remedy="To have the kernel's file, move yours and run the command again.",
)
HOST_NOT_READY = AGENTS_AREA.declare(
    "host-not-ready",
    (Outcome.NOTE,),
    explanation="The agent host is set up, but something must still be installed or trusted before the guard or the "
    "tools work.",
    remedy="Take the step that the finding names.",
)
