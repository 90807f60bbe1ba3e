"""What the report needs to know of each person, as columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.fields import FIELD
from glyscreen.decision.outcome import Mask, Outcomes, outcomes
from glyscreen.history.clock import UNDATED, day_of
from glyscreen.history.fold import fold
from glyscreen.history.needs import NEEDS, REFERRALS
from glyscreen.history.people import People
from glyscreen.history.records import SAMPLING, findings
from glyscreen.history.summary import Rounds
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.network import Floats
from glyscreen.register.listing import FOR_DUE, DueList
from glyscreen.report.groups import NOT_RECORDED, Grouping
from glyscreen.report.visits import Facts, visit_facts
from glyscreen.screener import Screener
from glyscreen.statistics.sampling import numbers

AGE_BANDS = {"Under 18": 0, "18–29": 18, "30–44": 30, "45–59": 45, "60–69": 60, "70 and over": 70}  # as WHO STEPS


def column(answers: Floats, name: str) -> Floats:
    return answers[:, list(FIELD).index(name)]


class Screened:
    """Everyone screened. Someone known only from a clinic's finding is left out, and counted in `unmatched`."""

    def __init__(
        self, pages: Iterable[People], screener: Screener, for_clinic: DueList, keep: Sequence[str] = ()
    ) -> None:
        """`for_clinic` is given each page too."""
        self.screener = screener
        self.cells: dict[str, list[str]] = {name: [] for name in (*SAMPLING, *keep)}
        self.workers: list[str] = []
        """For each of `visits`."""
        self.days: set[int] = set()
        self.models: set[str] = set()
        self.unmatched = 0
        self._parts: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self._visit_parts: dict[str, list[NDArray[np.int8]]] = defaultdict(list)
        for people in pages:
            rounds = Rounds(fold(people, screener, *FOR_DUE))
            for_clinic.add(rounds.folded)
            self._add(rounds)
        self.answers: Floats = np.concatenate(self._parts.pop("answers", [np.empty((0, len(FIELD)))]))
        self._facts = {name: np.concatenate(parts) for name, parts in self._parts.items()}
        self.visits: Facts = {name: np.concatenate(parts) for name, parts in self._visit_parts.items()}
        """Each visit with answers."""

    def _add(self, rounds: Rounds) -> None:
        folded, people, visits = rounds.folded, rounds.folded.people, rounds.folded.people.visits
        of_visits = visit_facts(rounds)
        answered = of_visits.pop("answered") > 0
        for name, values in of_visits.items():
            self._visit_parts[name].append(values[answered])
        self.workers += visits["worker"].cells()[answered].tolist()

        counts = people.any(answered) | ~people.any(visits.filled("clinic_outcome"))
        self.unmatched += int((~counts).sum())
        facts: dict[str, NDArray[Any]] = {
            "answers": rounds.answers().astype(np.float32),  # as the model takes them, in half the memory
            "need": folded["listed"][people.lasts].astype(np.int8),
            "referred": people.any(np.any([folded[f"opens.{need}"] for need in REFERRALS], axis=0)),
            "attended": people.any(visits["clinic_outcome"].mapped(lambda text: bool(findings(text)), bool)),
            "confirmed": folded["state.confirmed"][people.lasts],
            "told_to_test": people.any(visits["seen_test_due"].mapped("yes".__eq__, bool)),
            "decision_kept": people.any(visits.filled("seen_test_due")),
            "unusable_blood": folded["state.why.unusable_blood_result"][people.lasts],
        }
        for name, values in facts.items():
            self._parts[name].append(values[counts])
        for name, cells in self.cells.items():
            cells += rounds.cells(name)[counts].tolist()
        self.days.update(set(visits["recorded_at"].mapped(day_of, int)[counts[people.person_of]].tolist()) - {UNDATED})
        self.models.update(filter(None, visits["seen_model"].cells().tolist()))

    def needs(self, need: str) -> Mask:
        """Those for whom this is the most pressing."""
        return np.asarray(self._facts.get("need", np.empty(0)) == list(NEEDS).index(need))

    def __len__(self) -> int:
        return len(self.answers)

    def __getitem__(self, fact: str) -> Mask:
        """`referred` (at any visit), `attended`, `confirmed` or `unusable_blood`."""
        return self._facts[fact]

    @cached_property
    def found(self) -> Outcomes:
        return outcomes(self.answers)

    @cached_property
    def diagnosed(self) -> Mask:
        """Before this screening."""
        return np.asarray(column(self.answers, "diagnosed_diabetes") == 1)

    @cached_property
    def new_in_range(self) -> Mask:
        return self.found.diabetes_range & ~self.diagnosed

    @cached_property
    def flagged(self) -> Mask:
        """As the worker saw it where the record tells, and otherwise by the report's model."""
        model = self.screener.model
        by_model = evaluate(model.program.only(["guide.flagged"]), self.answers, model.settings)[:, 0] > 0
        chance = numbers(self.cells["selection_chance"], "selection_chance", highest=1)
        # A blood result at the same visit hides whether the questions had flagged the person.
        seen = self["told_to_test"] | (by_model & (self.found.tested | ~self["decision_kept"]))
        return np.where(chance > 0, chance == 1, seen)

    def by_sex(self) -> Grouping:
        sex = column(self.answers, "sex")
        return Grouping("Sex", ["Women", "Men", NOT_RECORDED], np.where(sex >= 0, sex, 2).astype(np.intp))

    def by_age(self) -> Grouping:
        age = column(self.answers, "age")
        band = np.searchsorted(list(AGE_BANDS.values()), age, side="right") - 1
        is_known = (age >= 0) & (age <= FIELD["age"].high)
        return Grouping("Age", [*AGE_BANDS, NOT_RECORDED], np.where(is_known, band, len(AGE_BANDS)))
