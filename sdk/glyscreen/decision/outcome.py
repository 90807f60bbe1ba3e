"""The outcome that `risk` predicts, read from coded answers by the same checks and cut-offs as the decision."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyscreen.decision.blood import DIABETES_RANGE, Blood
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import FIELD
from glyscreen.decision.person import Person
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.network import Floats
from glyscreen.model.program.trace import Tracer

Mask = NDArray[np.bool_]


class Outcomes(NamedTuple):
    """One truth value for each person."""

    eligible: Mask  # an adult of known sex, neither pregnant nor diagnosed: someone who gets a risk
    tested: Mask  # has any usable blood result
    diabetes_range: Mask  # by any result
    raised: Mask  # intermediate or above, by any result
    measured: Mask  # has a usable BMI
    unwell: Mask  # has symptoms or weight loss, and so is tested at any risk
    has: dict[str, Mask]  # by test: fasting_glucose, random_glucose, ogtt_2h, hba1c

    @property
    def labelled(self) -> Mask:
        return self.eligible & self.tested


def without(answers: Floats, fields: Collection[str]) -> Floats:
    """A copy of coded answers in which these fields are unknown."""
    return np.where([name in fields for name in FIELD], UNKNOWN, answers)


def outcomes(answers: Floats) -> Outcomes:
    """Undiagnosed diabetes is `diabetes_range` among the `labelled`."""
    tracer = Tracer(FIELD)
    person = Person(tracer.inputs)
    blood = Blood(person)
    columns = [person.risk_applies, blood.tested, blood.diabetes_range, blood.raised, person["bmi"].known]
    columns += [person.unwell, *map(blood.has, DIABETES_RANGE)]
    program = tracer.program({str(index): column for index, column in enumerate(columns)})
    eligible, tested, diabetes_range, raised, measured, unwell, *has = evaluate(program, answers, {}).T > 0
    return Outcomes(
        eligible, tested, diabetes_range, raised, measured, unwell, dict(zip(DIABETES_RANGE, has, strict=True))
    )
