"""Turn raw inputs into answers that rules and features can trust, and note which ones could not be used."""

from collections.abc import Mapping
from dataclasses import dataclass

from glyscreen.decision.coding import UNKNOWN, Field
from glyscreen.decision.fields import FIELD, FIELDS
from glyscreen.model.program.trace import Operand, Value, select, total

# Targets compute in float32 or doubles: 64 kg at 160 cm is BMI 24.999999999999996 in one and 25.000004 in the other.
TOLERANCE = 0.0005
ADULT_YEARS = 18
# Waist in cm over the square root of weight in kg for each metre of height. Among NHANES's adults it is 9.9 at the
# least, and with the waist in inches 8.2 at the most.
LEAST_GIRTH = 9
LEAST_WAIST_CM = 55  # without a height and a weight; few waists reach 55 inches
BODY = ("height_cm", "weight_kg", "waist_cm", "bmi")


@dataclass(frozen=True)
class Answer:
    """`raw` means nothing unless `known`. Every test on an unknown answer is false."""

    raw: Value
    known: Value

    def otherwise(self, stand_in: Operand) -> Value:
        """The answer, or `stand_in` where it is unknown."""
        return select(self.known, self.raw, stand_in)

    def at_least(self, cut: float) -> Value:
        return self.known & (self.raw >= cut - TOLERANCE)

    def below(self, cut: float) -> Value:
        return self.known & (self.raw < cut - TOLERANCE)

    def unless(self, implausible: Value) -> "Answer":
        return Answer(self.raw, self.known & ~implausible)

    @property
    def yes(self) -> Value:
        return self.raw.equals(1)

    @property
    def no(self) -> Value:
        return self.raw.equals(0)


def within(raw: Value, low: float, high: float) -> Value:
    return (raw >= low - TOLERANCE) & (raw < high + TOLERANCE)


def _in_range(field: Field, raw: Value) -> Answer:
    if field.kind in ("yes_no", "choice"):
        return Answer(raw, raw.equals(0) | raw.equals(1))
    return Answer(raw, within(raw, field.low, field.high))


class Person:
    """`person[name]` is a checked answer. `person["bmi"]` comes from height and weight wherever both are known."""

    def __init__(self, inputs: Mapping[str, Value]) -> None:
        answers = {field.name: _in_range(field, inputs[field.name]) for field in FIELDS}
        height, weight, waist, stated_bmi = (answers[name] for name in BODY)
        age, sex, sbp, dbp = (answers[name] for name in ("age", "sex", "sbp", "dbp"))

        metres = height.otherwise(100) * 0.01
        measured_bmi = weight.otherwise(0) / (metres * metres)
        both_measured = height.known & weight.known
        possible_body = within(measured_bmi, FIELD["bmi"].low, FIELD["bmi"].high)
        impossible_body = both_measured & ~possible_body
        answers["height_cm"], answers["weight_kg"] = height.unless(impossible_body), weight.unless(impossible_body)
        use_measured = both_measured & possible_body
        least_square = select(use_measured, weight.otherwise(0) / metres * LEAST_GIRTH**2, LEAST_WAIST_CM**2)
        # The program has no square root. This is how far the waist is over its least, in cm, where that is little.
        waist_to_spare = (waist.otherwise(100) - least_square / waist.otherwise(100)) * 0.5
        answers["waist_cm"] = waist.unless(waist_to_spare < -TOLERANCE)
        swapped = sbp.known & dbp.known & (dbp.raw > sbp.raw + TOLERANCE)
        answers["sbp"], answers["dbp"] = sbp.unless(swapped), dbp.unless(swapped)

        self.adult, self.child = age.at_least(ADULT_YEARS), age.below(ADULT_YEARS)
        self.female, self.male = (sex.raw.equals(FIELD["sex"].choices.index(name)) for name in ("female", "male"))
        self.pregnant = answers["pregnant"].yes
        self.diagnosed = answers["diagnosed_diabetes"].yes
        self.unwell = answers["symptoms"].yes | answers["weight_loss"].yes
        self.eligible = self.adult & ~(self.pregnant | self.diagnosed)
        self.risk_applies = self.eligible & sex.known

        usable = {name: answer.known | answer.raw.equals(UNKNOWN) for name, answer in answers.items()}
        usable |= {"age": age.known, "sex": sex.known}
        usable |= {name: usable[name] | (self.child & (inputs[name] >= 0)) for name in BODY}
        self.problems = {name: ~is_usable for name, is_usable in usable.items()}
        # NaN is the one value that differs from itself. It shows a fault in the calling program, whatever its field.
        everything = total(inputs.values())
        self.has_nan = ~everything.equals(everything)

        answers["bmi"] = Answer(select(use_measured, measured_bmi, stated_bmi.raw), use_measured | stated_bmi.known)
        self._answers = answers

    def __getitem__(self, name: str) -> Answer:
        return self._answers[name]
