"""Rounds of screening, for statistics. A person counts once, by what one round found."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import BLOOD, FIELD, SAFETY
from glyscreen.decision.outcome import Mask
from glyscreen.files.block import Column
from glyscreen.history.clock import day_of
from glyscreen.history.fold import Folded
from glyscreen.history.people import NOBODY
from glyscreen.history.records import SAMPLING
from glyscreen.history.table import Indices, run_starts
from glyscreen.model.program.network import Floats

ROUND_DAYS = 365  # a screening any sooner after the last repeats it, and starts no new round
_DIAGNOSED = list(FIELD).index("diagnosed_diabetes")


@dataclass(frozen=True, eq=False)
class Rounds:
    """A person's own round is the latest that began by `last_day`, or failing that their first."""

    folded: Folded
    last_day: float = math.inf

    @cached_property
    def entered(self) -> Floats:
        """For each visit, its own answers."""
        return self.folded.people.visits.answers()

    @cached_property
    def days(self) -> NDArray[np.int32]:
        return self.folded.people.visits["recorded_at"].mapped(day_of, np.int32)

    @cached_property
    def begins(self) -> Mask:
        """For each visit, whether it began a round: a screening, or failing that any with answers."""
        people = self.folded.people
        is_screening, begins = people.visits.is_screening(), np.zeros(len(people.rows), bool)
        starts = people.first_where(is_screening)
        for others in (people.first_where((self.entered != UNKNOWN).any(axis=1)), people.starts[:-1]):
            starts = np.where(starts == NOBODY, others, starts)
        begins[starts] = True
        for visit in np.flatnonzero(is_screening & ~begins).tolist():
            person = people.person_of[visit]
            if 0 < self.days[starts[person]] <= self.days[visit] - ROUND_DAYS:
                starts[person], begins[visit] = visit, True
        return begins

    @cached_property
    def round_of(self) -> Indices:
        """For each visit. Any from before a person's first screening go with it."""
        people = self.folded.people
        first_round = self.begins.cumsum()[people.first_where(self.begins)]
        return np.asarray(np.maximum(self.begins.cumsum(), first_round[people.person_of]) - 1)

    @cached_property
    def starts(self) -> Indices:
        """For each person, the visit that began their own round."""
        people = self.folded.people
        in_time = people.last_where(self.begins & (self.days <= self.last_day))
        return np.where(in_time == NOBODY, people.first_where(self.begins), in_time)

    @cached_property
    def is_own(self) -> Mask:
        """For each visit, whether it is in the person's own round."""
        return np.asarray(self.round_of == self.round_of[self.starts][self.folded.people.person_of])

    @cached_property
    def _has_begun(self) -> Mask:
        return np.asarray(self.begins.cumsum() - 1 == self.round_of)

    @cached_property
    def undiagnosed(self) -> Mask:
        """For each visit, whether its results are from before any diagnosis. A finding at that visit is not before."""
        was_diagnosed = np.roll(self.folded["state.known.diagnosed_diabetes"] == 1, 1)
        was_diagnosed[self.folded.people.starts[:-1]] = False
        at_follow_up = ~was_diagnosed & (self.entered[:, _DIAGNOSED] != 1)
        return np.asarray(np.where(self.begins, self.folded.answers[:, _DIAGNOSED] != 1, at_follow_up))

    def first_where(self, holds: Mask) -> Indices:
        """For each visit, the first of its round at which this holds, or NOBODY."""
        visits, found = np.flatnonzero(holds), np.full(len(holds), NOBODY)
        firsts = visits[run_starts(self.round_of[visits])[:-1]]
        found[self.round_of[firsts]] = firsts
        return found[self.round_of]

    def answers(self) -> Floats:
        """The screening's answers with their gaps filled, and each test's highest result from before any diagnosis."""
        people, answers = self.folded.people, self.folded.answers[self.starts]
        if len(answers) == len(people.rows):
            return answers
        in_round, is_undiagnosed = self.is_own & self._has_begun, self.undiagnosed | self.begins
        for values, entered, (name, field) in zip(answers.T, self.entered.T, FIELD.items(), strict=True):
            usable = in_round & (field.low <= entered) & (entered <= field.high)
            found = np.full(len(people), UNKNOWN)
            if name in BLOOD:
                np.maximum.at(found, people.person_of[usable & is_undiagnosed], entered[usable & is_undiagnosed])
            elif name not in SAFETY:
                first = people.first_where(usable)
                is_gap = (first != NOBODY) & ~((field.low <= values) & (values <= field.high))
                found[is_gap] = entered[first[is_gap]]
            np.copyto(values, found, where=found != UNKNOWN)
        return answers

    def column(self, name: str) -> Column:
        """For each visit, this column's first cell in its round. All but the audit draw may come from before it."""
        people = self.folded.people
        column = people.visits[name]
        if len(people) == len(people.rows):
            return column
        filled = people.visits.filled(name)
        source = self.first_where(filled & self._has_begun)
        if name not in SAMPLING:
            source = np.where(source == NOBODY, people.first_where(filled)[people.person_of], source)
        return Column([*column.texts, ""], np.where(source == NOBODY, len(column.texts), column.index[source]))

    def cells(self, name: str) -> NDArray[np.object_]:
        """For each person, in their own round."""
        return self.column(name).cells()[self.starts]
