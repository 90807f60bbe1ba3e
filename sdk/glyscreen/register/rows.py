"""A record as one row of a format 3 register: a line of CSV with a checksum."""

import csv
import zlib
from collections.abc import Sequence
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from glyscreen.files.block import Column, RowBlock
from glyscreen.files.regular import split_regular
from glyscreen.history.codes import code_key
from glyscreen.history.records import EXTRA, Record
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
    *("hours_since_meal", "referred_to"),
)
# One more cell follows, with the answers to a programme's own questions as a query string, which has no comma or quote.
CELLS = len(STORED) + 1
FORMAT_2_CELLS = STORED.index("hours_since_meal")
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
    texts = [*map(record.get, STORED, _BLANKS), _packed(record)]
    cells = ",".join(texts)
    if cells.count(",") >= CELLS or '"' in cells or not cells.isprintable():  # joining is five times as fast
        cells = _line(texts).removesuffix("\r\n")
    return with_checksum(code, record["record_id"], cells)


def with_checksum(code: str, record_id: str, cells: str) -> StoredRow:
    return StoredRow(code, record_id, cells, zlib.crc32(f"{code}{record_id}{cells}".encode()))


def _packed(record: Record) -> str:
    names = record.keys() - _POSITION.keys()
    return urlencode([(name, record[name]) for name in sorted(names) if name.startswith(EXTRA)]) if names else ""


def extra_answers(last_cell: str) -> Record:
    return dict(parse_qsl(last_cell))


def as_record(cells: str) -> Record:
    """A row of format 2 has no more than the first cells."""
    texts = next(csv.reader([cells]))
    record = {name: text for name, text in zip(STORED, texts, strict=False) if text}
    return record | extra_answers(texts[-1]) if len(texts) == CELLS and texts[-1] else record


def as_table(lines: Sequence[str]) -> Records:
    block = split_regular("\n".join([*lines, ""]).encode(), ",", CELLS) or RowBlock(list(csv.reader(lines)))
    packed = block.column(len(STORED))
    extras = list(map(extra_answers, packed.texts))

    def column(name: str) -> Column:
        if name in _POSITION:
            return block.column(_POSITION[name])
        return Column([answers.get(name, "") for answers in extras], packed.index)

    return Records(len(lines), (*STORED, *sorted(set().union(*extras))), column)
