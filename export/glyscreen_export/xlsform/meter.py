"""Typed glucose readings. A keypad cannot type HI or LO, and a number may be in the other unit.

So a few questions fill the one field that they describe.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from glyscreen.decision.coding import UNKNOWN, UNREADABLE
from glyscreen.decision.fields import FIELD
from glyscreen.interview.questions import GLUCOSE_UNITS, reading_field
from glyscreen.interview.units import FITS_BOTH, HIGHEST_SHOWN_MMOL
from glyscreen_export.printer import number
from glyscreen_export.xlsform.questions import coded_number, number_question
from glyscreen_export.xlsform.rows import PREFIX, Row, Text, calculate, say, select, styled, working
from glyscreen_export.xlsform.xpath import TRUE, all_of, answered, any_of, chose, first_match, negated, ref

METER, TWO_HOURS = "meter", "ogtt_2h"
UNIT, DISPLAY = PREFIX + "scale", PREFIX + "display"
MMOL, MGDL = GLUCOSE_UNITS


def _has_decimals(value: str) -> str:
    """Of a number that a meter in mmol/L could show, which settles its unit."""
    return all_of(f"{value} <= {number(HIGHEST_SHOWN_MMOL)}", f"{value} != int({value})")


class _Number:
    """A box for each unit, of which at most one is filled, under the rule of `interview.units`."""

    def __init__(self, name: str, open_when: Mapping[str, str]) -> None:
        self._open_when, self._which = open_when, f"{PREFIX}{name}_scale"
        self._boxes = {unit: f"{PREFIX}{name}_{index}" for index, unit in enumerate(GLUCOSE_UNITS)}
        self._filled = {unit: all_of(open_when[unit], answered(box)) for unit, box in self._boxes.items()}

    def questions(self, label: Callable[[str], Text], required: str) -> Iterator[Row]:
        for unit, box in self._boxes.items():
            row = number_question(FIELD[reading_field(METER, unit, True)])
            if unit == MGDL and row.constraint_message:
                row = replace(
                    row,
                    constraint=all_of(row.constraint, negated(_has_decimals("."))),
                    constraint_message=styled("{} {}", row.constraint_message, say("check.unit")),
                )
            yield replace(row, name=box, label=label(unit), relevant=self._open_when[unit], required=required)
        doubted = any_of(*(all_of(self._filled[unit], self._fits_both(unit)) for unit in GLUCOSE_UNITS))
        units = {unit: say(f"glucose.as_{unit}") for unit in GLUCOSE_UNITS}
        question = working(say("glucose.which_unit"))
        yield Row(
            "select_one", self._which, question, relevant=doubted, required=TRUE, choices=units, list_name="meant"
        )

    def saved(self, unit: str) -> str:
        return first_match((self._holds(box, unit), ref(name)) for box, name in self._boxes.items())

    def coded(self, unit: str) -> str:
        """A browser keeps an answer that breaks its constraint, and that must not call for sugar."""
        values = {box: coded_number(name) for box, name in self._boxes.items()}
        values[MGDL] = first_match([(_has_decimals(ref(self._boxes[MGDL])), number(UNREADABLE))], values[MGDL])
        return first_match(((self._holds(box, unit), value) for box, value in values.items()), number(UNKNOWN))

    def _fits_both(self, unit: str) -> str:
        value, (low, high) = ref(self._boxes[unit]), map(number, FITS_BOTH)
        return all_of(f"{value} >= {low}", f"{value} <= {high}", negated(_has_decimals(value)))

    def _holds(self, box: str, unit: str) -> str:
        """Whether this box has a reading in this unit."""
        doubted, confirmed = self._fits_both(box), chose(self._which, unit)
        return all_of(
            self._filled[box], any_of(negated(doubted), confirmed) if box == unit else all_of(doubted, confirmed)
        )


class Meter:
    """`asked` and `fasting` are the flow's conditions. `unit` is the one to start with, if any."""

    def __init__(self, asked: str, fasting: str, unit: str | None) -> None:
        self._asked, self._unit = asked, unit
        shows_number = {unit: all_of(asked, chose(UNIT, unit), chose(DISPLAY, "number")) for unit in GLUCOSE_UNITS}
        self._number = _Number("number", shows_number)
        self._readings = {
            reading_field(METER, unit, is_fasting): (unit, state)
            for is_fasting, state in {True: fasting, False: negated(fasting)}.items()
            for unit in GLUCOSE_UNITS
        }

    def questions(self, required: str) -> Iterator[Row]:
        units = {unit: styled(spelling) for unit, spelling in GLUCOSE_UNITS.items()}
        displays = {display: say(f"glucose.{display}") for display in ("number", "hi", "lo")}
        yield replace(select(UNIT, "glucose.unit", units, required, self._asked), default=self._unit or "")
        yield select(DISPLAY, "glucose.display", displays, required, all_of(self._asked, answered(UNIT)))
        yield from self._number.questions(lambda unit: say("form.meter_number", unit=GLUCOSE_UNITS[unit]), required)

    def saved(self) -> Iterator[Row]:
        return (calculate(name, self._reading(name, "'HI'", "'LO'", self._number.saved)) for name in self._readings)

    def coded(self, name: str) -> str:
        ends = number(FIELD[name].high), number(FIELD[name].low)
        return self._reading(name, *ends, self._number.coded, number(UNKNOWN))

    def _reading(self, name: str, high: str, low: str, typed: Callable[[str], str], otherwise: str = "''") -> str:
        unit, state = self._readings[name]
        ends = {"hi": high, "lo": low}
        cases = ((all_of(self._asked, chose(UNIT, unit), chose(DISPLAY, end)), value) for end, value in ends.items())
        return first_match([(state, first_match(cases, typed(unit)))], otherwise)


class TwoHours:
    """The result 2 hours after 75 g, which may come from a laboratory in either unit."""

    def __init__(self, asked: str) -> None:
        self._number = _Number("load", {MMOL: asked, MGDL: all_of(asked, negated(answered(f"{PREFIX}load_0")))})
        self._units = {reading_field(TWO_HOURS, unit, False): unit for unit in GLUCOSE_UNITS}

    def questions(self, required: str) -> Iterator[Row]:
        yield from self._number.questions(lambda unit: working(say(f"question.{TWO_HOURS}_{unit}")), required)
        yield from (calculate(name, self._number.saved(unit)) for name, unit in self._units.items())

    def coded(self, name: str) -> str:
        return self._number.coded(self._units[name])
