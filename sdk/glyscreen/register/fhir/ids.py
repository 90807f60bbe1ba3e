"""The ids of resources. They come from the records, so a server that gets one twice holds one copy. None may change."""

import hashlib
from collections.abc import Sequence

from glyscreen.history.codes import read_code
from glyscreen.history.ids import content_id, is_random
from glyscreen.history.records import Record, kind, row_id


def uuid_of(*parts: str) -> str:
    """Version 8, which RFC 9562 keeps for ids from a hash of one's own choice."""
    digits = hashlib.sha256(" ".join(parts).encode()).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-8{digits[12:15]}-8{digits[15:18]}-{digits[18:30]}"


def key_under_code(record: Record) -> str:
    return f"{record['participant_code']} {record['record_id']}"


def key_of(record: Record) -> str:
    """What the ids of a record's resources are made from."""
    if not is_random(record["record_id"]):  # a survey's own id, such as 17, is someone else's under the next code
        return key_under_code(record)
    # Format 1 knew the app's and ODK's visits by their content, and servers may hold them under that.
    is_renamed = record["record_id"].startswith(("w", "uuid:")) and "replaces" not in record
    return content_id(record, ["follows"]) if is_renamed else record["record_id"]


def patient_id(records: Sequence[Record]) -> str:
    """From all of one person's records, so that no correction or withdrawal changes it."""
    if code := read_code(records[0]["participant_code"]):
        return uuid_of(code)
    # A survey's own code, such as 17, is someone else's in the next survey sent to the same server.
    first = min(records, key=lambda r: ("replaces" in r, kind(r) != "screening", r.get("recorded_at", ""), row_id(r)))
    return uuid_of(key_of(first | {"record_id": row_id(first)}))
