"""The findings of the area "Agents"."""

from thin_kernel.findings import Outcome
from thin_kernel.findings.declaration import Area

AGENTS_AREA = Area("Agents")

CONTEXT_INVALID = AGENTS_AREA.declare(
    "context-invalid", Outcome.ERROR, explanation="CONTEXT.md is over 1 MiB, or is not UTF-8", remedy="Correct it"
)
CONTEXT_NOT_TERMS = AGENTS_AREA.declare(
    "context-not-terms",
    Outcome.NOTE,
    explanation="It holds code or a plan; GitHub could not be asked",
    remedy="Move that; mend what it names",
)
CONTEXT_NO_FLOW = AGENTS_AREA.declare(
    "context-no-flow",
    Outcome.NOTE,
    explanation="It holds code or a plan; GitHub could not be asked",
    remedy="Move that; mend what it names",
)
HOST_SETTINGS_INVALID = AGENTS_AREA.declare(
    "host-settings-invalid", Outcome.ERROR, explanation="A host's settings cannot be added to", remedy="Correct them"
)
HOST_FILE_KEPT = AGENTS_AREA.declare(
    "host-file-kept",
    Outcome.NOTE,
    explanation="Your own file stays; something is still to install or trust",
    remedy="Do what it names",
)
HOST_NOT_READY = AGENTS_AREA.declare(
    "host-not-ready",
    Outcome.NOTE,
    explanation="Your own file stays; something is still to install or trust",
    remedy="Do what it names",
)
