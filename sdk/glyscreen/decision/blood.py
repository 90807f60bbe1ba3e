"""Blood results against their cut-offs. Each is compared in its own unit: 126 mg/dL is 6.994 mmol/L, not 7.0."""

from collections.abc import Iterable
from typing import NamedTuple

from glyscreen.decision.fields import BLOOD, GLUCOSE_TESTS
from glyscreen.decision.person import Answer, Person
from glyscreen.model.program.trace import Value, any_of, maximum

MGDL_PER_MMOL = 18.016  # from glucose's molar mass, 180.16 g/mol


class Glucose(NamedTuple):
    """Plasma glucose, in mmol/L and mg/dL."""

    mmol: float
    mgdl: float


class HbA1c(NamedTuple):
    """In % (NGSP) and mmol/mol (IFCC)."""

    pct: float
    mmolmol: float


# WHO and ADA diagnostic criteria.
DIABETES_RANGE: dict[str, Glucose | HbA1c] = {
    "fasting_glucose": Glucose(7.0, 126),
    "random_glucose": Glucose(11.1, 200),
    "ogtt_2h": Glucose(11.1, 200),
    "hba1c": HbA1c(6.5, 48),
}
# WHO for fasting and 2-hour glucose, ADA for HbA1c. A random reading borrows the 2-hour cut-off.
INTERMEDIATE: dict[str, Glucose | HbA1c] = {
    "fasting_glucose": Glucose(6.1, 110),
    "random_glucose": Glucose(7.8, 140),
    "ogtt_2h": Glucose(7.8, 140),
    "hba1c": HbA1c(5.7, 39),
}


class Blood:
    """Every reading counts on its own: a test is true if any one reading meets it."""

    def __init__(self, person: Person) -> None:
        self._person = person
        self.tested = any_of(person[name].known for name in BLOOD)
        self.diabetes_range = any_of(self.at_least(cut, test) for test, cut in DIABETES_RANGE.items())
        self.raised = any_of(self.at_least(cut, test) for test, cut in INTERMEDIATE.items())

    def _readings(self, cut: Glucose | HbA1c, tests: Iterable[str]) -> list[tuple[Answer, float]]:
        return [
            (self._person[f"{test}_{unit}"], level)
            for test in tests or GLUCOSE_TESTS
            for unit, level in cut._asdict().items()
        ]

    def at_least(self, cut: Glucose | HbA1c, *tests: str) -> Value:
        """With no test named, any of the three kinds of glucose."""
        return any_of(reading.at_least(level) for reading, level in self._readings(cut, tests))

    def below(self, cut: Glucose, *tests: str) -> Value:
        return any_of(reading.below(level) for reading, level in self._readings(cut, tests))

    def has(self, *tests: str) -> Value:
        return any_of(self._person[name].known for name in BLOOD if name.startswith(tests))


def fasting_mmol(person: Person) -> Answer:
    """Fasting glucose for the networks (the higher, if given in both units). Rules never convert."""
    mmol, mgdl = person["fasting_glucose_mmol"], person["fasting_glucose_mgdl"]
    return Answer(maximum(mmol.otherwise(0), mgdl.otherwise(0) / MGDL_PER_MMOL), mmol.known | mgdl.known)
