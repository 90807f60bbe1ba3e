"""What the report needs to know of each person, as columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.fields import FIELD
from glyscreen.decision.outcome import Mask, Outcomes, outcomes
from glyscreen.history.records import SAMPLING
from glyscreen.model.outputs import Decisions
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.network import Floats
from glyscreen.register.due import CLINIC, Due, attended, need, referrals
from glyscreen.register.people import Person
from glyscreen.register.visits import believable_day, has_answers
from glyscreen.report.groups import NOT_RECORDED, Grouping
from glyscreen.screener import Screener
from glyscreen.statistics.sampling import numbers

AGE_BANDS = {"Under 18": 0, "18–29": 18, "30–44": 30, "45–59": 45, "60–69": 60, "70 and over": 70}  # as WHO STEPS


def column(answers: Floats, name: str) -> Floats:
    return answers[:, list(FIELD).index(name)]


@dataclass(frozen=True, eq=False)
class Visits:
    """Each visit with answers, as it was entered."""

    answers: Floats
    workers: list[str]
    decisions: Decisions


class Screened:
    """Everyone screened. Someone known only from a clinic's finding is left out, and counted in `unmatched`."""

    def __init__(self, people: Iterable[Person], screener: Screener, keep: Sequence[str] = ()) -> None:
        self.screener = screener
        self.cells: dict[str, list[str]] = {name: [] for name in (*SAMPLING, *keep)}
        self.for_clinic: list[Due] = []
        self.days: set[date] = set()
        self.models: set[str] = set()
        self.unmatched = 0
        joined, entered, workers, needs = [], [], [], []
        facts = defaultdict(list)
        for person in people:
            visits = person.visits.values()
            answered = [visit_id for visit_id, visit in person.visits.items() if has_answers(visit)]
            if not answered and "clinic_outcome" in person.joined:
                self.unmatched += 1
                continue
            joined.append(person.now.answers)
            entered += [person.alone[visit_id].answers for visit_id in answered]
            workers += [person.visits[visit_id].get("worker", "") for visit_id in answered]
            for name, cells in self.cells.items():
                cells.append(person.joined.get(name, ""))
            due = need(person)
            needs.append(due.action if due else "")
            if due and due.action in CLINIC:
                self.for_clinic.append(due)
            facts["referred"].append(bool(referrals(person)))
            facts["attended"].append(any(map(attended, visits)))
            facts["confirmed"].append(any(visit.get("clinic_outcome") == "diabetes" for visit in visits))
            facts["told_to_test"].append(any(visit.get("seen_test_due") == "yes" for visit in visits))
            facts["decision_kept"].append(any("seen_test_due" in visit for visit in visits))
            self.days.update(filter(None, map(believable_day, visits)))
            self.models.update(visit["seen_model"] for visit in visits if "seen_model" in visit)

        self.answers: Floats = np.array(joined).reshape(-1, len(FIELD))
        visit_answers = np.array(entered).reshape(-1, len(FIELD))
        del joined, entered  # these rows hold on to every block that they came in
        self.visits = Visits(visit_answers, workers, screener.run(visit_answers))
        self.needs: NDArray[np.str_] = np.array(needs, np.str_)
        self._facts: dict[str, Mask] = {name: np.array(values) for name, values in facts.items()}

    def __len__(self) -> int:
        return len(self.answers)

    def __getitem__(self, fact: str) -> Mask:
        """`referred` (at any visit), `attended` or `confirmed`."""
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
