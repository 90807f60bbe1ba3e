"""The glucose step. A keypad cannot type HI or LO, so a few questions fill the one field that they describe."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from glyscreen.decision.coding import UNKNOWN, Field
from glyscreen.interview.terminal import GLUCOSE_UNITS
from glyscreen_export.printer import number
from glyscreen_export.xlsform.questions import coded_number, number_question
from glyscreen_export.xlsform.rows import PREFIX, Row, options, say, select, styled
from glyscreen_export.xlsform.visit import RETESTING, SCREENING
from glyscreen_export.xlsform.xpath import all_of, answered, any_of, chose, first_match, negated, ref

HAS_RESULT, EATEN, UNIT, DISPLAY = (PREFIX + name for name in ("strip_used", "eaten", "scale", "display"))
NUMBER = {unit: f"{PREFIX}number_{index}" for index, unit in enumerate(GLUCOSE_UNITS)}
READING = any_of(all_of(SCREENING, chose(HAS_RESULT, "yes")), RETESTING)
# A reading of unknown fasting state is taken as random, and the rules then ask for a fasting one.
_TESTS = {"fasting": chose(EATEN, "no"), "random": negated(chose(EATEN, "no"))}
_READINGS = {f"{test}_glucose_{unit}": (test, unit) for test in _TESTS for unit in GLUCOSE_UNITS}
FIELDS = tuple(_READINGS)
FINISHED = any_of(all_of(SCREENING, chose(HAS_RESULT, "no")), all_of(answered(EATEN), any_of(*map(answered, FIELDS))))


def questions(fields: Mapping[str, Field], required: str) -> Iterator[Row]:
    units = {unit: styled(spelling) for unit, spelling in GLUCOSE_UNITS.items()}
    displays = {display: say(f"glucose.{display}") for display in ("number", "hi", "lo")}
    yield select(HAS_RESULT, "glucose.has_result", options("yes", "no"), required, SCREENING)
    yield select(EATEN, "glucose.eaten", options("yes", "no", "unknown"), required, READING)
    yield select(UNIT, "glucose.unit", units, required, READING)
    yield select(DISPLAY, "glucose.display", displays, required, all_of(READING, answered(UNIT)))
    for unit, spelling in GLUCOSE_UNITS.items():
        yield replace(
            number_question(fields[f"fasting_glucose_{unit}"]),
            name=NUMBER[unit],
            label=say("form.meter_number", unit=spelling),
            relevant=all_of(READING, chose(UNIT, unit), chose(DISPLAY, "number")),
            required=required,
        )


def saved(name: str) -> str:
    """What the submission holds for one of FIELDS."""
    return _reading(name, "'HI'", "'LO'", ref, "''")


def coded(field: Field) -> str:
    return _reading(field.name, number(field.high), number(field.low), coded_number, number(UNKNOWN))


def _reading(name: str, high: str, low: str, typed_value: Callable[[str], str], otherwise: str) -> str:
    test, unit = _READINGS[name]
    typed = all_of(chose(DISPLAY, "number"), answered(NUMBER[unit]))
    shown = first_match(
        [(chose(DISPLAY, "hi"), high), (chose(DISPLAY, "lo"), low), (typed, typed_value(NUMBER[unit]))], otherwise
    )
    return first_match([(all_of(READING, _TESTS[test], chose(UNIT, unit)), shown)], otherwise)
