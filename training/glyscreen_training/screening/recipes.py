"""What each of a screening model's networks reads, and how its training answers are roughened."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glyscreen.decision.screening import feature_matrix
from glyscreen.model.program.network import Floats
from glyscreen_training.datasets.cohorts import Cohort, under_cut_off
from glyscreen_training.screening.additive import Examples
from glyscreen_training.screening.field_conditions import (
    add_finger_prick_excess,
    add_meter_error,
    add_tape_error,
    blur_hours,
    hide_answers,
    repeated,
)

# Each person is roughened afresh until there are about this many examples.
EXAMPLES = 200_000
MOST_COPIES = 30


@dataclass(frozen=True)
class TrainingRecipe:
    features: tuple[str, ...]
    roughen: tuple[Callable[[Floats, np.random.Generator], None], ...] = ()
    under_cut_off_only: bool = False
    tether: float = 0.02  # see Guide; from 0.003 to 0.1, cross-validation can hardly tell

    @property
    def floors(self) -> Floats:
        """Only sex may push risk either way."""
        return np.array([-np.inf if name == "male" else 0 for name in self.features])

    def in_the_field(self, cohort: Cohort, random: np.random.Generator) -> Cohort:
        many = repeated(cohort, int(np.clip(EXAMPLES // len(cohort), 1, MOST_COPIES)))
        for roughen in self.roughen:
            roughen(many.answers, random)
        # A meter's error carries some people across the cut-off, in both directions.
        return under_cut_off(many) if self.under_cut_off_only else many

    def examples(self, cohort: Cohort) -> Examples:
        features = feature_matrix(cohort.answers, self.features)
        return Examples(features, cohort.is_case.astype(float), cohort.weight, cohort.design)


# Activity, smoking, pressure medicine and diastolic pressure earn nothing in cross-validation. Nor does told
# hypertension, but that is US screening at work: it predicts diabetes once diagnosed people count as cases.
RISK = TrainingRecipe(
    (
        *("age_levelling", "male", "waist_to_height", "log_bmi", "sbp", "pulse"),
        *("hypertension_told", "family_history", "gestational_diabetes", "high_glucose_told"),
    ),
    (add_tape_error, hide_answers),
)
MISSED_RISK = TrainingRecipe(
    (
        *("age", "male", "waist_beyond_bmi", "log_bmi", "sbp", "pulse"),
        *("gestational_diabetes", "high_glucose_told", "fasting_glucose", "fasting_glucose_squared"),
    ),
    (add_meter_error, add_tape_error, hide_answers),
    under_cut_off_only=True,
)
# The hours since the meal enter through the reading. As a feature of their own they rank a little better, but in
# held-out cycles they triple the cases missed among people who have just eaten.
RANDOM_RISK = TrainingRecipe(
    (
        *("age_from_35", "male", "waist_from_half_height", "log_bmi", "sbp", "pulse"),
        *("family_history", "gestational_diabetes", "high_glucose_told", "random_glucose"),
    ),
    (add_finger_prick_excess, add_meter_error, blur_hours, add_tape_error, hide_answers),
)
FUTURE_RISK = TrainingRecipe(
    (
        *("age", "age_levelling", "male", "cohort_log_bmi", "sbp", "cohort_family_history"),
        *("fasting_glucose", "fasting_glucose_squared"),
    )
)
