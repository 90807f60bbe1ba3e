"""Which reasons apply to a person, under the action that each calls for, and the advice that goes with them.

Apart from the diabetes and intermediate ranges, these rules are this product's cautious adaptation for workers
who cannot treat. The sources below gave the numbers, not the rules.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from glyscreen.decision.blood import INTERMEDIATE, Blood, Glucose, HbA1c
from glyscreen.decision.fields import BLOOD, FIELD, SAFETY
from glyscreen.decision.person import Person, within
from glyscreen.model.program.trace import Value, any_of

VERY_LOW_GLUCOSE = Glucose(3.0, 54)  # ADA level 2 hypoglycaemia
LOW_GLUCOSE = Glucose(3.9, 70)  # ADA level 1 hypoglycaemia
HIGH_GLUCOSE = Glucose(11.1, 200)  # ketoacidosis can start here (ADA)
VERY_HIGH_GLUCOSE = Glucose(18, 324)  # WHO HEARTS-D, same-day referral
PREGNANCY_FASTING = Glucose(5.1, 92)  # WHO 2013, gestational diabetes
POOR_CONTROL = HbA1c(9, 75)  # the usual quality-of-care mark for poor control

# Systolic and diastolic, mmHg: the WHO / ISH grades 1, 2 and 3 of hypertension.
RAISED_PRESSURE, HIGH_PRESSURE, VERY_HIGH_PRESSURE = (140, 90), (160, 100), (180, 110)
SHOCK_SBP_MMHG, SHOCK_PULSE_PER_MIN = 90, 120  # this product's choice
TYPE_1_UNDER_YEARS, TYPE_1_UNDER_BMI = 35, 25  # ADA's AABBCC pointers; BMI in kg/m2


@dataclass(frozen=True)
class Flags:
    """Whether each network's risk applies and has reached its threshold."""

    risk: Value
    missed_risk: Value
    future_risk: Value
    random_risk: Value


def _pressure_reaches(person: Person, grade: tuple[int, int]) -> Value:
    return person["sbp"].at_least(grade[0]) | person["dbp"].at_least(grade[1])


def reasons_by_action(person: Person, blood: Blood, flags: Flags) -> dict[str, dict[str, Value]]:
    """Most serious first. The first action with a reason wins, and `routine` is what remains. Codes are stable."""
    unwell, pregnant, child, diagnosed = person.unwell, person.pregnant, person.child, person.diagnosed
    low, high = blood.below(LOW_GLUCOSE), blood.at_least(HIGH_GLUCOSE)
    raised_pressure = _pressure_reaches(person, RAISED_PRESSURE)
    # Raw readings, so that a swap, which makes both unusable, cannot hide a crisis.
    crisis = any_of(within(person[name].raw, VERY_HIGH_PRESSURE[0], FIELD["sbp"].high) for name in ("sbp", "dbp"))
    young_and_lean = person["age"].below(TYPE_1_UNDER_YEARS) & ~person["bmi"].at_least(TYPE_1_UNDER_BMI)
    type_1_signs = any_of(
        [child & unwell, (child | person["weight_loss"].yes) & blood.diabetes_range, young_and_lean & high]
    )
    only_random = ~(blood.has("fasting_glucose", "ogtt_2h", "hba1c") | blood.diabetes_range)
    # Nobody whose glucose is low is told to go without food.
    worth_fasting = blood.at_least(INTERMEDIATE["random_glucose"], "random_glucose") | (flags.random_risk & ~low)
    urgent = {
        "danger_signs": person["danger_signs"].yes,
        "ketones": person["ketones"].yes,
        "very_low_glucose": blood.below(VERY_LOW_GLUCOSE),
        "very_high_glucose": blood.at_least(VERY_HIGH_GLUCOSE),
        "unwell_high_glucose": unwell & high,
        "very_high_pressure": crisis | person["dbp"].at_least(VERY_HIGH_PRESSURE[1]),
        "possible_shock": person.adult
        & (person["sbp"].below(SHOCK_SBP_MMHG) & person["pulse"].at_least(SHOCK_PULSE_PER_MIN)),
        "pregnant_diabetes_range": pregnant & blood.diabetes_range,
        "pregnant_raised_pressure": pregnant & raised_pressure,
        "possible_type_1": ~diagnosed & type_1_signs,
    }
    return {
        "urgent": urgent,
        "refer": {
            "diabetes_range": ~diagnosed & blood.diabetes_range,
            "unwell_unexplained": ~diagnosed & unwell & blood.tested & ~blood.diabetes_range,
            "missed_risk": flags.missed_risk,
            "diagnosed_unwell": diagnosed & unwell,
            "diagnosed_not_in_care": diagnosed & person["in_diabetes_care"].no,
            "diagnosed_pregnant": diagnosed & pregnant,
            "diagnosed_low_glucose": diagnosed & low,
            "diagnosed_high_glucose": diagnosed & high,
            "diagnosed_high_hba1c": diagnosed & blood.at_least(POOR_CONTROL, "hba1c"),
            "pregnant_unwell": pregnant & unwell,
            "pregnant_raised_result": pregnant & (blood.at_least(PREGNANCY_FASTING, "fasting_glucose") | blood.raised),
            "child_raised_result": child & blood.raised,
            "child_low_glucose": child & low,
            "high_pressure": _pressure_reaches(person, HIGH_PRESSURE),
        },
        "invalid": {
            "no_age_or_sex": (person.problems["age"] | person.problems["sex"]) & ~any_of(urgent.values()),
            "unusable_blood_result": any_of(person.problems[name] for name in BLOOD),
            "unusable_pressure": person.problems["sbp"] | person.problems["dbp"],
            "unusable_safety_answer": any_of(person.problems[name] for name in SAFETY),
            "not_a_number": person.has_nan,
        },
        "not_screened": {"already_diagnosed": diagnosed, "pregnant": pregnant, "under_18": child},
        "test": {
            "unwell_untested": ~diagnosed & ~blood.tested & unwell,
            "raised_risk": ~blood.tested & flags.risk,
            "random_needs_fasting": ~diagnosed & only_random & worth_fasting,
        },
        "advise": {
            "intermediate_result": ~diagnosed & blood.raised & ~blood.diabetes_range,
            "low_glucose": low,
            "raised_pressure": raised_pressure,
            "future_risk": flags.future_risk,
        },
    }


def first_steps(person: Person, reason: Mapping[str, Value], action: Mapping[str, Value]) -> dict[str, Value]:
    """What to do before acting, because single readings are often wrong and delay can harm."""
    ill = any_of([person.unwell, reason["danger_signs"], reason["ketones"]])
    unusable = any_of(reason[f"unusable_{what}"] for what in ("blood_result", "pressure", "safety_answer"))
    return {
        "repeat_low_reading": reason["very_low_glucose"] & ~(person.diagnosed | ill),
        "give_sugar": reason["low_glucose"],
        "clinic_if_still_low": reason["diagnosed_low_glucose"] & ~action["urgent"],
        "repeat_pressure": (reason["raised_pressure"] | reason["very_high_pressure"]) & ~reason["danger_signs"],
        "repeat_unusable": unusable,
    }


def advice(reason: Mapping[str, Value], action: Mapping[str, Value], test_due: Value) -> dict[str, Value]:
    """What to tell the person. Anything that would contradict or delay the action is left out."""
    can_wait = ~action["urgent"]
    no_clinic = ~(action["urgent"] | action["refer"])
    stays_home = action["advise"] | action["routine"]
    return {
        "go_now": action["urgent"],
        "test_without_delay": test_due & action["urgent"],
        "correct_record": action["invalid"],
        "how_to_fast": test_due & can_wait,
        "needs_confirming": reason["diabetes_range"],
        "ask_for_second_test": reason["missed_risk"] & can_wait,
        "clinic_sooner_if_worse": action["refer"],
        "keep_to_care": reason["already_diagnosed"] & can_wait & ~reason["diagnosed_not_in_care"],
        "start_care": reason["diagnosed_not_in_care"] & can_wait,
        "antenatal_care": reason["pregnant"] & can_wait,
        "recheck_pressure": reason["raised_pressure"] & no_clinic,
        "regular_meals": reason["low_glucose"] & no_clinic,
        "healthy_habits": stays_home,
        "return_if_unwell": stays_home | (action["not_screened"] & reason["under_18"]),
    }
