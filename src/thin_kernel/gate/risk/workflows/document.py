"""Read a YAML file of `.github/` as plain values, or refuse it where two readers might disagree."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import yaml

MAX_BYTES = 256 * 1024
_MOST_VALUES = 50_000  # with aliases expanded


def read_document(data: bytes | None) -> dict[str, Any] | None:
    """Keep every scalar as text. The result is None for anything but one mapping with no repeated key and no tag."""
    if data is None or len(data) > MAX_BYTES:
        return None
    try:
        document = _value(yaml.compose(data, yaml.BaseLoader), count())
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None


def _value(node: yaml.Node | None, counter: Iterator[int]) -> Any:
    if node is None or next(counter) > _MOST_VALUES or node.tag.rpartition(":")[2] not in ("str", "seq", "map"):
        raise ValueError
    if isinstance(node, yaml.SequenceNode):
        return [_value(each, counter) for each in node.value]
    if isinstance(node, yaml.MappingNode):
        mapping = {str(_value(key, counter)): _value(value, counter) for key, value in node.value}
        if len(mapping) < len(node.value) or "<<" in mapping:
            raise ValueError
        return mapping
    return node.value


def texts_in(value: object) -> Iterator[str]:
    """Yield every scalar value, at any depth."""
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner)
    elif isinstance(value, str):
        yield value


def first_difference(old: object, new: object, place: str = "") -> str | None:
    """Name the first place at which two documents differ, such as `jobs.test.steps[2].run`."""
    if isinstance(old, dict) and isinstance(new, dict):
        parts = [(old.get(key, ...), new.get(key, ...), f"{place}.{key}".lstrip(".")) for key in {**old, **new}]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        parts = [(*pair, f"{place}[{index}]") for index, pair in enumerate(zip(old, new, strict=True))]
    else:
        return None if old == new else place
    return next(filter(None, (first_difference(*part) for part in parts)), None)
