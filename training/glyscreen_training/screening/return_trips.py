"""What `random_risk` does to return trips and missed cases, beside the fixed rule that it is measured against."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import brentq

from glyscreen.adapt.calibration import logit
from glyscreen.decision.blood import INTERMEDIATE
from glyscreen.decision.checked import checked_answers, reaches
from glyscreen.decision.outcome import Mask, outcomes
from glyscreen.model.program.network import Floats, sigmoid
from glyscreen.statistics.path import FIXED_CUT_OFF
from glyscreen_training.datasets.cohorts import Cohort
from glyscreen_training.evaluation.figures import AGE_BANDS

YOUNG_UNDER_YEARS, LEAN_UNDER_BMI = 40, 25
UNDERSTATED_BY = 3  # about what Malaysia showed


def shift_for_unseen_cases(risk: Floats, weight: Floats, share_seen: float) -> float:
    """The rise in log odds after which these risks add up to all cases, when they add up to the share seen."""
    cases = weight @ risk / share_seen
    return float(brentq(lambda shift: weight @ shifted(risk, shift) - cases, 0, 10))


def shifted(risk: Floats, shift: float) -> Floats:
    return sigmoid(logit(risk) + shift)


@dataclass(frozen=True, eq=False)
class Trips:
    """People with a random reading. `flagged` says whose `risk` is over its threshold, which the fixed rule needs."""

    people: Cohort
    random_risk: Floats
    flagged: Mask

    @cached_property
    def _raised(self) -> Mask:
        """Sent back or referred under either rule."""
        return reaches(self.people.answers, INTERMEDIATE["random_glucose"], "random_glucose")

    @cached_property
    def _referred(self) -> Mask:
        return outcomes(self.people.answers).diabetes_range

    def by_fixed_rule(self) -> Mask:
        """Who is sent back or referred."""
        return self._raised | (reaches(self.people.answers, FIXED_CUT_OFF, "random_glucose") & self.flagged)

    def _ranked(self) -> tuple[Floats, Floats, Floats]:
        """Thresholds from the highest down, and the return trips and missed cases at each."""
        weight, is_case = self.people.weight, self.people.is_case
        trips, missed = self._counts(self._raised, weight)
        order = np.flatnonzero(~self._raised)[np.argsort(-self.random_risk[~self._raised], kind="stable")]
        return self.random_risk[order], trips + np.cumsum(weight[order]), missed - np.cumsum((weight * is_case)[order])

    def _counts(self, followed_up: Mask, weight: Floats) -> tuple[float, float]:
        return float(weight @ (followed_up & ~self._referred)), float(weight @ (self.people.is_case & ~followed_up))

    def threshold_for(self, share_of_fixed_trips: float) -> float:
        thresholds, trips, _ = self._ranked()
        allowed = share_of_fixed_trips * self._counts(self.by_fixed_rule(), self.people.weight)[0]
        return float(thresholds[trips <= allowed][-1])

    def by_model(self, threshold: float, shift: float = 0) -> Mask:
        return self._raised | (shifted(self.random_risk, shift) >= threshold)

    def figures(self, threshold: float) -> dict[str, Any]:
        checked, weight = checked_answers(self.people.answers), self.people.weight
        age, hours = checked["age"], checked["hours_since_meal"]
        groups = {
            "everyone": age > 0,
            **{name: (age >= low) & (age < high) for name, (low, high) in AGE_BANDS.items()},
            "ate under 2 hours ago": hours < 2,
            "ate 2 to 4 hours ago": (hours >= 2) & (hours < 4),
            "ate 4 to 8 hours ago": hours >= 4,
        }
        rules = {"fixed_rule": self.by_fixed_rule(), "model": self.by_model(threshold)}
        fixed_trips, fixed_missed = self._counts(rules["fixed_rule"], weight)
        _, trips, missed = self._ranked()
        return {
            "groups": {name: self._group(rules, weight * among) for name, among in groups.items()},
            "sent_back_missing_as_many": round(float(trips[missed <= fixed_missed][0] / weight.sum()), 4),
            "missed_sending_as_many": round(float(missed[trips <= fixed_trips][-1]), 1),
            "young_and_lean_at_threefold_odds": self._understated(
                rules | {"adapted": self.by_model(threshold, np.log(UNDERSTATED_BY))},
                weight * (age < YOUNG_UNDER_YEARS) * (checked["bmi"] < LEAN_UNDER_BMI),
            ),
        }

    def _group(self, rules: dict[str, Mask], weight: Floats) -> dict[str, Any]:
        counts = {name: self._counts(followed_up, weight) for name, followed_up in rules.items()}
        return {
            "cases": round(float(weight @ self.people.is_case)),
            "sent_back": {name: round(trips / weight.sum(), 4) for name, (trips, _) in counts.items()},
            "missed": {name: round(missed, 1) for name, (_, missed) in counts.items()},
        }

    def _understated(self, rules: dict[str, Mask], weight: Floats) -> dict[str, Any]:
        """Too few such people are cases to count them, so each is a case by the model's odds, multiplied."""
        cases = weight * shifted(self.random_risk, np.log(UNDERSTATED_BY))
        per_1000 = 1000 / weight.sum()
        return {
            "cases_per_1000": round(float(cases.sum() * per_1000), 1),
            "sent_back": {name: round(self._counts(who, weight)[0] / weight.sum(), 4) for name, who in rules.items()},
            "missed_per_1000": {name: round(float(cases @ ~who * per_1000), 1) for name, who in rules.items()},
        }
