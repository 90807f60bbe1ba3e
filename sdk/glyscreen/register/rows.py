"""A record as one row of a format 2 register: a line of CSV with a checksum."""

import csv
import zlib
from collections.abc import Sequence
from types import SimpleNamespace
from typing import NamedTuple

from glyscreen.files.block import RowBlock
from glyscreen.files.regular import split_regular
from glyscreen.history.codes import code_key
from glyscreen.history.records import Record
from glyscreen.history.table import Records

# The order of a row's cells. To change it is to make a new format.
STORED = (
    *("participant_code", "record_id", "visit", "recorded_at", "replaces", "follows", "corrected_at", "corrected_by"),
    *("typed_later", "consent", "worker", "village", "household", "source_name", "source_id", "device"),
    *("clinic_outcome", "sent_to_clinic", "selection_chance", "audit_selected"),
    *("age", "sex", "height_cm", "weight_kg", "waist_cm", "bmi", "sbp", "dbp", "pulse"),
    *("hypertension_told", "bp_medication", "family_history", "gestational_diabetes", "high_glucose_told"),
    *("physically_active", "smoker", "pregnant", "diagnosed_diabetes", "in_diabetes_care", "symptoms", "weight_loss"),
    *("ketones", "danger_signs", "fasting_glucose_mmol", "fasting_glucose_mgdl", "random_glucose_mmol"),
    *("random_glucose_mgdl", "ogtt_2h_mmol", "ogtt_2h_mgdl", "hba1c_pct", "hba1c_mmolmol"),
    *("seen_action", "seen_risk", "seen_test_due", "seen_reasons", "seen_earlier", "seen_model", "seen_settings"),
)
ERASURES = ""  # the code that erasures are kept under
_POSITION = {name: position for position, name in enumerate(STORED)}
_BLANKS = ("",) * len(STORED)
_line = csv.writer(SimpleNamespace(write=str)).writerow


class StoredRow(NamedTuple):
    """`checksum` is the CRC-32 of the other three, run together in UTF-8."""

    code: str
    id: str
    cells: str
    checksum: int


def as_row(record: Record, code: str | None = None) -> StoredRow:
    """`code` saves working out the code's key again."""
    if code is None:
        code = ERASURES if record.get("visit") == "erased" else code_key(record["participant_code"])
    cells = ",".join(texts := list(map(record.get, STORED, _BLANKS)))
    if cells.count(",") >= len(STORED) or '"' in cells or not cells.isprintable():  # joining is five times as fast
        cells = _line(texts).removesuffix("\r\n")
    return StoredRow(code, record["record_id"], cells, zlib.crc32(f"{code}{record['record_id']}{cells}".encode()))


def as_record(cells: str) -> Record:
    return {name: text for name, text in zip(STORED, next(csv.reader([cells])), strict=True) if text}


def as_table(lines: Sequence[str]) -> Records:
    block = split_regular("\n".join([*lines, ""]).encode(), ",", len(STORED)) or RowBlock(list(csv.reader(lines)))
    return Records(len(lines), STORED, lambda name: block.column(_POSITION[name]))
