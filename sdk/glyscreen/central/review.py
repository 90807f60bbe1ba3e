"""A reviewer's word on a submission, as records: a rejection withdraws the visit, and an approval puts it back."""

from collections.abc import Sequence

from glyscreen.history.order import newest_versions
from glyscreen.history.records import VERSION_MARK, VISITS, Record, row_id

REJECTED, APPROVED = f"{VERSION_MARK}rejected", f"{VERSION_MARK}approved"


def reviews(key: str, held: Sequence[Record]) -> list[str]:
    """The ids of the records that reviews of this submission have made."""
    return [record["record_id"] for record in held if record["record_id"].startswith((key + REJECTED, key + APPROVED))]


def _newest(key: str, held: Sequence[Record]) -> list[Record]:
    own = next((record["record_id"] for record in held if row_id(record) == key), None)
    return newest_versions(held, own) if own else []


def rejection(key: str, code: str, held: Sequence[Record]) -> list[Record]:
    """`held` has the records under the code. One that was never pulled is withdrawn too, since others may follow it."""
    newest = _newest(key, held)
    if newest and not any(record["visit"] in VISITS for record in newest):
        return []
    replaces = " ".join(sorted(record["record_id"] for record in newest)) or key
    own_id = f"{key}{REJECTED}{len(reviews(key, held))}"
    return [{"participant_code": code, "visit": "withdrawn", "record_id": own_id, "replaces": replaces}]


def approval(key: str, held: Sequence[Record]) -> list[Record]:
    """Copies of what a rejection withdrew. What the office has withdrawn stays so."""
    newest = _newest(key, held)
    if not all(record["record_id"].startswith(key + REJECTED) for record in newest):
        return []
    withdrawn = {name for record in newest for name in record["replaces"].split()}
    visits = [record for record in held if record["record_id"] in withdrawn and record["visit"] in VISITS]
    replaces = " ".join(sorted(record["record_id"] for record in newest))
    return [
        record | {"record_id": f"{key}{APPROVED}{number}", "replaces": replaces}
        for number, record in enumerate(visits, len(reviews(key, held)))
    ]
