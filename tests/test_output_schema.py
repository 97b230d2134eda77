"""schemas/output.json follows the result types, and keeps every promise of the released schemas."""

import copy
import json

import pytest
from jsonschema import Draft202012Validator, ValidationError

from scripts.output_schema import output_schema
from tests.support.schemas import OUTPUT, RELEASED, validate
from tests.support.surface import commands
from thin_kernel.cli.command import INTERRUPTED, KernelCommand
from thin_kernel.findings import Verdict
from thin_kernel.render.json import as_json

COMMANDS = {name: command for name, command in commands() if isinstance(command, KernelCommand)}


def resolved(schema, document):
    """Follow a reference, and fold `anyOf: [X, null]` into X's own types."""
    if "anyOf" in schema:
        inner = resolved(schema["anyOf"][0], document)
        return {**inner, "type": [inner["type"], "null"]}
    reference = schema.get("$ref", "#")
    return schema if reference == "#" else document["$defs"][reference.rpartition("/")[2]]


def types_of(schema):
    if "enum" in schema:
        return {"null" if each is None else "string" for each in schema["enum"]}
    stated = schema.get("type", "any")
    return {stated} if isinstance(stated, str) else set(stated)


def broken_promises(old, new, documents, place):
    old, new = resolved(old, documents[0]), resolved(new, documents[1])
    if not types_of(new) <= types_of(old):
        yield f"{place} changed type"
    for name, member in old.get("properties", {}).items():
        is_inherited = new.get("$ref") == "#" and name in documents[1]["properties"]
        holder = documents[1] if is_inherited else new
        if name not in holder.get("properties", {}) or (name in old["required"] and name not in holder["required"]):
            yield f"{place}.{name} is gone"
        else:
            yield from broken_promises(member, holder["properties"][name], documents, f"{place}.{name}")
    for key in old.keys() & {"items", "additionalProperties"}:
        yield from broken_promises(old[key], new.get(key, {}), documents, f"{place}[]")


def differences(released, current):
    documents = (released, current)
    yield from broken_promises(released, current, documents, "kernel")
    for name in (name for name in released["$defs"] if name.startswith("kernel-")):
        yield from broken_promises(released["$defs"][name], current["$defs"][name], documents, name)


def test_the_published_schema_is_that_of_the_result_types():
    Draft202012Validator.check_schema(OUTPUT)
    assert output_schema() == OUTPUT, "Run scripts/output_schema.py."


def test_no_released_field_is_gone_or_has_another_type():
    assert RELEASED
    assert [each for released in RELEASED for each in differences(released, OUTPUT)] == []


def test_a_nested_field_that_is_gone_is_noticed():
    current = copy.deepcopy(OUTPUT)
    del current["$defs"]["RedTest"]["properties"]["kind"]
    assert "kernel-check.tdd.red[].kind is gone" in differences(RELEASED[0], current)


def test_a_field_of_another_type_is_noticed():
    current = copy.deepcopy(OUTPUT)
    current["$defs"]["kernel-sync"]["properties"]["updated"] = {"type": "string"}
    assert list(differences(RELEASED[0], current)) == ["kernel-sync.updated changed type"]


def test_an_output_that_lacks_a_field_is_refused():
    with pytest.raises(ValidationError, match="'updated' is a required property"):
        validate("sync", {"schema": 1, "outcome": "pass", "findings": [], "branch": None, "head": None})


@pytest.mark.parametrize("name", COMMANDS)
def test_a_refused_command_still_has_every_field(name):
    validate(name, json.loads(as_json(COMMANDS[name].complete(Verdict((INTERRUPTED,))))))
