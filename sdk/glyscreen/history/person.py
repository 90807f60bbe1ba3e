"""One person's history, for programs and for the terminal."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from glyscreen.columns.cells import record_reader
from glyscreen.columns.dates import iso_time
from glyscreen.decision.answers import is_absent
from glyscreen.decision.fields import BLOOD, FIELD
from glyscreen.errors import GlyscreenError
from glyscreen.history import clock
from glyscreen.history.codes import code_key, new_code
from glyscreen.history.ids import identified
from glyscreen.history.needs import Need
from glyscreen.history.order import newest_versions
from glyscreen.history.people import People, check_size
from glyscreen.history.records import (
    CLINIC_OUTCOMES,
    COLUMNS,
    LINKS,
    RESULT,
    SAMPLING,
    VISITS,
    Record,
    findings,
    has_answers,
    is_extra,
    is_outcome,
    kind,
    new_record_id,
)
from glyscreen.history.seen import new_draw, sampling_cells, seen_cells
from glyscreen.history.table import RecordPage, Records
from glyscreen.model.outputs import Decisions
from glyscreen.model.program.network import Floats
from glyscreen.result import Explanation, Result
from glyscreen.screener import Screener

if TYPE_CHECKING:
    from glyscreen.history.fold import Folded


def _text(name: str, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str) and is_absent(value):
        return ""
    # A stray byte from a terminal in another encoding would make every later export fail.
    text = str(value).strip().encode(errors="replace").decode()
    if name in FIELD or is_extra(name):
        return text
    return iso_time(text) if name == "recorded_at" else record_reader(name)(text)


def _strangers(cells: Mapping[str, object]) -> list[str]:
    return [name for name in cells if name not in COLUMNS and not is_extra(str(name))]


def _tidy(cells: Mapping[str, object]) -> Record:
    names = (*COLUMNS, *(name for name in cells if is_extra(str(name))))
    return {name: text for name in names if name in cells and (text := _text(name, cells[name]))}


def _checked(cells: Mapping[str, object]) -> Record:
    if strangers := _strangers(cells):
        raise GlyscreenError(f"no such field or column: {', '.join(strangers)}. There are: {', '.join(COLUMNS)}.")
    record = _tidy(cells)
    if record.get("visit", VISITS[0]) not in VISITS:
        raise GlyscreenError(f"{record['visit']!r} is not a kind of visit. Give one of: {', '.join(VISITS)}.")
    if not is_outcome(record.get("clinic_outcome", "").split()):
        choices = ", ".join(CLINIC_OUTCOMES)
        raise GlyscreenError(
            f"{record['clinic_outcome']!r} is not a finding. Give one, or several that agree, of: {choices}."
        )
    return record


def _answers(record: Record) -> Record:
    return {name: text for name, text in record.items() if name in FIELD}


class History:
    """One person's records, in any order, and what they still need. Keep `records` to open it again."""

    def __init__(self, records: Iterable[Mapping[str, object]] = (), screener: Screener | None = None) -> None:
        self.screener = screener or Screener()
        self.screener.model.require_screening("A history")
        given = []
        for cells in records:
            if strangers := _strangers(cells):
                from glyscreen.columns.unused import refuse_if_answer  # slow to load, and seldom needed

                for name in strangers:
                    refuse_if_answer(str(name), cells[name], FIELD)
            given.append(_tidy(cells))
        codes = {code_key(own): own for record in given if (own := record.get("participant_code"))}
        if len(codes) > 1:
            raise GlyscreenError(f"a history is one person's, and these have the codes {', '.join(codes.values())}.")
        self.code = next(iter(codes.values()), None) or new_code()
        own_records = identified([{"participant_code": self.code, **each, "visit": kind(each)} for each in given])
        self.records: list[Record] = list({record["record_id"]: record for record in own_records}.values())
        check_size(self.records)
        if erasures := [record for record in self.records if record["visit"] == "erased"]:
            self.records = erasures

    @property
    def visits(self) -> list[Record]:
        """The records that count, in order."""
        return [self.records[row] for row in self._people().rows]

    @property
    def needs(self) -> list[Need]:
        """The most pressing first."""
        folded = self._folded()
        return folded.needs_after(-1) if len(folded.people) else []

    @property
    def need(self) -> Need | None:
        return next(iter(self.needs), None)

    @property
    def result(self) -> Result | None:
        """What a worker sees after the last visit."""
        visits = self.visits
        return self._result(visits[-1], self.records) if visits else None

    def screen(self, /, **cells: object) -> Result:
        """What a worker would see after one more visit. Nothing is kept."""
        record = self.draft(cells)
        return self._result(record, [*self.records, record])

    def add(self, /, **cells: object) -> Record:
        """Add a visit or a finding. Unless `visit` is given, the first is a screening and the rest follow-ups."""
        record = self.draft(cells)
        if record["visit"] == "screening" and record.keys().isdisjoint(SAMPLING):
            record |= self._sampling(record)
        return self._keep(record)

    def correct(self, record_id: str, /, **changes: object) -> Record:
        """Replace a visit with a copy that has these changes. None empties a cell."""
        old, replaced = self._newest(record_id)
        tests = {name.rpartition("_")[0] for name in BLOOD if changes.get(name)}
        gone = (*LINKS, *RESULT, *changes, *(name for name in BLOOD if name.rpartition("_")[0] in tests))  # in any unit
        kept = {name: text for name, text in old.items() if name not in gone}
        kept |= {"typed_later": "yes"} if "typed_later" in old and "recorded_at" not in changes else {}
        record = {"visit": old["visit"]} | kept | self._stamp(replaced) | _checked(changes)
        if record["visit"] == "screening" and "selection_chance" in old:
            drawn = self._sampling(record)
            if drawn.get("selection_chance") != old["selection_chance"]:
                record = {name: text for name, text in record.items() if name not in SAMPLING} | drawn
        return self._keep(record)

    def withdraw(self, record_id: str, /, corrected_by: str | None = None) -> Record:
        """Say that a visit or a finding did not happen."""
        old, replaced = self._newest(record_id)
        kept = {name: old[name] for name in ("source_name", "village", "household", "recorded_at") if name in old}
        return self._keep(kept | self._stamp(replaced) | _tidy({"visit": "withdrawn", "corrected_by": corrected_by}))

    def draft(self, cells: Mapping[str, object]) -> Record:
        """The next record, without its result."""
        given = _checked(cells)
        if not self.records:
            self.code = given.get("participant_code", self.code)
        elif code_key(given.get("participant_code", self.code)) != code_key(self.code):
            raise GlyscreenError(f"this is the history of {self.code}, not of {given['participant_code']}.")
        visit = "follow_up" if self.visits else "screening"
        record = {"visit": visit, "recorded_at": clock.now()} | self._stamp([]) | given
        if findings(given.get("clinic_outcome", "")) and (found := clock.moment(given.get("recorded_at", ""))):
            # A finding with its own date cannot answer a visit that came after it.
            times = {each["record_id"]: clock.moment(each.get("recorded_at", "")) for each in self.records}
            record["follows"] = " ".join(
                sorted(name for name, its in times.items() if not (its and found.is_before(its)))
            )
        return {name: text for name, text in record.items() if text}

    def inputs_at(self, record: Record) -> tuple[Floats, dict[str, Any]]:
        """For a draft: its coded answers with what is carried, as one row, and the step's inputs."""
        folded = self._folded([*self.records, record])
        place = _place(folded, len(self.records))
        return folded.answers[[place]], folded.inputs[place]

    def _stamp(self, replaced: list[str]) -> Record:
        if any(record["visit"] == "erased" for record in self.records):
            raise GlyscreenError(f"{self.code} was erased, and nothing more is kept under it. Use a new code.")
        stamp = {
            "participant_code": self.code,
            "record_id": new_record_id(),
            "follows": " ".join(sorted(record["record_id"] for record in self.records)),
            "replaces": " ".join(replaced),
            "corrected_at": clock.now() if replaced else "",
        }
        return {name: text for name, text in stamp.items() if text}

    def _newest(self, record_id: str) -> tuple[Record, list[str]]:
        """The record to start a correction from, and the ids that it must replace to stand alone."""
        named = next((record for record in self.records if record["record_id"] == record_id), None)
        if named is None:
            raise GlyscreenError(f"{self.code} has no record {record_id}.")
        newest = newest_versions(self.records, record_id)
        standing = [record for record in newest if record["visit"] in VISITS]
        old = named if named in standing or not standing else standing[0]
        if old["visit"] not in VISITS:
            raise GlyscreenError(f"{record_id} is a withdrawal. To undo it, correct the record that it withdrew.")
        return old, sorted(record["record_id"] for record in newest)

    def _sampling(self, record: Record) -> Record:
        answers = self.inputs_at(record)[0] if self.records else self.screener.encode([_answers(record)])
        return sampling_cells(self.screener.model, answers, new_draw())

    def _keep(self, record: Record) -> Record:
        records = [*self.records, record]
        check_size(records)
        if record["visit"] == "screening" or has_answers(record):
            record |= seen_cells(self.screener.model, self._shown(record, records))[0]
        self.records = records
        return record

    def _people(self, records: list[Record] | None = None) -> People:
        records = self.records if records is None else records
        return People.of(RecordPage.of(Records.of(records), np.zeros(len(records))), is_one_person=True)

    def _folded(self, records: list[Record] | None = None, *groups: str) -> "Folded":
        from glyscreen.history.fold import fold  # a first screening need not wait for the step to be traced

        return fold(self._people(records), self.screener, *groups)

    def _shown(self, record: Record, records: list[Record]) -> Decisions:
        if _is_first(records):
            return self.screener.run(self.screener.encode([_answers(record)]))
        from glyscreen.history.fold import SHOWN

        folded = self._folded(records, *SHOWN)
        shown = folded.shown()
        return replace(shown, values=shown.values[[_place(folded, records.index(record))]])

    def _result(self, record: Record, records: list[Record]) -> Result:
        if _is_first(records):
            return self.screener.screen(**_answers(record))
        shown = self._shown(record, records)
        return shown.layout.result(shown.values[0].tolist(), Explanation)


def _is_first(records: list[Record]) -> bool:
    return len(records) == 1 and records[0]["visit"] == "screening" and "follows" not in records[0]


def _place(folded: "Folded", row: int) -> int:
    return int(np.flatnonzero(folded.people.rows == row)[0])
