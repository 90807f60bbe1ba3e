"""What the networks see. Each is finite and of order one, whatever is unknown, and grows with the risk factor.

No feature says that an answer is missing, because why answers go missing differs from place to place. An unknown
answer gets a stand-in: what the other answers predict, or the value that gives the average risk. The stand-ins were
fitted on NHANES 2001-2016. The limits keep a rare body or age near the people that the networks were trained on.
"""

import math

from glyscreen.decision.blood import MGDL_PER_MMOL, fasting_mmol
from glyscreen.decision.person import Person
from glyscreen.model.program.trace import Value, clip, log, maximum, minimum, select

# Unknown counts as this much of a yes, so it always lies between no and yes.
UNKNOWN_SHARE = {
    "hypertension_told": 0.4,
    "family_history": 0.42,
    "gestational_diabetes": 0.07,
    "high_glucose_told": 0.18,
}
UNKNOWN_BMI = 29
# The cohort behind future_risk is far leaner, and few in it reported a family history.
UNKNOWN_COHORT_BMI = 24.5
UNKNOWN_COHORT_FAMILY_SHARE = 0.1

# A 45-year-old woman of BMI 25 has a waist of 0.54 of her height. Body measures are logs of their ratio to hers.
REFERENCE_AGE, REFERENCE_BMI, REFERENCE_WAIST_TO_HEIGHT = 45, 25, 0.54

# A finger-prick reads this share higher in the first hour after a meal than from the fourth on. About 4 % is seen
# in NHANES's venous blood; the rest allows for capillary blood.
MEAL_EXCESS, MEAL_PEAK_HOURS, MEAL_OVER_HOURS = 0.1, 1, 4
UNKNOWN_HOURS_SINCE_MEAL = 3  # a little over the usual gap, so that not asking errs towards a fasting test
USUAL_RANDOM_MMOL = 5
# Young, lean Americans seldom have diabetes, and elsewhere such people have it several times as often. So beside a
# random reading nobody counts as younger or slimmer than this. In held-out NHANES cycles that costs nothing.
YOUNGEST_WITH_READING, SLIMMEST_WAIST_TO_HEIGHT_WITH_READING = 35, 0.5


def features(person: Person) -> dict[str, Value]:
    """Every feature by name. A network takes those that it lists, and the rest drop out of its program."""
    age = clip(person["age"].otherwise(REFERENCE_AGE), 18, 80)
    years_older = minimum(age, 60) - REFERENCE_AGE  # for the stand-ins, which would overstate the risk of the old
    male = select(person.male, 1, 0)
    sbp = person["sbp"].otherwise(years_older * 0.45 + male * 4 + 121)
    glucose = clip(fasting_mmol(person).otherwise(5.3), 4, 7) - 4
    history = {name: person[name].otherwise(share) for name, share in UNKNOWN_SHARE.items()}
    return {
        "age": (age - REFERENCE_AGE) * 0.05,
        "age_levelling": 1 - REFERENCE_AGE / minimum(age, 70),  # steep in the young, flat in the old
        "age_from_35": 1 - REFERENCE_AGE / clip(age, YOUNGEST_WITH_READING, 70),
        "male": male,
        **_body(person, years_older, male),
        "sbp": (clip(sbp, 95, 175) - 120) * 0.05,
        "pulse": (clip(person["pulse"].otherwise(73), 65, 110) - 72) * 0.08,
        **history,
        "gestational_diabetes": select(person.male, 0, history["gestational_diabetes"]),
        "cohort_family_history": person["family_history"].otherwise(UNKNOWN_COHORT_FAMILY_SHARE),
        "fasting_glucose": glucose - 1.3,
        "fasting_glucose_squared": glucose * glucose * 0.5 - 1,
        "random_glucose": _random_glucose(person),
    }


def _random_glucose(person: Person) -> Value:
    """The reading (the higher, if given in both units) less the meal's share of it, as a log."""
    mmol = maximum(
        person["random_glucose_mmol"].otherwise(0), person["random_glucose_mgdl"].otherwise(0) / MGDL_PER_MMOL
    )
    hours = clip(person["hours_since_meal"].otherwise(UNKNOWN_HOURS_SINCE_MEAL), MEAL_PEAK_HOURS, MEAL_OVER_HOURS)
    excess = (MEAL_OVER_HOURS - hours) * (MEAL_EXCESS / (MEAL_OVER_HOURS - MEAL_PEAK_HOURS))
    above_usual = log(clip(mmol / (excess + 1), 3.9, 16.7) / USUAL_RANDOM_MMOL) * 5
    return maximum(above_usual, above_usual / 3)  # below the usual level, a lower reading says little more


def _body(person: Person, years_older: Value, male: Value) -> dict[str, Value]:
    """Waist and BMI each stand in for the other, so either alone is enough."""
    waist, bmi, weight = person["waist_cm"], person["bmi"], person["weight_kg"]
    height = person["height_cm"].otherwise(male * 13 + 160)
    waist_at_reference_bmi = years_older * 0.002 - male * 0.028

    measured_waist = log(clip(waist.otherwise(90) / height, 0.33, 0.85) / REFERENCE_WAIST_TO_HEIGHT)
    weighed_bmi = bmi.otherwise(weight.otherwise(70) * 1e4 / (height * height))
    measured_bmi = log(clip(weighed_bmi, 14, 50) / REFERENCE_BMI)
    weighed = bmi.known | weight.known
    best_bmi = select(weighed, measured_bmi, (measured_waist - waist_at_reference_bmi) * 1.3)

    def log_bmi(stand_in: float) -> Value:
        return select(weighed | waist.known, best_bmi, math.log(stand_in / REFERENCE_BMI))

    expected_waist = log_bmi(UNKNOWN_BMI) * 0.66 + waist_at_reference_bmi
    log_waist = select(waist.known, measured_waist, expected_waist)
    slimmest = math.log(SLIMMEST_WAIST_TO_HEIGHT_WITH_READING / REFERENCE_WAIST_TO_HEIGHT)
    return {
        "log_bmi": log_bmi(UNKNOWN_BMI) * 4,
        "cohort_log_bmi": log_bmi(UNKNOWN_COHORT_BMI) * 4,
        "waist_to_height": log_waist * 6,
        "waist_from_half_height": maximum(log_waist, slimmest) * 6,
        "waist_beyond_bmi": clip((log_waist - expected_waist) * 12, -2, 2),
    }
