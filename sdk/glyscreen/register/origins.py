"""Who a row without a participant code is. It is known by its source and its id, and gets its code from those.

A row's id is the file's own, or else its content. A file is a known source if it is a later copy of one.
"""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, count, takewhile

import numpy as np

from glyscreen.columns.plan import BORN, SERIAL
from glyscreen.decision.answers import fold, is_absent
from glyscreen.decision.fields import FIELD
from glyscreen.errors import GlyscreenError, listed
from glyscreen.history.codes import code_from, code_key
from glyscreen.history.identity import differ, place_of
from glyscreen.history.ids import as_first_read, content_id, differences
from glyscreen.history.merging import FILLED_IN_LATER
from glyscreen.history.records import SOURCE, Record
from glyscreen.history.table import PAGE_ROWS, Records
from glyscreen.register.doubles import PLACED, SourcePrints, doubled, fingerprints, sources_in
from glyscreen.register.revisits import VISIT_MARK, day, has_other_readings, is_bare, is_other_day, under_id
from glyscreen.register.store import Register

KEY_MARK = "#"  # in a source's name, before the key that it is known by
ROWS_COMPARED = 50
UNCHANGED, CORRECTED, SEEN_AGAIN, SOMEONE_ELSE = range(4)
BY_CHANCE = 0.2  # where numbers start again each day, fewer than this share of the repeats fit the first row
# Strangers now and then agree in a row or two, or in an age and a sex, but not in this many rows or measures.
TELLING_ROWS, TELLING_MEASURES = 3, 3
# A date may be spelt again, and an age from a date of birth grows.
_PASSING = ("recorded_at", *SOURCE)


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def code_of(seed: str) -> str:
    return code_from(int(_digest(seed, 16), 16))


def _content(row: Record, without: Container[str] = ()) -> str:
    own = {name: text for name, text in as_first_read(row).items() if name not in without}
    return row[BORN] + content_id(own, (*_PASSING, "age")) if BORN in row else content_id(own, _PASSING)


def _is_telling(row: Record, without: Container[str]) -> bool:
    return sum(bool(FIELD[name].unit) for name in row if name in FIELD and name not in without) >= TELLING_MEASURES


def _own_ids(rows: Records) -> list[str]:
    cells = zip(rows["source_id"].cells().tolist(), rows[SERIAL].cells().tolist(), strict=True)
    # A program that has read a column of ids as numbers writes 7 back as 7.0.
    return ["" if is_absent(own or serial) else code_key((own or serial).removesuffix(".0")) for own, serial in cells]


def _row_keys(rows: Records, ids: Sequence[str]) -> Iterator[str]:
    """An id counts only for the first row that has it. Identical rows are different people."""
    taken: set[str] = set()
    copies = Counter[str]()
    for start in range(0, len(rows), PAGE_ROWS):
        page = None
        for number, own in enumerate(ids[start : start + PAGE_ROWS]):
            if own and own not in taken:
                taken.add(own)
                yield f"s{_digest(own, 12)}"
            else:
                page = page or rows.take(np.arange(start, min(start + PAGE_ROWS, len(rows)))).dicts()
                copies[content := _content(page[number])] += 1
                yield f"c{_digest(f'{content} {copies[content]}', 12)}"


def _may_be_one_person(row: Record, other: Record) -> bool:
    places = zip(place_of(row)[1:], place_of(other)[1:], strict=True)
    return not differ(row, other) and all(one == two or not (one and two) for one, two in places)


def _repeats(rows: Records, ids: Sequence[str]) -> dict[int, int | None]:
    """For each row that is another visit of the person who first had its id, that first row.

    None stands for a row with other readings and no other day, which may as well be a correction.
    """
    first: dict[str, int] = {}
    pairs = {number: at for number, own in enumerate(ids) if own and (at := first.setdefault(own, number)) != number}
    later, firsts = (rows.take(np.array(list(each), np.intp)).dicts() for each in (pairs, pairs.values()))
    fitting: dict[int, int | None] = {}
    for number, row, old in zip(pairs, later, firsts, strict=True):
        is_visit = is_bare(row) or (day(row) and day(old) and day(row) != day(old))
        if _may_be_one_person(row, old) and (is_visit or has_other_readings(row, old)):
            fitting[number] = pairs[number] if is_visit else None
    return fitting if len(fitting) >= BY_CHANCE * len(pairs) else {}


@cache
def _source_key(name: str) -> str:
    key = name.rpartition(KEY_MARK)[2]
    return key if KEY_MARK in name and key.isalnum() else _digest(fold(name), 8)


def _keys_from(start: str) -> Iterator[str]:
    return (_digest(f"{start}{attempt}", 8) for attempt in count())


def _likeness(row: Record, old: Record) -> int:
    """How a row stands to the one that a source holds under its id."""
    changed = differences(as_first_read(row), as_first_read(old))
    changed -= {*_PASSING, "participant_code", *(["age"] if BORN in row else [])}
    if is_other_day(row, old):
        if is_bare(row) or "age" in changed or not (_may_be_one_person(row, old) and has_other_readings(row, old)):
            return SOMEONE_ELSE
        return CORRECTED if _is_telling(row, changed) else SEEN_AGAIN
    is_filled_in = changed <= FILLED_IN_LATER and changed.isdisjoint(row.keys() & old.keys())
    if not changed or (is_filled_in and _is_telling(row, changed)):
        return UNCHANGED
    return (
        CORRECTED if changed <= FILLED_IN_LATER or (len(changed) == 1 and _is_telling(row, changed)) else SOMEONE_ELSE
    )


class Origins:
    """`rows` are those of a file's rows that have neither a code nor a record id."""

    def __init__(
        self, rows: Records, register: Register, held_ids: Mapping[str, Sequence[str]], file_name: str
    ) -> None:
        self._rows, self._register, self._held_ids, self._file_name = rows, register, held_ids, file_name
        self._ids = _own_ids(rows)
        self._keys = list(_row_keys(rows, self._ids))
        if rows.has(BORN) and not rows.filled(BORN).all():  # older releases knew the rows of such a file by their ages
            held = {record_id.partition("-")[0] for record_id in held_ids}
            by_age = _row_keys(Records(len(rows), set(rows.names) - {BORN}, rows.__getitem__), self._ids)
            self._keys = [
                old if old in held and key not in held else key for key, old in zip(self._keys, by_age, strict=True)
            ]
        names = rows["source_name"]
        self._names = np.array(list(map(self._full_name, names.texts)), object)[names.index].tolist()
        self._rechecked: list[str] = []
        self.continued: list[str] = []
        """The known sources of which this file is a later copy."""
        self.name = ""
        """The source of its new rows."""
        if len(rows) and not rows.filled("source_name").all():
            self._find_sources()
        self.repeated: set[str] = set()
        """The record ids that several rows have."""
        for number, first in _repeats(rows, self._ids).items():
            # Older releases made a further person of such a row, who stays.
            if self._placed(number)[1] in held_ids:
                continue
            if first is None:
                raise GlyscreenError(
                    f"nothing was imported: the id {self._ids[number]} has a second row of the same person, with no "
                    "other day. Give a recheck its date, and type a repeat of the same day over the first reading."
                )
            if self._names[number] == self._names[first]:
                self._keys[number] = self._keys[first]
                self.repeated.add(self._placed(number)[1])
        if len(rows) and {"age", "sex"}.isdisjoint(rows.names):
            self._refuse_strangers()

    def _full_name(self, name: str) -> str:
        """A source that took its file's name can be given by that name, without its key."""
        if not name or KEY_MARK in name:
            return name
        examples = {placed.partition("-")[2]: placed for placed in self._held_ids if PLACED.fullmatch(placed)}
        if _source_key(name) in examples:
            return name
        records = (old for placed in examples.values() for old in self._register.records(self._held_ids[placed][0]))
        held = {old.get("source_name", "") for old in records}
        alike = [own for own in held if fold(own.rpartition(KEY_MARK)[0]) == fold(name)]
        return alike[0] if len(alike) == 1 else name

    def _refuse_strangers(self) -> None:
        erasures = self._register.erasures()
        ids = ((own, self._placed(number)[1]) for number, own in enumerate(self._ids))
        unknown = [own or "?" for own, it in ids if it not in self._held_ids and not erasures.covers_code(code_of(it))]
        if unknown:
            raise GlyscreenError(
                f"nothing was imported: {self._file_name} gives no age or sex, and its source has nobody with the id "
                f"{listed(unknown)}. Import their screenings first, and give the same --source."
            )

    def _placed(self, number: int) -> tuple[str, str]:
        """A row's source and its record id."""
        key = self._keys[number]
        held = (name for name in self.continued if f"{key}-{_source_key(name)}" in self._held_ids)
        name = self._names[number] or next(held, self.name)
        return name, f"{key}-{_source_key(name)}"

    def place(self, number: int, row: Record) -> None:
        """Give one of the rows its source, its record id and its code."""
        row["source_name"], row["record_id"] = self._placed(number)
        row["participant_code"] = code_of(row["record_id"])
        if SERIAL in row:
            row.setdefault("source_id", row[SERIAL])

    def doubles(self) -> list[str]:
        """Says who would be held twice. If their rows have ids and no source is named, that stops the import."""
        ids = [self._placed(number)[1] for number in range(len(self._keys))] if self._held_ids else []
        new = [number for number, record_id in enumerate(ids) if record_id not in self._held_ids]
        if len(new) < 2:
            return []
        held = sources_in((page.records for page in self._register.pages()), set(ids))
        found = list(
            doubled(SourcePrints(self._file_name, fingerprints(self._rows.take(np.array(new)))), held.values())
        )
        if found and self.name and self._keys[new[0]].startswith("s"):
            raise GlyscreenError(
                f"nothing was imported: {'; '.join(found)}, under other ids. If rows were numbered again, put their "
                "ids back, or import only the new rows. If these are other people, give the file a --source of its own."
            )
        return found

    def _starts(self) -> list[str]:
        """What a source's key is made from, a row at a time, so that two computers give two copies of a file one key.

        The rows with the lowest ids stay when a file grows or is sorted. Two that hold several measures are enough,
        and their results may then be filled in.
        """
        ids = self._ids
        lowest = heapq.nsmallest(TELLING_ROWS, range(len(ids)), key=lambda n: (not ids[n], len(ids[n]), ids[n]))
        rows = [
            (ids[number], row) for number, row in zip(lowest, self._rows.take(np.array(lowest)).dicts(), strict=True)
        ]
        is_telling = len(rows) > 1 and all(own and _is_telling(row, FILLED_IN_LATER) for own, row in rows[:2])
        rows, without = (rows[:2], FILLED_IN_LATER) if is_telling else (rows, frozenset[str]())
        return list(accumulate(f"{own} {_content(row, without)};" for own, row in rows))

    def _find_sources(self) -> None:
        number_of = {key: number for number, key in enumerate(self._keys)}
        sizes, shared = Counter[str](), defaultdict(list)
        for record_id in self._held_ids:
            key, _, source = record_id.partition("-")
            sizes[source] += 1
            if key in number_of and VISIT_MARK not in source:
                shared[source].append(number_of[key])
        starts = self._starts()
        taken = {key for start in starts for key in takewhile(sizes.__contains__, _keys_from(start))}
        found = (self._if_continued(key, sorted(own), sizes[key], key in taken) for key, own in sorted(shared.items()))
        self.continued = [name for name, _ in sorted(filter(None, found), key=lambda pair: -pair[1])]
        if self._rechecked and not self.continued:
            raise GlyscreenError(
                f"nothing was imported: these rows have the ids, ages and sexes of people from {self._rechecked[0]}. "
                f"If they are rechecks, add --source '{self._rechecked[0]}'. If not, give them their own --source."
            )
        own_key = next(key for key in _keys_from(starts[-1]) if key not in sizes)
        self.name = next(iter(self.continued), f"{self._file_name}{KEY_MARK}{own_key}")

    def _if_continued(self, source: str, shared: list[int], size: int, starts_alike: bool) -> tuple[str, int] | None:
        """The source's name, and how many of the compared rows it holds unchanged."""
        numbers = shared[:: len(shared) // ROWS_COMPARED + 1]
        rows, votes, name = self._rows.take(np.array(numbers)).dicts(), Counter[int](), ""
        for number, row in zip(numbers, rows, strict=True):
            record_id = f"{self._keys[number]}-{source}"
            versions = under_id(self._register.records(self._held_ids[record_id][0]), record_id)
            votes[min(_likeness(row, old) for old in versions)] += 1
            name = versions[0].get("source_name", "")
        keeps_name = fold(name.rpartition(KEY_MARK)[0] or name) == fold(self._file_name)
        changed = votes[CORRECTED] + votes[SEEN_AGAIN]
        corrected = changed if changed >= TELLING_ROWS else votes[CORRECTED] * keeps_name
        is_copy = votes[UNCHANGED] + corrected > votes[SOMEONE_ELSE]
        if self._keys[numbers[0]].startswith("c"):  # without ids only like rows are shared, so their share counts too
            share, telling = (
                len(shared) / min(size, len(self._keys)),
                sum(_is_telling(row, FILLED_IN_LATER) for row in rows),
            )
            is_copy &= share > 0.5 and (starts_alike or 2 * telling >= len(rows) or (keeps_name and share > 0.7))
        if not is_copy and votes[SEEN_AGAIN] > votes[SOMEONE_ELSE]:
            self._rechecked.append(name)
        return (name, votes[UNCHANGED]) if is_copy else None
