"""Records that say a person is to be forgotten. They travel in every export, and hold nothing else of the person.

A code of ours is random, so it is given as it is. A survey's own code may be a name or a national number, and is
someone else's in the next village, so that erasure has no code: it `replaces` the records' ids and a hash of the place.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from glyscreen.history.codes import code_key, folded_code, read_code
from glyscreen.history.identity import fullest_place, place_of
from glyscreen.history.ids import content_id
from glyscreen.history.records import Cells, Record, row_id

FORMAT_1_MARK = "f"  # before a hash of the code alone, which is all that a format 1 register kept


def _place_mark(code: str, place: Sequence[str]) -> str:
    return f"p{hashlib.sha256(repr((code_key(code), *place)).encode()).hexdigest()[:32]}"


def _format_1_mark(code: str) -> str:
    return FORMAT_1_MARK + hashlib.sha256(f"forgotten {folded_code(code)}".encode()).hexdigest()


def erasure(code: str = "", marks: Iterable[str] = (), device: str = "") -> Record:
    cells = {"participant_code": code, "visit": "erased", "replaces": " ".join(sorted(set(marks))), "device": device}
    record = {name: text for name, text in cells.items() if text}
    return record | {"record_id": content_id(record)}


def erasure_of(code: str, person: Sequence[Cells], by_ids_alone: bool = False) -> Record:
    """`by_ids_alone` spares anyone else who has this code in the same place."""
    if own := read_code(code):
        return erasure(own)
    place = fullest_place(person)
    return erasure(
        marks=[*map(row_id, person), *([_place_mark(code, place)] if any(place) and not by_ids_alone else [])]
    )


def as_erasure(row: Cells) -> Record:
    """From a file's row whose `visit` is `erased`, whatever else it holds."""
    code, marks = row.get("participant_code", ""), row.get("replaces", "").split()
    if own := read_code(code):
        return erasure(own)
    if code:
        return erasure(marks=[*marks, _place_mark(code, place_of(row))])
    return erasure(marks=marks, device=row.get("device", ""))


class Erasures:
    """A format 1 erasure cannot tell villages' own codes apart, so it reaches those only on its own `device`."""

    def __init__(self, erasures: Iterable[Record], device: str | None = None) -> None:
        self.records = list({record["record_id"]: record for record in erasures}.values())
        self.codes = {record["participant_code"] for record in self.records if "participant_code" in record}
        self.marks = {mark for record in self.records for mark in record.get("replaces", "").split()}
        self._own_marks = {record.get("replaces") for record in self.records if record.get("device", "") == device}

    def __bool__(self) -> bool:
        return bool(self.records)

    def covers_code(self, code: str) -> bool:
        """Whether everyone with this code is erased."""
        if code in self.codes or not self.marks:
            return code in self.codes
        mark = _format_1_mark(code)
        return mark in self._own_marks or (mark in self.marks and read_code(code) is not None)

    def may_cover(self, code: str) -> bool:
        """A quick first test. Only `covers` can tell for a survey's own code."""
        return self.covers_code(code) or (bool(self.marks) and read_code(code) is None)

    def covers(self, person: Sequence[Cells]) -> bool:
        code = person[0].get("participant_code", "")
        return self.covers_code(code) or (bool(self.marks) and not self.marks.isdisjoint(_marks(code, person)))


def _marks(code: str, person: Sequence[Cells]) -> Iterator[str]:
    yield from map(row_id, person)
    source, village, household = fullest_place(person)
    yield _place_mark(code, (source, village, household))
    if source or village:
        yield _place_mark(code, (source, village, ""))
