"""Answers as the screening program trusts them, so that every baseline sees what the model sees."""

import math

from glyscreen.decision.blood import Blood, Glucose, HbA1c
from glyscreen.decision.fields import BLOOD, FIELD
from glyscreen.decision.outcome import Mask
from glyscreen.decision.person import Person
from glyscreen.model.program.evaluate import evaluate
from glyscreen.model.program.network import Floats
from glyscreen.model.program.trace import Tracer

Checked = dict[str, Floats]


def checked_answers(answers: Floats) -> Checked:
    """Each answer but blood, with NaN for unknown or implausible. `sex` is 1 for male."""
    tracer = Tracer(FIELD)
    person = Person(tracer.inputs)
    columns = {name: person[name].otherwise(math.nan) for name in FIELD if name not in BLOOD}
    return dict(zip(columns, evaluate(tracer.program(columns), answers, {}).T, strict=True))


def reaches(answers: Floats, cut: Glucose | HbA1c, test: str) -> Mask:
    """Who has a usable result of that test at or above the cut-off, in either unit."""
    tracer = Tracer(FIELD)
    program = tracer.program({"reaches": Blood(Person(tracer.inputs)).at_least(cut, test)})
    return evaluate(program, answers, {})[:, 0] > 0
