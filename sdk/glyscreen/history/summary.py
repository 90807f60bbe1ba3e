"""One set of answers for each person, for statistics: what their latest round of screening found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import BLOOD, FIELD, SAFETY
from glyscreen.history.clock import day_of
from glyscreen.history.fold import Folded
from glyscreen.history.people import NOBODY
from glyscreen.history.records import SAMPLING
from glyscreen.history.table import Indices
from glyscreen.model.program.network import Floats

ROUND_DAYS = 365  # a screening any sooner after the last repeats it, and starts no new round
_DIAGNOSED = list(FIELD).index("diagnosed_diabetes")


@dataclass(frozen=True, eq=False)
class Rounds:
    folded: Folded

    @cached_property
    def entered(self) -> Floats:
        """For each visit, its own answers."""
        return self.folded.people.visits.answers()

    @cached_property
    def _starts(self) -> Indices:
        """For each person, the visit that began the round: a screening, or failing that any with answers."""
        people = self.folded.people
        is_screening = people.visits.is_screening()
        starts = people.first_where(is_screening)
        for others in (people.first_where((self.entered != UNKNOWN).any(axis=1)), people.starts[:-1]):
            starts = np.where(starts == NOBODY, others, starts)
        is_screening[starts] = False
        if is_screening.any():
            days = people.visits["recorded_at"].mapped(day_of, int)
            for visit in np.flatnonzero(is_screening).tolist():
                person = people.person_of[visit]
                if 0 < days[starts[person]] <= days[visit] - ROUND_DAYS:
                    starts[person] = visit
        return starts

    @cached_property
    def _in_round(self) -> NDArray[np.bool_]:
        people = self.folded.people
        return np.arange(len(people.rows)) >= self._starts[people.person_of]

    def answers(self) -> Floats:
        """The screening's answers with their gaps filled, and each test's highest result from before any diagnosis."""
        people, answers = self.folded.people, self.folded.answers[self._starts]
        if len(answers) == len(people.rows):
            return answers
        was_diagnosed = np.roll(self.folded["state.known.diagnosed_diabetes"] == 1, 1)
        is_undiagnosed = ~was_diagnosed & (self.entered[:, _DIAGNOSED] != 1)
        is_undiagnosed[self._starts] = True
        for values, entered, (name, field) in zip(answers.T, self.entered.T, FIELD.items(), strict=True):
            usable = self._in_round & (field.low <= entered) & (entered <= field.high)
            found = np.full(len(people), UNKNOWN)
            if name in BLOOD:
                np.maximum.at(found, people.person_of[usable & is_undiagnosed], entered[usable & is_undiagnosed])
            elif name not in SAFETY:
                first = people.first_where(usable)
                is_gap = (first != NOBODY) & ~((field.low <= values) & (values <= field.high))
                found[is_gap] = entered[first[is_gap]]
            np.copyto(values, found, where=found != UNKNOWN)
        return answers

    def cells(self, name: str) -> NDArray[np.object_]:
        """For each person, this column's first cell in the round. All but the audit draw may come from before it."""
        people = self.folded.people
        cells = people.cells_at(name, people.first_where(people.visits.filled(name) & self._in_round))
        return cells if name in SAMPLING else np.where(cells == "", people.earliest(name), cells)
