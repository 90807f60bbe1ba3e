"""A file's records in pages of whole codes, without the people who are erased or who refused consent."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from glyscreen.files.block import Column
from glyscreen.history.codes import code_key
from glyscreen.history.erasure import Erasures, as_erasure
from glyscreen.history.ids import identified
from glyscreen.history.people import people_under_code
from glyscreen.history.records import VERSION_MARK, is_refusal, unversioned
from glyscreen.history.table import PAGE_ROWS, Indices, RecordPage, Records


def _person_key(code: str, record_id: str) -> str:
    """One submission that was sent twice is one person, with or without a code."""
    return code_key(code) if code else record_id and f"{VERSION_MARK}{unversioned(record_id)}"


class FilePages:
    """People come in the order of their first rows. `refusals` and `erased` are whole once the pages have been read."""

    def __init__(self, records: Records, needs_consent: bool = True) -> None:
        self._records, self._needs_consent = records, needs_consent
        self._is_erasure = records["visit"].mapped("erased".__eq__, bool)
        self.erasures = Erasures(map(as_erasure, records.take(np.flatnonzero(self._is_erasure)).dicts()))
        self.refusals = Counter[str]()
        """How many people gave each answer that is not a yes."""
        self.refused_codes: set[str] = set()
        self.erased = 0

    def __iter__(self) -> Iterator[tuple[RecordPage, Indices]]:
        """Each page, and where its rows stand in the file."""
        codes = Column.computed(_person_key, [self._records["participant_code"], self._records["record_id"]])
        rows = np.flatnonzero(~self._is_erasure)
        numbers: dict[str, int] = {}
        code_number = codes.mapped(lambda code: numbers.setdefault(code, len(numbers)), int)[rows]
        first_row = np.full(len(numbers), len(self._records))
        np.minimum.at(first_row, code_number, rows)
        run = np.where(codes.mapped(bool, bool)[rows], first_row[code_number], rows)
        numbers.clear()
        order = np.argsort(run, kind="stable")
        rows, run = rows[order], run[order]
        cuts = np.unique(np.append(np.searchsorted(run, run[::PAGE_ROWS]), len(run)))
        for start, end in pairwise(cuts.tolist()):
            stays = ~self._left_out(RecordPage.of(self._records.take(rows[start:end]), run[start:end]))
            if len(kept := rows[start:end][stays]):
                yield RecordPage.of(self._records.take(kept), run[start:end][stays]), kept

    def _left_out(self, page: RecordPage) -> NDArray[np.bool_]:
        records, erasures = page.records, self.erasures
        doubtful = records["consent"].mapped(is_refusal, bool) & self._needs_consent
        if erasures:
            doubtful |= records["participant_code"].mapped(erasures.may_cover, bool)
        left_out = np.zeros(len(records), bool)
        for start, run in page.runs(doubtful):
            own_records = identified(run)
            for person in people_under_code(own_records).values():
                refusal = next(filter(is_refusal, (record.get("consent") for record in person)), None)
                if erasures.covers(person):
                    self.erased += 1
                elif refusal and self._needs_consent:
                    self.refusals[refusal] += 1
                    self.refused_codes.add(person[0].get("participant_code", ""))
                else:
                    continue
                ids = {record["record_id"] for record in person}
                left_out[start : start + len(run)] |= [record["record_id"] in ids for record in own_records]
        return left_out

    def notes(self) -> Iterator[str]:
        if self.refusals:
            answers = ", ".join(map(repr, list(self.refusals)[:10]))
            yield f"Left out {self.refusals.total():,} person(s) whose consent is {answers}."
        if self.erased:
            yield f"Left out {self.erased:,} person(s) whom the file says to erase."
