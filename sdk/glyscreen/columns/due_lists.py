"""One of our own lists of people, which a clinic may have sent back with its findings."""

from collections.abc import Mapping

import numpy as np

from glyscreen.columns.plan import Plan
from glyscreen.errors import GlyscreenError
from glyscreen.files.block import Column

_OF_EVERY_LIST = {"participant_code", "needs", "need", "due_by"}
_FILLED_IN = ("participant_code", "recorded_at", "clinic_outcome")


def is_due_list(plan: Plan) -> bool:
    """A list with no room for findings is refused."""
    header = plan.table.header
    is_list = _OF_EVERY_LIST.issubset(header)
    if is_list and ("visits" in header or "clinic_outcome" not in plan.recipes):
        raise GlyscreenError(
            f"{plan.table.name} is a list of people, not their records, which come from: glyscreen register export. "
            "To record findings on a due list, add the columns recorded_at and clinic_outcome."
        )
    return is_list


def findings_on(cells: Mapping[str, Column]) -> tuple[int, dict[str, Column]]:
    """The rows with an outcome, and how many they are. Their ages and readings are old ones, and are no new visit."""
    rows = np.flatnonzero(cells["clinic_outcome"].mapped(bool, bool))
    if len(rows) and not ("recorded_at" in cells and cells["recorded_at"].take(rows).mapped(bool, bool).all()):
        raise GlyscreenError("give each outcome its day in recorded_at, since it settles only what came before it.")
    return len(rows), {column: cells[column].take(rows).compact() for column in _FILLED_IN if column in cells}
