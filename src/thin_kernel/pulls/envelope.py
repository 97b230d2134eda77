"""Evidence as it travels from the run that gathered it to the judge, with what it is evidence of."""

import io
import os
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from thin_kernel.languages.shared.results import Value
from thin_kernel.tdd.evidence import Evidence

ARTIFACT = "kernel-evidence-"  # then the run's attempt
FILE = "kernel-evidence.json"
MAX_BYTES = 64 * 2**20


class Envelope(Value):
    version: Literal[1] = 1
    pull_request: int
    base_branch: str
    merge_base: str
    head: str
    evidence: Evidence

    def save(self) -> Path:
        path = Path(tempfile.mkdtemp(prefix="thin-kernel-", dir=os.environ.get("RUNNER_TEMP")), FILE)
        path.write_text(self.model_dump_json(exclude_none=True), encoding="utf-8")
        return path


def open_envelope(archive: bytes) -> Envelope:
    """Read the envelope in an untrusted archive, or raise ValueError with what is wrong."""
    too_large = ValueError(f"it is larger than the limit of {MAX_BYTES // 2**20} MiB")
    if len(archive) > MAX_BYTES:
        raise too_large
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as files, files.open(FILE) as file:
            data = file.read(MAX_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
        raise ValueError(f"it is not an archive that holds {FILE}") from None
    if len(data) > MAX_BYTES:
        raise too_large
    try:
        return Envelope.model_validate_json(data)
    except ValidationError:
        raise ValueError("it is not evidence in a format that this kernel reads") from None
