"""Who a row without a participant code is. It is known by its source and its id, and gets its code from those.

A row's id is the file's own, or else its content. A file is a known source if it is a later copy of one.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, count, takewhile
from statistics import median

import numpy as np

from glyscreen.columns.plan import BORN, SERIAL
from glyscreen.decision.answers import fold, is_absent
from glyscreen.decision.fields import FIELD
from glyscreen.history.clock import UNDATED, day_of
from glyscreen.history.codes import code_from, code_key
from glyscreen.history.ids import content_id, differences
from glyscreen.history.merging import FILLED_IN_LATER
from glyscreen.history.records import SOURCE, Record, row_id
from glyscreen.history.table import PAGE_ROWS, Records
from glyscreen.register.store import Register

KEY_MARK = "#"  # in a source's name, before the key that it is known by
ROWS_COMPARED = 50
# Strangers now and then agree in a row or two, or in an age and a sex, but not in this many rows or measures.
TELLING_ROWS, TELLING_MEASURES = 3, 3
# A date may be spelt again, and an age from a date of birth grows.
_PASSING = ("recorded_at", *SOURCE)


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def code_of(seed: str) -> str:
    return code_from(int(_digest(seed, 16), 16))


def _content(row: Record) -> str:
    return row[BORN] + content_id(row, (*_PASSING, "age")) if BORN in row else content_id(row, _PASSING)


def _own_id(row: Record) -> str:
    own = row.get("source_id") or row.get(SERIAL, "")
    return "" if is_absent(own) else code_key(own)


def _row_keys(rows: Records) -> Iterator[str]:
    """An id counts only for the first row that has it. Identical rows are different people."""
    taken: set[str] = set()
    copies = Counter[str]()
    for start in range(0, len(rows), PAGE_ROWS):
        page = rows.take(np.arange(start, min(start + PAGE_ROWS, len(rows))))
        whole = None
        for number, row in enumerate(page.dicts([SERIAL, "source_id"])):
            if (own := _own_id(row)) and own not in taken:
                taken.add(own)
                yield f"s{_digest(own, 12)}"
            else:
                whole = whole or page.dicts()
                copies[content := _content(whole[number])] += 1
                yield f"c{_digest(f'{content} {copies[content]}', 12)}"


def _source_key(name: str) -> str:
    key = name.rpartition(KEY_MARK)[2]
    return key if KEY_MARK in name and key.isalnum() else _digest(fold(name), 8)


def _keys_from(start: str) -> Iterator[str]:
    return (_digest(f"{start}{attempt}", 8) for attempt in count())


def _changes(row: Record, old: Record) -> set[str]:
    changed = differences(row, old) - {*_PASSING, "participant_code", *(["age"] if BORN in row else [])}
    days = {day_of(each.get("recorded_at", "")) for each in (row, old)} - {UNDATED}
    return changed | ({"recorded_at"} if len(days) > 1 else set())


class Origins:
    """`rows` are those of a file's rows that have neither a code nor a record id."""

    def __init__(
        self, rows: Records, register: Register, held_ids: Mapping[str, Sequence[str]], file_name: str
    ) -> None:
        self._rows, self._register, self._held_ids, self._file_name = rows, register, held_ids, file_name
        self._keys = list(_row_keys(rows))
        self.continued: list[str] = []
        """The known sources of which this file is a later copy."""
        self.name = ""
        """The source of its new rows."""
        if len(rows) and not rows.filled("source_name").all():
            self._find_sources()

    def place(self, number: int, row: Record) -> None:
        """Give one of the rows its source, its record id and its code."""
        key = self._keys[number]
        held = (name for name in self.continued if f"{key}-{_source_key(name)}" in self._held_ids)
        row["source_name"] = row.get("source_name") or next(held, self.name)
        row["record_id"] = f"{key}-{_source_key(row['source_name'])}"
        row["participant_code"] = code_of(row["record_id"])
        if SERIAL in row:
            row.setdefault("source_id", row[SERIAL])

    def _find_sources(self) -> None:
        number_of = {key: number for number, key in enumerate(self._keys)}
        sizes, shared = Counter[str](), defaultdict(list)
        for record_id in self._held_ids:
            key, _, source = record_id.partition("-")
            sizes[source] += 1
            if key in number_of:
                shared[source].append(number_of[key])
        # From the first rows, so that every register gives one file the same key, and its people the same codes.
        firsts = self._rows.take(np.arange(min(TELLING_ROWS, len(self._rows)))).dicts()
        starts = list(accumulate(f"{_own_id(row)} {_content(row)};" for row in firsts))
        taken = {key for start in starts for key in takewhile(sizes.__contains__, _keys_from(start))}
        for source, numbers in sorted(shared.items()):
            if name := self._name_if_continued(source, sorted(numbers), sizes[source], source in taken):
                self.continued.append(name)
        own_key = next(key for key in _keys_from(starts[-1]) if key not in sizes)
        self.name = next(iter(self.continued), f"{self._file_name}{KEY_MARK}{own_key}")

    def _name_if_continued(self, source: str, shared: list[int], size: int, starts_alike: bool) -> str | None:
        numbers = shared[:: len(shared) // ROWS_COMPARED + 1]
        changes, name, measures = [], "", []
        for number, row in zip(numbers, self._rows.take(np.array(numbers)).dicts(), strict=True):
            record_id = f"{self._keys[number]}-{source}"
            held = self._register.records(self._held_ids[record_id][0])
            versions = [old for old in held if row_id(old) == record_id]
            changes.append(min((_changes(row, old) for old in versions), key=len))
            measures.append(sum(bool(FIELD[column].unit) for column in row.keys() & FIELD.keys() - FILLED_IN_LATER))
            name = versions[0].get("source_name", "")
        has_same_name = fold(name.rpartition(KEY_MARK)[0] or name) == fold(self._file_name)
        alike = unlike = 0
        for changed, taken in zip(changes, measures, strict=True):
            if changed <= FILLED_IN_LATER:  # an age and a sex beside another reading say nothing either way
                alike += has_same_name or not changed or taken >= TELLING_MEASURES
            elif has_same_name and len(changed) == 1 and "recorded_at" not in changed and taken >= TELLING_MEASURES:
                alike += 1
            else:
                unlike += 1
        if self._keys[numbers[0]].startswith("s"):
            # Results filled in for a whole file leave no row unchanged.
            alike = alike or (not unlike and len(changes) >= TELLING_ROWS) * len(changes)
            is_telling = has_same_name or alike >= TELLING_ROWS or not all(changes)
        else:  # rows without an id are shared only where they are alike, so what counts is how many of all are
            share = len(shared) / min(size, len(self._keys))
            is_telling = share > 0.5 and (
                starts_alike or median(measures) >= TELLING_MEASURES or (has_same_name and share > 0.7)
            )
        return name if is_telling and alike > unlike else None
