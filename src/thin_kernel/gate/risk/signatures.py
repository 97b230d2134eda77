"""The risk in a change that removes an export or gives it another signature."""

from typing import NamedTuple

from thin_kernel.findings import listed
from thin_kernel.gate.exports import ExportChange, changed_exports, lost_entry_points
from thin_kernel.gate.risk.model import Hazard
from thin_kernel.tdd.change import MAX_PARSED_BYTES, Change

_TOO_LARGE = f"It is larger than the limit of {MAX_PARSED_BYTES // 2**20} MiB, so its exports cannot be compared."


class ExportComparison(NamedTuple):
    """`changes` also holds the changes that are no hazard, such as a new optional parameter."""

    hazards: tuple[Hazard, ...]
    changes: tuple[ExportChange, ...]


def compare_exports(change: Change) -> ExportComparison:
    changes, too_large = changed_exports(change)
    hazards = [
        Hazard("public-api", f"Users can no longer import {listed(f'`{each}`' for each in lost)}.", path)
        for path, lost in lost_entry_points(change)
    ]
    hazards += [Hazard("public-api", _TOO_LARGE, path) for path in too_large]
    return ExportComparison((*hazards, *(_hazard(each) for each in changes if each.breaks)), tuple(changes))


def _hazard(change: ExportChange) -> Hazard:
    if change.after:
        seen = f"The signature of the exported {change.name} changed."
        return Hazard("public-api", seen, change.new_path, change.after.line)
    return Hazard("public-api", f"The exported {change.name} is gone.", change.old_path)
