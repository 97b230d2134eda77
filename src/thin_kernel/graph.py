"""Work that depends on other work: its cycles, its waves, and its picture."""

import graphlib
import re
from collections.abc import Collection, Hashable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def find_cycle(needs: Mapping[Node, Collection[Node]]) -> list[Node]:
    """Empty when there is none. Its first node is also its last."""
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        return list(error.args[1])
    return []


def waves(needs: Mapping[Node, Collection[Node]]) -> list[list[Node]]:
    """Each wave needs only earlier ones, and keeps the order of the mapping."""
    sorter, found = graphlib.TopologicalSorter(needs), []
    sorter.prepare()
    while ready := set(sorter.get_ready()):
        found.append([node for node in needs if node in ready])
        sorter.done(*ready)
    return found


def mermaid(labels: Mapping[Node, str], needs: Mapping[Node, Collection[Node]]) -> str:
    """An arrow leads from a prerequisite to what needs it."""
    names = {node: f"n{position}" for position, node in enumerate(labels, 1)}
    nodes = [f'  {names[node]}["{_as_text(label)}"]' for node, label in labels.items()]
    arrows = [f"  {names[first]} --> {names[node]}" for node in labels for first in needs[node] if first in names]
    return "\n".join(["flowchart LR", *nodes, *arrows])


def _as_text(label: str) -> str:
    return re.sub(r"[^\w ,.-]|_", lambda found: f"#{ord(found[0])};", " ".join(label.split()))
