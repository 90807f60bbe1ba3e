"""Outputs that steer an interview and explain its result. They change no decision, so the TFLite graph omits them."""

from glyscreen.decision.blood import Blood
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import HISTORY
from glyscreen.decision.person import Person
from glyscreen.decision.rules import HIGH_GLUCOSE
from glyscreen.model.program.trace import Operand, Value, minimum, select

CHILDBEARING_YEARS = (10, 60)  # wide on purpose: a missed pregnancy costs more than a needless question

# A low-risk adult to compare with, and the smallest and largest results worth expecting from a measurement.
# They only choose what is said about a result.
HEALTHY = {"age": 35, "bmi": 23, "sbp": 120, "dbp": 80, "pulse": 72}
HEALTHY_WAIST_TO_HEIGHT = 0.5
TYPICAL_HEIGHT_CM = 165
LIKELY_RANGES = {
    "waist": {"waist_cm": (75, 105)},
    "height_and_weight": {"bmi": (20, 33)},
    "pressure": {"sbp": (105, 150), "dbp": (65, 92), "pulse": (62, 90)},
    "family_history": {"family_history": (0, 1)},
    "high_glucose_told": {"high_glucose_told": (0, 1)},
}


def questions(person: Person, blood: Blood) -> dict[str, Operand]:
    """The questions in the order asked, each with when it applies (1: always), given the answers before it."""
    age = person["age"]
    could_be_pregnant = ~person.male & age.at_least(CHILDBEARING_YEARS[0]) & age.below(CHILDBEARING_YEARS[1])
    scored = person.risk_applies
    return {
        **dict.fromkeys(("danger_signs", "age", "sex"), 1),
        "pregnant": could_be_pregnant,
        "diagnosed_diabetes": 1,
        "in_diabetes_care": person.diagnosed,
        **dict.fromkeys(("symptoms", "weight_loss"), 1),
        **dict.fromkeys(("family_history", "high_glucose_told"), scored),
        "gestational_diabetes": scored & person.female,
        "hypertension_told": scored,
        "bp_medication": scored & ~person["hypertension_told"].no,
        **dict.fromkeys(("physically_active", "smoker", "height_cm", "weight_kg", "waist_cm"), scored),
        **dict.fromkeys(("sbp", "dbp", "pulse"), person.adult | person.pregnant),
        "ketones": person.unwell | blood.at_least(HIGH_GLUCOSE),  # after the glucose step
    }


def healthy_answers(person: Person) -> dict[str, Value]:
    """`<factor>.<field>`: the answer as it would be without that risk factor."""

    def at_most(name: str, level: Operand) -> Value:
        return select(person[name].known, minimum(person[name].otherwise(0), level), UNKNOWN)

    height = person["height_cm"].otherwise(TYPICAL_HEIGHT_CM)
    return {
        "age.age": at_most("age", HEALTHY["age"]),
        "sex.sex": at_most("sex", 0),
        "weight.weight_kg": at_most("weight_kg", height * height * (HEALTHY["bmi"] / 100**2)),
        "weight.bmi": at_most("bmi", HEALTHY["bmi"]),
        "waist.waist_cm": at_most("waist_cm", height * HEALTHY_WAIST_TO_HEIGHT),
        **{f"pressure.{name}": at_most(name, HEALTHY[name]) for name in ("sbp", "dbp")},
        "pulse.pulse": at_most("pulse", HEALTHY["pulse"]),
        **{f"{name}.{name}": at_most(name, 0) for name in (*HISTORY, "smoker")},
        "inactive.physically_active": select(person["physically_active"].known, 1, UNKNOWN),
    }


def likely_answers(person: Person, end: int) -> dict[str, Value]:
    """`<measurement>.<field>`: the answer, or where it is missing the low (0) or high (1) end of its likely range."""
    return {
        f"{measurement}.{name}": person[name].otherwise(ends[end])
        for measurement, ranges in LIKELY_RANGES.items()
        for name, ends in ranges.items()
    }
