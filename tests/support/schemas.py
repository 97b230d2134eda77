"""The output schemas, to which every command's output in the tests is held: today's, and each released one."""

import json
from functools import cache

from jsonschema import Draft202012Validator

from tests.support.tools import PROJECT

OUTPUT = json.loads((PROJECT / "schemas/output.json").read_text())
RELEASED = [json.loads(path.read_text()) for path in sorted((PROJECT / "tests/released").glob("output-schema-*.json"))]


@cache
def _validators(name):
    """A command that a schema does not know is held to that schema's top level."""
    return [
        Draft202012Validator(schema).evolve(schema={"$ref": f"#/$defs/{name}"} if name in schema["$defs"] else schema)
        for schema in (OUTPUT, *RELEASED)
    ]


def validate(command, output):
    for validator in _validators("-".join(["kernel", *command.split()])):
        validator.validate(output)
