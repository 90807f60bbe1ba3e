"""Turn a survey's file into the register's rows."""

import hashlib
from collections.abc import Iterator
from itertools import count, islice

from glyscreen.columns.rows import listed
from glyscreen.columns.visits import is_follow_up
from glyscreen.decision.fields import BLOOD
from glyscreen.history.codes import code_from
from glyscreen.history.records import CLINIC_OUTCOMES
from glyscreen.register.people import BLOCK_PEOPLE
from glyscreen.register.sources import VisitFile
from glyscreen.register.store import Row, Visit
from glyscreen.register.visits import as_row, coded, result_cells, visit_id
from glyscreen.screener import Screener

MEASURES = frozenset(("age", "height_cm", "weight_kg", "waist_cm", "sbp", "dbp", "pulse"))
# Strangers almost never share six measures, or three and a serial number, or a long id or a time of day.
TELLING_MEASURES, TELLING_WITH_ID, LONG_ID, DATE_LENGTH = 6, 3, 12, len("2025-01-31")
FILLED_IN_LATER = frozenset((*BLOOD, "ketones", "clinic_outcome"))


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

    def __call__(self, visit: Visit) -> str:
        measures, source_id = len(MEASURES.intersection(visit)), visit.get("source_id", "")
        if source_id and (measures >= TELLING_WITH_ID or len(source_id) >= LONG_ID):
            seed = visit_id({name: text for name, text in visit.items() if name not in FILLED_IN_LATER})
        elif measures >= TELLING_MEASURES or len(visit.get("recorded_at", "")) > DATE_LENGTH:
            seed = visit_id(visit)
        else:
            seed = hashlib.sha256((self._before + visit_id(visit)).encode()).hexdigest()
            self.by_place += 1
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


def rows_of(file: VisitFile, screener: Screener) -> Iterator[Row]:
    """A screening that came without a result is scored. What was done is added to the file's notes."""
    codes, unasked, strange = Codes(), 0, set()
    remaining = (visit for visits in file.by_code() for visit in visits.values())
    while block := list(islice(remaining, BLOCK_PEOPLE)):
        unscored = []
        for visit in block:
            del visit["row"]
            if "visit" not in visit:
                visit["visit"] = "follow_up" if "participant_code" in visit and is_follow_up(visit) else "screening"
            if "participant_code" not in visit:
                visit["participant_code"] = codes(visit)
            if not is_follow_up(visit):
                unasked += "consent" not in visit
                if "seen_action" not in visit:
                    unscored.append(visit)
            if visit.get("clinic_outcome", CLINIC_OUTCOMES[0]) not in CLINIC_OUTCOMES:
                strange.add(repr(visit["clinic_outcome"]))
        if unscored:
            for visit, result in zip(unscored, result_cells(screener, coded(unscored)), strict=True):
                visit |= result
        yield from map(as_row, block)

    if codes.given:
        file.notes.append(f"Gave a participant code to {len(codes.given):,} row(s) that had none.")
    if codes.by_place:
        file.notes.append(
            f"{codes.by_place:,} of them have no id or time and few measures, so they are known by their place in the "
            "file. Before importing it again, only add rows at its end."
        )
    if unasked:
        file.notes.append(f"{unasked:,} screening(s) do not say whether the person consented, and are saved as such.")
    if strange:
        choices = ", ".join(CLINIC_OUTCOMES)
        file.notes.append(f"The outcome {listed(sorted(strange))} settles no referral. Outcomes are: {choices}.")
