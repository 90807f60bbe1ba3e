"""Read a format 1 register as today's records."""

import json
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from glyscreen.columns.dates import iso_time
from glyscreen.history.codes import folded_code
from glyscreen.history.erasure import FORMAT_1_MARK, as_erasure, erasure
from glyscreen.history.ids import content_id, identified
from glyscreen.history.records import COLUMNS, Record
from glyscreen.result import Action

TABLES = ("visits", "forgotten")
_MILDNESS = {action.value: rank for rank, action in enumerate(Action)}


def _whole_visit(code: bytes, visit_id: bytes, mildness: int, content: bytes) -> Record | None:
    """Format 1 has no checksum, but its id is a hash of the answers, and the action is kept twice."""
    try:
        visit: Record = json.loads(content)
        stated = code.decode(), visit_id.decode(), mildness
        action = _MILDNESS.get(visit.get("seen_action", ""), len(_MILDNESS))
        is_whole = stated == (folded_code(visit["participant_code"]), content_id(visit), action)
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return visit if is_whole and visit.keys() <= set(COLUMNS) else None


def _upgraded(visits: list[Record]) -> list[Record]:
    """One code's visits as records."""
    if erased := [as_erasure(visit) for visit in visits if visit.get("visit") == "erased"]:  # from a newer app's export
        return erased
    records = identified(visits)
    for record in records:
        if "recorded_at" in record:
            record["recorded_at"] = iso_time(record["recorded_at"])
    return records


def records(database: sqlite3.Connection, damaged: list[str]) -> Iterator[Record]:
    """`damaged` gains the code of each visit that is not whole."""
    (device,) = database.execute("SELECT name FROM device").fetchone()
    for (digest,) in database.execute("SELECT code_digest FROM forgotten").fetchall():
        yield erasure(marks=[FORMAT_1_MARK + str(digest)], device=device)
    rows = database.execute(
        "SELECT CAST(code AS BLOB), CAST(id AS BLOB), mildness, CAST(content AS BLOB) FROM visits ORDER BY code"
    )
    for code, own in groupby(rows, itemgetter(0)):
        visits = [_whole_visit(*row) for row in own]
        damaged += [(code or b"").decode(errors="replace")] * visits.count(None)
        yield from _upgraded([visit for visit in visits if visit])
