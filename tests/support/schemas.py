"""The published schema, to which every command's output in the tests is held."""

import json
from functools import cache

from jsonschema import Draft202012Validator

from tests.support.tools import PROJECT

OUTPUT = json.loads((PROJECT / "schemas/output.json").read_text())


@cache
def _validator(name):
    return Draft202012Validator(OUTPUT).evolve(
        schema={"$ref": f"#/$defs/{name}"} if name in OUTPUT["$defs"] else OUTPUT
    )


def validate(command, output):
    _validator("-".join(["kernel", *command.split()])).validate(output)
