"""One answer from several columns that each give the same field."""

from functools import cache, lru_cache, partial

from glyscreen.columns.cells import CACHED_TEXTS, encoder, usable_value
from glyscreen.decision import rules
from glyscreen.decision.answers import is_absent
from glyscreen.decision.blood import Blood
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import BLOOD, FIELD, SAFETY
from glyscreen.decision.person import Person
from glyscreen.model.program.evaluate import evaluate_named
from glyscreen.model.program.graph import Program
from glyscreen.model.program.trace import Tracer, select

_CAUTIOUS_ANSWER = {**dict.fromkeys(SAFETY, 1.0), "in_diabetes_care": 0.0}


@cache
def _reading_concerns(name: str) -> Program:
    """The weightiest first."""
    tracer = Tracer(FIELD)
    person = Person(tracer.inputs)
    blood, value = Blood(person), person[name].otherwise(0)
    low = blood.below(rules.LOW_GLUCOSE)
    concerns = {"very_low": blood.below(rules.VERY_LOW_GLUCOSE), "diabetes_range": blood.diabetes_range}
    return tracer.program(
        {**concerns, "unusable": person.problems[name], "low": low, "far": select(low, -value, value)}
    )


@lru_cache(maxsize=CACHED_TEXTS)
def _concern(name: str, text: str) -> tuple[float, ...]:
    if name in BLOOD:
        answers = dict.fromkeys(FIELD, UNKNOWN) | {name: encoder(FIELD[name])(text)}
        return tuple(map(float, evaluate_named(_reading_concerns(name), answers).values()))
    value = usable_value(FIELD[name], text)
    return (value == _CAUTIOUS_ANSWER[name], value is None) if name in SAFETY else (value is not None,)


def choose_answer(name: str, *texts: str) -> str:
    """The most concerning if the field bears on safety, else the last usable one."""
    given = [text for text in texts if not is_absent(text)]
    if name not in FIELD or len(given) < 2:
        return next(iter(given), "")
    return max(reversed(given), key=partial(_concern, name))
