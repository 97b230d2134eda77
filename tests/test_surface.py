"""surface.txt lists what is public. Add to it, and take out no line that a release has had."""

import json
from pathlib import Path

from jsonschema import Draft202012Validator

from tests.records.test_formats import EVIDENCE_1
from tests.support.schemas import OUTPUT
from tests.support.surface import surface
from tests.support.tools import PROJECT
from thin_kernel.pulls.envelope import Envelope

PROMISED = set(Path(__file__).with_name("surface.txt").read_text().splitlines())


def test_nothing_public_is_gone():
    """What was required may become optional."""
    offered = set(surface())
    assert sorted(line for line in PROMISED - offered if line.removesuffix(" (required)") not in offered) == []


def test_all_that_is_public_is_listed():
    assert sorted(set(surface()) - PROMISED) == []


def test_the_evidence_schema_is_that_of_the_code_and_takes_version_1():
    published = json.loads((PROJECT / "schemas/evidence.json").read_text())
    assert published == {"$schema": OUTPUT["$schema"], **Envelope.model_json_schema()}
    Draft202012Validator(published).validate(EVIDENCE_1)
