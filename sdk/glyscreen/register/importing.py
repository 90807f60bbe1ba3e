"""Turn a survey's file into the register's rows."""

import hashlib
from collections.abc import Iterator
from itertools import count

import numpy as np

from glyscreen.decision.answers import fold
from glyscreen.errors import listed
from glyscreen.history.clock import moment
from glyscreen.history.codes import code_from
from glyscreen.history.ids import as_typed, content_id, identified, is_random
from glyscreen.history.merging import FILLED_IN_LATER
from glyscreen.history.pages import FilePages
from glyscreen.history.people import people_under_code
from glyscreen.history.records import CLINIC_OUTCOMES, VERSION_MARK, Record, kind
from glyscreen.history.remarks import Remarks
from glyscreen.history.seen import seen_cells
from glyscreen.history.table import RecordPage, Records
from glyscreen.register.rows import StoredRow, as_row
from glyscreen.register.store import Register
from glyscreen.screener import Screener

MEASURES = frozenset(("age", "height_cm", "weight_kg", "waist_cm", "sbp", "dbp", "pulse"))
# Strangers almost never share six measures, or three and a serial number, or a long id or a time of day.
TELLING_MEASURES, TELLING_WITH_ID, LONG_ID, DATE_LENGTH = 6, 3, 12, len("2025-01-31")


class Codes:
    """Gives a code to each of one file's rows that has none, and the same code whenever it is imported again.

    A row that could be anyone's is known by the rows before it too. A file may then grow, and another file with
    such a row still adds a person.
    """

    def __init__(self) -> None:
        self.given: set[str] = set()
        self.by_place = 0
        self._before = ""
        self._copies: dict[str, int] = {}

    def __call__(self, record: Record) -> str:
        measures, source_id = len(MEASURES.intersection(record)), record.get("source_id", "")
        if source_id and (measures >= TELLING_WITH_ID or len(source_id) >= LONG_ID):
            seed = content_id(record, FILLED_IN_LATER)
        elif measures >= TELLING_MEASURES or len(record.get("recorded_at", "")) > DATE_LENGTH:
            seed = content_id(record)
        else:
            seed = hashlib.sha256((self._before + content_id(record)).encode()).hexdigest()
            self.by_place += "record_id" not in record
        self._before = seed if len(seed) > 32 else hashlib.sha256((self._before + seed).encode()).hexdigest()
        # Identical rows are different people, so each takes the next code.
        for copy in count(self._copies.get(seed, 0)):
            if (code := _code_from(f"{seed} {copy}")) not in self.given:
                break
        self._copies[seed] = copy + 1
        self.given.add(code)
        return code


def _code_from(seed: str) -> str:
    return code_from(int.from_bytes(hashlib.sha256(seed.encode()).digest()[:8]))


def _row_id(record: Record) -> str:
    return record.get("record_id", "").partition(VERSION_MARK)[0]


class Import:
    """One file on its way into a register. `notes` says what was made of it, once `rows` has been gone through."""

    def __init__(self, records: Records, register: Register, screener: Screener, source: str | None = None) -> None:
        self._register, self._screener = register, screener
        self._source = {"source_name": source} if source else {}
        self._pages, self._codes = FilePages(records), Codes()
        self._erasures = register.erasures()
        has_ids = records.has("record_id")
        self._codes_by_id = register.codes_by_id() if has_ids else {}
        self._held_codes = register.codes() if has_ids else set()
        self._unasked = self._undated = 0
        self._remarks = Remarks()
        self._dangling: list[str] = []
        self._strange = {
            repr(text) for text in records["clinic_outcome"].texts if not set(text.split()).issubset(CLINIC_OUTCOMES)
        }
        self._offered: set[tuple[str, str]] = set()
        self._moved: list[Record] = []

    def rows(self) -> Iterator[StoredRow]:
        yield from map(as_row, self._pages.erasures.records)
        for page, _ in self._pages:
            yield from self._page_rows(page)
        yield from self._moves()

    def _page_rows(self, page: RecordPage) -> Iterator[StoredRow]:
        """A person's only screening is scored if it came without a result, so that the model given now decides it."""
        results = None
        for start, run in page.runs(np.ones(len(page.records), bool)):
            run = [self._source | record for record in run] if self._source else run
            if "participant_code" not in run[0]:
                run[0]["participant_code"] = self._code_for(run[0])
            records, code = identified(run), fold(run[0]["participant_code"])
            people = people_under_code(records) if len(records) > 1 else {code: records}
            self._remarks.add_shared(people if len(people) > 1 else ())
            self._check_replaced(records, code)
            row_of = {record["record_id"]: row for row, record in enumerate(records, start)}
            for person in people.values():
                screenings = [record for record in person if kind(record) == "screening"]
                self._unasked += sum("consent" not in record for record in screenings)
                self._undated += sum(moment(record.get("recorded_at", "")) is None for record in screenings)
                if len(screenings) == 1 and "seen_action" not in screenings[0] and "follows" not in screenings[0]:
                    results = results or seen_cells(self._screener.model, self._screener.run(page.records.answers()))
                    screenings[0] |= results[row_of[screenings[0]["record_id"]]]
                for record in person:
                    if not self._has_moved(record, code):
                        yield as_row(record, code)

    def _check_replaced(self, records: list[Record], code: str) -> None:
        """A server's edit replaces versions that may never have been exported. Any other names a record."""
        own = (record for record in records if "replaces" in record and VERSION_MARK not in record["record_id"])
        if replaced := {name for record in own for name in record["replaces"].split()}:
            replaced -= {record["record_id"] for record in records}
            if replaced and replaced - {record["record_id"] for record in self._register.records(code)}:
                self._dangling.append(records[0]["participant_code"])

    def _code_for(self, record: Record) -> str:
        unedited = (
            {name: text for name, text in record.items() if name != "replaces"} if "replaces" in record else record
        )
        by_content = self._codes(as_typed(unedited))
        if "record_id" not in record or by_content in self._held_codes or self._erasures.covers_code(by_content):
            return by_content
        return next(iter(self._codes_by_id.get(_row_id(record), ())), None) or _code_from(_row_id(record))

    def _has_moved(self, record: Record, code: str) -> bool:
        """Whether a row is held only under another code. It is then taken up once the whole file has been seen."""
        if not (codes := self._codes_by_id.get(_row_id(record))) or not is_random(record["record_id"]):
            return False
        self._offered.add((code, _row_id(record)))
        if code not in codes:
            self._moved.append(record)
        return code not in codes

    def _moves(self) -> Iterator[StoredRow]:
        """An edit that corrects the code takes the visit away from the person who had it."""
        for record in self._moved:
            left = {code for code in self._codes_by_id[_row_id(record)] if (code, _row_id(record)) not in self._offered}
            held = {
                code: [old for old in self._register.records(code) if _row_id(old) == _row_id(record)] for code in left
            }
            newer = (
                old for own in held.values() for old in own if record["record_id"] in old.get("replaces", "").split()
            )
            if not any(newer):
                yield as_row(record)
                yield from (as_row(_withdrawal(own)) for own in held.values())

    def refusing(self) -> list[str]:
        """The codes of those who are in the register, but refuse in this file."""
        return sorted(code for code in self._pages.refused_codes if code and self._register.records(code))

    def notes(self) -> Iterator[str]:
        yield from self._pages.notes()
        yield from self._remarks
        if self._codes.given:
            yield f"Gave a participant code to {len(self._codes.given):,} row(s) that had none."
        if self._codes.by_place:
            yield (
                f"{self._codes.by_place:,} of them have no id or time and few measures, so they are known by their "
                "place in the file. Before importing it again, only add rows at its end."
            )
        if self._unasked:
            yield f"{self._unasked:,} screening(s) do not say whether the person consented, and are saved as such."
        if self._undated:
            yield f"{self._undated:,} screening(s) have no date, so whatever they need is due now, a new screening too."
        if self._dangling:
            yield (
                f"A correction or withdrawal names a record that is not here yet, for {listed(self._dangling)}. "
                "Check the columns record_id and replaces."
            )
        if self._strange:
            choices = ", ".join(CLINIC_OUTCOMES)
            yield f"The outcome {listed(sorted(self._strange))} settles no referral. Outcomes are: {choices}."


def _withdrawal(versions: list[Record]) -> Record:
    record = {"participant_code": versions[0]["participant_code"], "visit": "withdrawn"}
    record["replaces"] = " ".join(old["record_id"] for old in versions)
    return record | {"record_id": content_id(record)}
