"""A file's rows as records."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from glyscreen.columns import dates, due_lists
from glyscreen.columns.extras import keep_as_stored
from glyscreen.columns.opening import open_plan
from glyscreen.columns.options import ReadOptions
from glyscreen.columns.plan import SERIAL
from glyscreen.columns.rows import Columns
from glyscreen.columns.spellings import key
from glyscreen.decision.fields import FIELDS
from glyscreen.errors import GlyscreenError, listed
from glyscreen.files.block import Column
from glyscreen.files.quoting import is_formula
from glyscreen.history.clock import moment
from glyscreen.history.ids import TIME_AS_TYPED, is_random
from glyscreen.history.records import CLINIC_OUTCOMES, SOURCE, is_outcome, kind_of
from glyscreen.history.table import Records
from glyscreen.programme import CONTACT_COLUMNS

# The first of these that a file has gives `source_id`. The last two are ODK's and CommCare's.
ID_COLUMNS = ("source_id", "id", "pid", "participant_id", "patient_id", "instanceID", "formid")
ROW = "row"


class FileRecords(NamedTuple):
    records: Records
    notes: list[str]
    rejected_ids: list[str]


def _restored(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from running it."""
    text = cell.strip()
    return text[1:] if text[:1] == "'" and is_formula(text[1:]) else text


def _visit(code: str, visit: str, age: str, sex: str) -> str:
    return visit or (kind_of(visit, age, sex) if code else "screening")


def _own_id(record_id: str, code: str) -> str:
    """A survey's serial number names a person or a row of that file, and is no record's id."""
    return "_".join(record_id.split()) if record_id != code and (code or is_random(record_id)) else ""


def as_records(count: int, cells: Mapping[str, Column], date_orders: set[str], notes: list[str]) -> Records:
    """`date_orders` has the orders, day first or month first, that the file's dates show."""
    texts = {name: Column.computed(_restored, [column]) for name, column in cells.items()}
    records = Records(count, texts, texts.__getitem__)
    has_code = Column(["", "yes"], records.filled("participant_code").astype(np.intp))
    changes = {"visit": Column.computed(_visit, [has_code, records["visit"], records["age"], records["sex"]])}
    if records.has("record_id"):
        changes["record_id"] = Column.computed(_own_id, [records["record_id"], records["participant_code"]])
        changes[SERIAL] = records["record_id"]
    if records.has("recorded_at"):
        order, typed = next(iter(date_orders)) if len(date_orders) == 1 else None, records["recorded_at"]
        changes["recorded_at"] = times = Column([dates.iso_time(text, order) for text in typed.texts], typed.index)
        if times.texts != typed.texts:
            changes[TIME_AS_TYPED] = typed
        notes += _unclear_dates([text for text in times.texts if text and not moment(text)])
    if strange := sorted(repr(text) for text in records["clinic_outcome"].texts if not is_outcome(text.split())):
        notes.append(
            f"The outcome {listed(strange)} is unknown or contradicts itself, and settles no referral. "
            f"Outcomes are: {', '.join(CLINIC_OUTCOMES)}. A map's `values` can say which each one is."
        )
    return Records(count, texts | changes, (texts | changes).__getitem__)


def _unclear_dates(texts: Sequence[str]) -> Iterator[str]:
    two_ways = [text for text in texts if all(moment(dates.iso_time(text, order)) for order in dates.ORDERS)]
    if others := sorted(set(texts).difference(two_ways)):
        yield f"Taken as undated, since no working clock would give it: {listed(list(map(repr, others)))}."
    if two_ways:
        yield (
            f"Taken as undated, since the day or the month could come first: {listed(list(map(repr, two_ways)))}. "
            'In a --map file, write dates = "day-first" or dates = "month-first".'
        )


def require(names: Iterable[str], present: Iterable[str], where: object) -> None:
    if lacking := set(names) - set(present):
        raise GlyscreenError(f"{where} has no column {listed(sorted(lacking))}. Check the spelling.")


def read_records(
    path: str | os.PathLike[str], options: ReadOptions, keep: Sequence[str] = (), id_column: str | None = None
) -> FileRecords:
    """`keep` names further columns to read if there, or ROW for its number."""
    if id_column and key(id_column).endswith(tuple(map(key, CONTACT_COLUMNS))):
        raise GlyscreenError(f"{id_column} cannot give the ids, since a register holds no name or phone number.")
    ids = [id_column] if id_column else ID_COLUMNS
    with open_plan(path, FIELDS, options, [*keep, *ids, SOURCE[0], "seen_settings"], needs_consent=True) as plan:
        is_due_list = due_lists.is_due_list(plan)
        columns, count = Columns(plan), 0
        parts = defaultdict(list)
        for block in columns.blocks():
            count += len(block)
            for name, column in columns.texts(block).items():
                parts[name].append(column.compact())
    cells = {name: Column.joined(parts.pop(name, [])) for name in columns.recipes}
    by_key = {key(name): name for name in cells}
    cells |= {name: cells[by_key[key(name)]] for name in keep if name not in cells and key(name) in by_key}
    require([id_column] if id_column and count else [], cells, path)
    if source_ids := next((cells[name] for name in ids if name in cells), None):
        cells["source_id"] = source_ids
    cells = {name: column for name, column in cells.items() if name not in ids or name in (*keep, "source_id")}
    if ROW in keep:
        cells[ROW] = Column(list(map(str, range(1, count + 1))), np.arange(count))
    notes = columns.notes + columns.closing_notes
    notes += keep_as_stored(cells, options.questions)
    if is_due_list:
        count, cells = due_lists.findings_on(cells)
        notes = [f"{columns.table.name} is a due list, so only its {count:,} outcome(s) and their dates are read."]
    times = cells["recorded_at"].texts if "recorded_at" in cells else []
    records = as_records(count, cells, columns.visit_date_orders(times), notes)
    return FileRecords(records, notes, [row["record_id"] for row in columns.left_out if row.get("record_id")])
