"""GitHub's OpenAPI description, to which the fake holds every request and every reply."""

import json
from functools import cache

from jsonschema import Draft7Validator

from tests.support.tools import node_package

_BLANKS = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


@cache
def _document():
    return json.loads((node_package("@octokit/openapi") / "generated/api.github.com.json").read_text())


def _target(node):
    while "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        node = _document()["components"][kind][name]
    return node


def _as_json_schema(node, *, closed):
    """`nullable` becomes a null type and `oneOf` is relaxed. `closed` forbids keys that are not described."""
    node = _target(node)
    schema = {key: node[key] for key in ("type", "enum", "required", "maxLength", "minItems") if key in node}
    if "properties" in node:
        schema["properties"] = {key: _as_json_schema(each, closed=closed) for key, each in node["properties"].items()}
        schema["additionalProperties"] = not closed
    if "items" in node:
        schema["items"] = _as_json_schema(node["items"], closed=closed)
    for key, relaxed in (("oneOf", "anyOf"), ("anyOf", "anyOf"), ("allOf", "allOf")):
        if key in node:
            schema[relaxed] = [_as_json_schema(each, closed=closed and key != "allOf") for each in node[key]]
    return {"anyOf": [schema, {"type": "null"}]} if node.get("nullable") else schema


def _filled(node, value):
    """The value, with a blank for each required field that it leaves out."""
    node = _target(node)
    if variants := [_target(each) for key in ("oneOf", "anyOf", "allOf") for each in node.get(key, ())]:
        fitting = [each for each in variants if value is ... or set(value) <= set(each.get("properties", ()))]
        node = min(fitting, key=lambda each: len(each.get("required", ())), default=node)
    if value is ...:
        value = None if node.get("nullable") else node.get("enum", [_BLANKS[node.get("type", "object")]])[0]
    if isinstance(value, dict) and "properties" in node:
        given = dict.fromkeys(node.get("required", ()), ...) | value
        described = {key: {"nullable": True} for key in node.get("required", ())} | node["properties"]
        return {key: _filled(described[key], each) for key, each in given.items()}
    return [_filled(node["items"], each) for each in value] if isinstance(value, list) else value


class Operation:
    def __init__(self, verb, template):
        self.described = _document()["paths"][template][verb.lower()]
        self._validators, self._replies = {}, {}

    def _validate(self, key, node, value, *, closed):
        if key not in self._validators:
            self._validators[key] = Draft7Validator(_as_json_schema(node, closed=closed))
        self._validators[key].validate(value)

    def check_request(self, query, body):
        parameters = {
            each["name"]: each for each in map(_target, self.described["parameters"]) if each["in"] == "query"
        }
        for name, value in query.items():
            assert value in _target(parameters[name]["schema"]).get("enum", [value]), f"{name}={value}"
        if body is not None:
            self._validate(
                "request", self.described["requestBody"]["content"]["application/json"]["schema"], body, closed=True
            )

    def reply(self, status, value):
        """The body as it is sent. Most replies have been sent before, and are not checked again."""
        key = (status, json.dumps(value))
        if key not in self._replies:
            self._replies[key] = json.dumps(self._checked(status, value)).encode()
        return self._replies[key]

    def _checked(self, status, value):
        node = _target(self.described["responses"][str(status)])["content"]["application/json"]["schema"]
        value = _filled(node, value)
        self._validate(status, node, value, closed=False)
        return value


operation = cache(Operation)
