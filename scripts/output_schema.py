"""Write schemas/output.json from the result type of each command."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import click

PROJECT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(PROJECT / "src"))

from thin_kernel.cli.command import KernelCommand  # noqa: E402
from thin_kernel.cli.main import kernel  # noqa: E402
from thin_kernel.findings import Finding, FindingId, Outcome, Verdict  # noqa: E402
from thin_kernel.render.json import SCHEMA  # noqa: E402
from thin_kernel.results.layout import member_types  # noqa: E402

Schema = dict[str, Any]
PATH = PROJECT / "schemas/output.json"
_SCALARS = {str: "string", FindingId: "string", int: "integer", float: "number", bool: "boolean"}


def output_schema() -> Schema:
    definitions: dict[str, Schema] = {"finding": _finding()}
    commands = {name: _object(command.result_type, definitions) for name, command in _commands(kernel, "kernel")}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "What `kernel --format json` prints",
        "description": "Every command's output fits the top level. `$defs/kernel-<command>` adds that command's "
        "fields. Later releases may add fields.",
        "type": "object",
        "required": ["schema", "outcome", "findings"],
        "properties": {
            "schema": {"const": SCHEMA},
            "outcome": {"enum": [each.value for each in Outcome if each is not Outcome.NOTE]},
            "findings": {"type": "array", "items": {"$ref": "#/$defs/finding"}},
        },
        "$defs": definitions | commands,
    }


def _commands(command: click.Command, name: str) -> Iterator[tuple[str, KernelCommand]]:
    if isinstance(command, KernelCommand):
        yield name, command
    elif isinstance(command, click.Group):
        for word, subcommand in command.commands.items():
            yield from _commands(subcommand, f"{name}-{word}")


def _finding() -> Schema:
    """Describe a finding. Unlike a result, it leaves out a member that has no value."""
    properties = {name: _schema(_without_none(hint), {}) for name, hint in get_type_hints(Finding).items()}
    required = [each.name for each in fields(Finding) if each.default is MISSING]
    return {"type": "object", "required": required, "properties": properties}


def _object(cls: type, definitions: dict[str, Schema]) -> Schema:
    properties = {name: _schema(hint, definitions) for name, hint in member_types(cls)}
    verdict = {"$ref": "#"} if issubclass(cls, Verdict) else {}
    return {**verdict, "type": "object", "required": list(properties), "properties": properties}


def _schema(hint: Any, definitions: dict[str, Schema]) -> Schema:
    """Describe a type. Each dataclass that it mentions is added to `definitions`."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is object:
        return {}
    if hint is Outcome:  # only a finding states one as a member
        return {"enum": [each.value for each in Outcome if each is not Outcome.PASS]}
    if hint in _SCALARS:
        return {"type": _SCALARS[hint]}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (Union, UnionType):
        return _nullable(_schema(_without_none(hint), definitions))
    if origin in (Sequence, list):
        return {"type": "array", "items": _schema(arguments[0], definitions)}
    if origin is Mapping:
        return {"type": "object", "additionalProperties": _schema(arguments[1], definitions)}
    if isinstance(hint, type) and is_dataclass(hint):
        definitions[hint.__name__] = _object(hint, definitions)
        return {"$ref": f"#/$defs/{hint.__name__}"}
    raise TypeError(f"A result cannot hold {hint}. Use a scalar, Literal, Sequence, Mapping or dataclass.")


def _without_none(hint: Any) -> Any:
    if get_origin(hint) not in (Union, UnionType):
        return hint
    (other,) = (each for each in get_args(hint) if each is not NoneType)
    return other


def _nullable(schema: Schema) -> Schema:
    if "enum" in schema:
        return {"enum": [*schema["enum"], None]}
    if "type" in schema:
        return {**schema, "type": [schema["type"], "null"]}
    return {"anyOf": [schema, {"type": "null"}]}


def as_text(value: object, indent: str = "") -> str:
    """Write JSON in which a short value stays on one line, so that a new field is one line of a diff."""
    flat = json.dumps(value)
    if not isinstance(value, dict) or (len(flat) <= 100 and "properties" not in value):
        return flat
    inner = f"{indent}  "
    members = ",\n".join(f"{inner}{json.dumps(key)}: {as_text(each, inner)}" for key, each in value.items())
    return f"{{\n{members}\n{indent}}}"


if __name__ == "__main__":
    PATH.write_text(f"{as_text(output_schema())}\n", encoding="utf-8")
