"""The pencil-and-paper risk scores, from the product's fields. An unknown answer earns the fewest points."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from glyscreen.decision.checked import Checked
from glyscreen.decision.person import TOLERANCE
from glyscreen.model.program.network import Floats

JUST_OVER = 2 * TOLERANCE  # for a band that starts above its number, not at it
MOSTLY_UNKNOWN = 0.9


class PaperScore(NamedTuple):
    label: str
    points: Callable[[Checked], Floats]
    cut_off: int
    fields: tuple[str, ...]
    never_asked: tuple[str, ...] = ()

    def unavailable(self, answers: Checked) -> list[str]:
        """The items that almost nobody here answered, then those that the product has no field for."""
        women = answers["sex"] == 0
        asked = {name: answers[name][women if name == "gestational_diabetes" else ...] for name in self.fields}
        absent = [name for name, given in asked.items() if np.isnan(given).sum() > MOSTLY_UNKNOWN * len(given)]
        return [*absent, *self.never_asked]


def _banded(values: Floats, starts: Sequence[float], points: Sequence[int]) -> Floats:
    band = np.searchsorted(starts, np.nan_to_num(values) + TOLERANCE, side="right")
    return np.array([0, *points], np.float64)[band]


def _waist(answers: Checked, men: Sequence[float], women: Sequence[float], points: Sequence[int]) -> Floats:
    return np.where(answers["sex"] == 1, *(_banded(answers["waist_cm"], starts, points) for starts in (men, women)))


def ada(answers: Checked) -> Floats:
    """The American Diabetes Association's current form (after Bang and others 2009)."""
    return np.asarray(
        _banded(answers["age"], (40, 50, 60), (1, 2, 3))
        + _banded(answers["bmi"], (25, 30, 40), (1, 2, 3))
        + ((answers["sex"] == 1) | (answers["gestational_diabetes"] == 1))
        + (answers["family_history"] == 1)
        + (answers["hypertension_told"] == 1)
        + (answers["physically_active"] == 0)
    )


def findrisc(answers: Checked) -> Floats:
    """Lindström and Tuomilehto 2003, as on the Finnish Diabetes Association's form."""
    return np.asarray(
        _banded(answers["age"], (45, 55, 65), (2, 3, 4))
        + _banded(answers["bmi"], (25, 30 + JUST_OVER), (1, 3))
        + _waist(answers, (94, 102 + JUST_OVER), (80, 88 + JUST_OVER), (3, 4))
        + 2 * (answers["physically_active"] == 0)
        + 2 * (answers["bp_medication"] == 1)
        + 5 * ((answers["high_glucose_told"] == 1) | (answers["gestational_diabetes"] == 1))
        + 5 * (answers["family_history"] == 1)
    )


def indian_score(answers: Checked) -> Floats:
    """Mohan and others 2005. Only strenuous work with exercise as well scores under 20, and no field says that."""
    return np.asarray(
        _banded(answers["age"], (35, 50), (20, 30))
        + _waist(answers, (90, 100), (80, 90), (10, 20))
        + np.where(answers["physically_active"] == 0, 30, 20)
        + 10 * (answers["family_history"] == 1)
    )


_COMMON = ("family_history", "physically_active")
PAPER_SCORES = {
    "ada": PaperScore("ADA risk test", ada, 5, ("bmi", "gestational_diabetes", "hypertension_told", *_COMMON)),
    "findrisc": PaperScore(
        "FINDRISC",
        findrisc,
        12,  # where its form's "moderate" band starts
        ("bmi", "waist_cm", "bp_medication", "high_glucose_told", *_COMMON),
        ("daily fruit or vegetables", "diabetes in a grandparent, aunt, uncle or cousin"),
    ),
    "idrs": PaperScore(
        "Indian Diabetes Risk Score",
        indian_score,
        60,
        ("waist_cm", *_COMMON),
        ("diabetes in both parents (any parent or sibling scores 10)", "grade of activity (20, or 30 if inactive)"),
    ),
}
