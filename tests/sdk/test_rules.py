import csv
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyscreen import Action, Screener
from glyscreen.decision.fields import BLOOD, FIELD, SAFETY
from glyscreen.decision.screening import THRESHOLD_OF
from glyscreen.languages import load_language
from glyscreen.wording import describe
from glyscreen_export.probes import random_answers

CASES = list(csv.DictReader(Path(__file__).with_name("decision-cases.csv").read_text().splitlines()))
LEAN = {"age": 22, "sex": "female", "height_cm": 165, "weight_kg": 55, "waist_cm": 68, "sbp": 108, "dbp": 68}
LEAN |= {"family_history": False, "high_glucose_told": False, "hypertension_told": False, "pulse": 64}


@pytest.mark.parametrize("engine", ["litert", "numpy"])
@pytest.mark.parametrize("model", ["dlpd", "shallow"])
def test_decision_cases(model, engine):
    results = Screener(model, engine=engine).screen_many(CASES)
    actions = {case["case"]: result.action for case, result in zip(CASES, results, strict=True)}
    assert actions == {case["case"]: case["expected"] for case in CASES}


def rule_table(given, risky, missed, future, random_risky):
    """The manual's table of rules, written out plainly and apart from the program. Returns (action, test due)."""
    valid = {name: value for name, value in given.items() if FIELD[name].low <= value <= FIELD[name].high}
    raw_pressures = [given.get("sbp", 0), given.get("dbp", 0)]
    if valid.get("dbp", 0) > valid.get("sbp", 999):
        del valid["sbp"], valid["dbp"]
    sbp, dbp, pulse, age, bmi = (valid.get(name, math.nan) for name in ("sbp", "dbp", "pulse", "age", "bmi"))
    if "height_cm" in valid and "weight_kg" in valid:
        measured = round(valid["weight_kg"] / (valid["height_cm"] / 100) ** 2, 3)
        bmi = measured if 12 <= measured <= 90 else bmi

    def readings(tests, first, second):
        units = {"mmol": first, "pct": first, "mgdl": second, "mmolmol": second}
        return [value >= units[name.split("_")[-1]] for name, value in valid.items() if name.startswith(tests)]

    def reach(*arguments):
        return any(readings(*arguments))

    def yes(name):
        return valid.get(name) == 1

    glucose, others = ("fasting", "random", "ogtt"), ("random", "ogtt")
    diabetic = reach("fasting", 7, 126) or reach(others, 11.1, 200) or reach("hba1c", 6.5, 48)
    intermediate = reach("fasting", 6.1, 110) or reach(others, 7.8, 140) or reach("hba1c", 5.7, 39)
    low, high = not all(readings(glucose, 3.9, 70)), reach(glucose, 11.1, 200)
    blood = [name for name in BLOOD if name in valid]
    unwell, pregnant, diagnosed = yes("symptoms") or yes("weight_loss"), yes("pregnant"), yes("diagnosed_diabetes")
    child, raised_pressure = age < 18, sbp >= 140 or dbp >= 90
    type_1 = (
        (child and (unwell or diabetic)) or (yes("weight_loss") and diabetic) or (age < 35 and high and not bmi >= 25)
    )
    only_random = blood and all(name.startswith("random") for name in blood) and not diabetic
    table = {
        "urgent": [
            yes("danger_signs") or yes("ketones"),
            not all(readings(glucose, 3, 54)) or reach(glucose, 18, 324) or (unwell and high),
            any(180 <= pressure <= 300 for pressure in raw_pressures) or dbp >= 110,
            age >= 18 and sbp < 90 and pulse >= 120,
            pregnant and (diabetic or raised_pressure),
            not diagnosed and type_1,
        ],
        "refer": [
            not diagnosed and (diabetic or (unwell and blood) or missed),
            diagnosed and (unwell or valid.get("in_diabetes_care") == 0 or pregnant or low or high),
            diagnosed and reach("hba1c", 9, 75),
            pregnant and (unwell or reach("fasting", 5.1, 92) or intermediate),
            child and (intermediate or low),
            sbp >= 160 or dbp >= 100,
        ],
        "invalid": [
            "age" not in valid or "sex" not in valid,
            any(name in given and name not in valid for name in (*BLOOD, *SAFETY, "sbp", "dbp")),
        ],
        "not_screened": [diagnosed, pregnant, child],
        "test": [
            not blood and (unwell or risky),
            only_random and (reach("random", 7.8, 140) or (random_risky and not low)),
        ],
        "advise": [intermediate, low, raised_pressure, future],
        "routine": [True],
    }
    test_due = any(table["test"]) and age >= 18 and not diagnosed and not pregnant
    return next(action for action, rules in table.items() if any(rules)), test_due


def test_program_follows_the_rule_table(screener):
    answers, settings = random_answers(screener.model, 20_000, seed=1), screener.model.settings
    seen = set()
    decided = screener.run(answers)
    over = np.stack([decided[risk] >= settings[threshold] for risk, threshold in THRESHOLD_OF.items()], axis=1)
    for row, flags, result in zip(answers.tolist(), over.tolist(), screener.results(answers), strict=True):
        given = {name: value for name, value in zip(FIELD, row, strict=True) if value != -1}
        assert (result.action, result.test_due) == rule_table(given, *flags), given
        seen.add(result.action)
    assert seen == set(Action)


@given(st.sampled_from(BLOOD), st.text(max_size=8) | st.floats(allow_nan=False) | st.integers())
def test_an_unusable_blood_result_is_never_routine(screener, name, value):
    result = screener.screen(**LEAN, **{name: value})
    assert (result.action == "invalid") == (name in result.problems) == ("repeat_unusable" in result.first_steps)


@pytest.mark.parametrize("engine", ["litert", "numpy"])
def test_nan_in_any_coded_input_is_invalid(engine):
    screener = Screener(engine=engine)
    answers = np.where(np.eye(len(FIELD)), np.nan, screener.encode([LEAN]))
    assert {result.action for result in screener.results(answers)} == {"invalid"}


@pytest.mark.parametrize(
    ("changes", "problems"),
    [
        ({"waist_cm": 34}, ("waist_cm",)),
        ({"waist_cm": 34, "height_cm": None}, ("waist_cm",)),
        ({"waist_cm": 54.9, "height_cm": None}, ("waist_cm",)),
        ({"waist_cm": 55, "weight_kg": None}, ()),
        ({"waist_cm": 54, "height_cm": 150, "weight_kg": 54}, ()),
        ({"waist_cm": 53.9, "height_cm": 150, "weight_kg": 54}, ("waist_cm",)),
        ({"hours_since_meal": 90}, ("hours_since_meal",)),
        ({"sbp": 70, "dbp": 110}, ("sbp", "dbp")),
        ({"height_cm": 265, "weight_kg": 95, "waist_cm": 110}, ("height_cm",)),
        ({"height_cm": 1.65}, ("height_cm",)),
        ({"height_cm": 105, "weight_kg": 165}, ("height_cm", "weight_kg")),
        ({"weight_kg": -1}, ("weight_kg",)),
        ({"sex": 2}, ("sex",)),
        ({"age": 3, "height_cm": 92, "weight_kg": 13, "waist_cm": 25}, ()),
    ],
)
def test_implausible_answers_are_named(screener, changes, problems):
    assert screener.screen(**LEAN | changes).problems == problems


def test_a_waist_in_inches_does_not_lose_a_test(screener):
    result = screener.screen(age=55, sex="female", height_cm=158, weight_kg=105, waist_cm=48)
    assert (result.action, result.problems) == ("test", ("waist_cm",))


def test_an_implausible_answer_counts_as_unknown(screener):
    assert screener.screen(**LEAN | {"waist_cm": 34}).risk == screener.screen(**LEAN | {"waist_cm": None}).risk


def test_stated_bmi_is_used_only_without_height_and_weight(screener):
    assert screener.screen(**LEAN, bmi=45).risk == screener.screen(**LEAN).risk
    assert screener.screen(age=50, sex="male", bmi=40).risk > screener.screen(age=50, sex="male", bmi=20).risk


def test_risk_ignores_blood_and_is_empty_where_it_does_not_apply(screener):
    assert screener.screen(**LEAN, fasting_glucose_mmol=25, danger_signs=True).risk == screener.screen(**LEAN).risk
    for outside in ({"age": 17}, {"pregnant": True}, {"diagnosed_diabetes": True}, {"sex": None}, {"age": None}):
        assert screener.screen(**LEAN | outside).risk is None


@pytest.mark.parametrize(
    ("changes", "steps"),
    [
        ({"random_glucose_mmol": 2.5}, ("repeat_low_reading", "give_sugar")),
        ({"random_glucose_mmol": 2.5, "danger_signs": True}, ("give_sugar",)),
        ({"random_glucose_mmol": 3.5, "diagnosed_diabetes": True}, ("give_sugar", "clinic_if_still_low")),
        ({"sbp": 150}, ("repeat_pressure",)),
        ({"sbp": 170, "hba1c_pct": "high"}, ("repeat_pressure", "repeat_unusable")),
    ],
)
def test_first_steps(screener, changes, steps):
    assert screener.screen(**LEAN | changes).first_steps == steps


def test_nothing_said_to_an_urgent_person_invites_delay(screener):
    results = screener.results(random_answers(screener.model, 5000))
    told = {code for result in results if result.action == "urgent" for code in result.advice}
    assert told == {"go_now", "test_without_delay", "needs_confirming"}


def test_an_urgent_referral_does_not_ask_for_age_or_sex(screener):
    assert screener.screen(danger_signs=True).reasons == ("danger_signs",)
    assert "no_age_or_sex" in screener.screen(sbp=165).reasons


def test_a_diagnosed_person_is_told_nothing_about_finding_diabetes(screener):
    results = screener.results(random_answers(screener.model, 20_000))
    told = {code for result in results if "already_diagnosed" in result.reasons for code in result.reasons}
    of_the_undiagnosed = {"intermediate_result", "random_needs_fasting", "unwell_untested", "unwell_unexplained"}
    assert not told & {*of_the_undiagnosed, "diabetes_range", "raised_risk", "missed_risk", "future_risk"}
    assert "diagnosed_high_glucose" in told


def test_a_second_test_ends_the_question_of_a_missed_case(screener):
    person = {
        "age": 62,
        "sex": "male",
        "height_cm": 170,
        "weight_kg": 110,
        "waist_cm": 125,
        "fasting_glucose_mmol": 6.9,
    }
    assert "missed_risk" in screener.screen(**person).reasons
    assert screener.screen(**person, hba1c_pct=5.9).missed_risk is None
    assert screener.screen(**person | {"fasting_glucose_mmol": 7.0}).future_risk is None


def test_every_code_has_wording_and_none_diagnoses(screener):
    texts = load_language().texts
    for output in screener.model.program.outputs:
        group, _, code = output.partition(".")
        if group in ("reason", "first", "advice"):
            assert output in texts
        elif code.startswith(("healthy.", "low.")):
            kind, name, _ = code.split(".")
            assert f"{'factor' if kind == 'healthy' else 'measurement'}.{name}" in texts
    lines = "\n".join(describe(screener.screen(**LEAN, hba1c_pct=7)))
    assert "in the diabetes range: needs confirming" in lines
    assert "has diabetes" not in lines
