"""The meter's reading. A keypad cannot type HI or LO, so a few questions fill the one field that they describe."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import FIELD
from glyscreen.interview.questions import GLUCOSE_UNITS, reading_field
from glyscreen_export.printer import number
from glyscreen_export.xlsform.questions import coded_number, number_question
from glyscreen_export.xlsform.rows import PREFIX, Row, calculate, say, select, styled
from glyscreen_export.xlsform.xpath import all_of, answered, chose, first_match, negated, ref

METER = "meter"
UNIT, DISPLAY = PREFIX + "scale", PREFIX + "display"
NUMBER = {unit: f"{PREFIX}number_{index}" for index, unit in enumerate(GLUCOSE_UNITS)}


class Meter:
    """`asked` and `fasting` are the flow's conditions."""

    def __init__(self, asked: str, fasting: str) -> None:
        self._asked = asked
        self._readings = {
            reading_field(METER, unit, is_fasting): (unit, all_of(asked, state, chose(UNIT, unit)))
            for is_fasting, state in {True: fasting, False: negated(fasting)}.items()
            for unit in GLUCOSE_UNITS
        }

    def questions(self, required: str) -> Iterator[Row]:
        units = {unit: styled(spelling) for unit, spelling in GLUCOSE_UNITS.items()}
        displays = {display: say(f"glucose.{display}") for display in ("number", "hi", "lo")}
        yield select(UNIT, "glucose.unit", units, required, self._asked)
        yield select(DISPLAY, "glucose.display", displays, required, all_of(self._asked, answered(UNIT)))
        for unit, spelling in GLUCOSE_UNITS.items():
            yield replace(
                number_question(FIELD[reading_field(METER, unit, True)]),
                name=NUMBER[unit],
                label=say("form.meter_number", unit=spelling),
                relevant=all_of(self._asked, chose(UNIT, unit), chose(DISPLAY, "number")),
                required=required,
            )

    def saved(self) -> Iterator[Row]:
        return (calculate(name, self._reading(name, "'HI'", "'LO'", ref, "''")) for name in self._readings)

    def coded(self, name: str) -> str:
        return self._reading(name, number(FIELD[name].high), number(FIELD[name].low), coded_number, number(UNKNOWN))

    def _reading(self, name: str, high: str, low: str, typed_value: Callable[[str], str], otherwise: str) -> str:
        unit, is_this_field = self._readings[name]
        typed = all_of(chose(DISPLAY, "number"), answered(NUMBER[unit]))
        shown = first_match(
            [(chose(DISPLAY, "hi"), high), (chose(DISPLAY, "lo"), low), (typed, typed_value(NUMBER[unit]))], otherwise
        )
        return first_match([(is_this_field, shown)], otherwise)
